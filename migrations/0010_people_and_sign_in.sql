CREATE TABLE "consents" (
	"person_id" text NOT NULL,
	"client_id" text NOT NULL,
	"details" text NOT NULL,
	"used_at" bigint,
	CONSTRAINT "consents_person_id_client_id_pk" PRIMARY KEY("person_id","client_id")
);
--> statement-breakpoint
CREATE TABLE "logins" (
	"id" text PRIMARY KEY NOT NULL,
	"claims" text NOT NULL,
	"claims_at" bigint NOT NULL,
	"confirmed_at" bigint,
	"sealed" text NOT NULL,
	"leased_until" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "oauth_records" (
	"id" text PRIMARY KEY NOT NULL,
	"kind" text NOT NULL,
	"sealed" text NOT NULL,
	"person_id" text,
	"client_id" text,
	"grant_id" text,
	"user_code" text,
	"anonymous" boolean NOT NULL,
	"consumed_at" bigint,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "people" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"full_name" text,
	"email" text,
	"account" text,
	"seen_at" bigint,
	"block" text,
	"blocked_at" bigint
);
--> statement-breakpoint
CREATE TABLE "signing_keys" (
	"id" text PRIMARY KEY NOT NULL,
	"public_key" text NOT NULL,
	"sealed" text NOT NULL,
	"signs_from" bigint NOT NULL,
	"expires_at" bigint
);
--> statement-breakpoint
ALTER TABLE "keys" ADD COLUMN "person_id" text;--> statement-breakpoint
CREATE INDEX "oauth_records_person" ON "oauth_records" USING btree ("person_id","client_id");--> statement-breakpoint
CREATE INDEX "oauth_records_grant" ON "oauth_records" USING btree ("grant_id");--> statement-breakpoint
CREATE INDEX "oauth_records_user_code" ON "oauth_records" USING btree ("user_code") WHERE user_code is not null;--> statement-breakpoint
CREATE INDEX "oauth_records_anonymous" ON "oauth_records" USING btree ("kind","expires_at") WHERE anonymous;--> statement-breakpoint
CREATE INDEX "oauth_records_expiry" ON "oauth_records" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "people_name" ON "people" USING btree ("name","id");--> statement-breakpoint
CREATE INDEX "people_account" ON "people" USING btree ("account");--> statement-breakpoint
CREATE INDEX "keys_person" ON "keys" USING btree ("person_id");--> statement-breakpoint
-- Those who have connected an account or changed something can be found before they are next seen.
INSERT INTO "people" ("id", "name")
SELECT DISTINCT ON (id) id, left(name, 300) FROM (
	SELECT user_id AS id, details::json #>> '{user,name}' AS name, 0 AS seq FROM "gateway_connections"
	UNION ALL SELECT actor_id, actor_name, seq FROM "events"
) known WHERE id ~ '^https?://.+#' AND length(id) <= 600 ORDER BY id, seq DESC;
