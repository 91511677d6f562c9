-- src/db/upgrade-rows.ts computes the rest: the sources of held names, and the digests that are left empty here.
UPDATE "servers" SET "held_sources" = '{}' WHERE "held_sources" IS NULL;--> statement-breakpoint
UPDATE "servers" SET "drift_digest" = CASE WHEN "drift" = 'none' THEN encode(sha256('[]'), 'hex') ELSE '' END
WHERE "drift_digest" IS NULL;--> statement-breakpoint
ALTER TABLE "servers" ALTER COLUMN "held_sources" SET DEFAULT '{}';--> statement-breakpoint
ALTER TABLE "servers" ALTER COLUMN "held_sources" SET NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ALTER COLUMN "drift_digest" SET DEFAULT '';--> statement-breakpoint
ALTER TABLE "servers" ALTER COLUMN "drift_digest" SET NOT NULL;--> statement-breakpoint
ALTER TABLE "remotes" ADD COLUMN "personal_forms" text DEFAULT '[]' NOT NULL;