ALTER TABLE "versions" ADD COLUMN "submitted_by" text;--> statement-breakpoint
CREATE INDEX "versions_submitted" ON "versions" USING btree ("submitted_by");--> statement-breakpoint
-- The authors come first in a provenance. It is read as text, because a finding may quote a NUL.
UPDATE "versions" SET "submitted_by" = substring("provenance" from '^\{"authors":\[\{"id":"([^"\\]*)"');
