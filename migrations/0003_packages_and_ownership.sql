CREATE TABLE "package_blocks" (
	"id" text PRIMARY KEY NOT NULL,
	"details" text NOT NULL,
	"enforced" boolean NOT NULL
);
--> statement-breakpoint
ALTER TABLE "keys" ADD COLUMN "former_hash" text;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "held_sources" text[];--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "contact" text;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "successor" text;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "reviewed_at" bigint;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "advisory_checks" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "advisories" text;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "advisories_due_at" bigint DEFAULT 0;--> statement-breakpoint
ALTER TABLE "remotes" ADD COLUMN "reported" text;--> statement-breakpoint
ALTER TABLE "versions" ADD COLUMN "block" text;--> statement-breakpoint
ALTER TABLE "versions" ADD COLUMN "applied_set" text;--> statement-breakpoint
CREATE INDEX "servers_advisories_due" ON "servers" USING btree ("advisories_due_at") WHERE advisories_due_at is not null;--> statement-breakpoint
CREATE INDEX "versions_blocked" ON "versions" USING btree ("name") WHERE block is not null;--> statement-breakpoint
ALTER TABLE "keys" ADD CONSTRAINT "keys_formerHash_unique" UNIQUE("former_hash");