ALTER TABLE "remotes" ADD COLUMN "accepted_findings" text[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "holds" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "offer_rules" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "decision_count" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "last_decisions" text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "drift_digest" text;--> statement-breakpoint
ALTER TABLE "versions" ADD COLUMN "decision" text;--> statement-breakpoint
ALTER TABLE "versions" ADD COLUMN "approved_for_production" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "servers_folded" ON "servers" USING btree (lower(name));--> statement-breakpoint
CREATE INDEX "servers_held" ON "servers" USING btree ("name") WHERE hold is not null;--> statement-breakpoint
-- Production approval moves from the name to each version that it covered.
UPDATE "versions" SET "approved_for_production" = true FROM "servers"
WHERE "servers"."name" = "versions"."name" AND "trust" IN ('approved', 'revoked')
  AND "traits"::json ->> 'productionBasis' = ANY("production_bases");--> statement-breakpoint
UPDATE "versions" SET "traits" = left("traits", -1) || ',"packages":' || (
  SELECT coalesce(json_agg(json_strip_nulls(json_build_object(
    'registryType', package -> 'registryType', 'registryBaseUrl', package -> 'registryBaseUrl',
    'identifier', package -> 'identifier', 'version', package -> 'version',
    'runtimeArguments', package -> 'runtimeArguments',
    'transport', json_build_object('type', package #> '{transport,type}', 'url', package #> '{transport,url}'))) ORDER BY place)::jsonb::text, '[]')
  FROM json_array_elements("document"::json -> 'packages') WITH ORDINALITY AS packages(package, place)) || '}';--> statement-breakpoint
UPDATE "remotes" SET "accepted_findings" = "servers"."accepted_findings" FROM "servers"
WHERE "servers"."name" = "remotes"."name" AND "servers"."accepted_findings" <> '{}';--> statement-breakpoint
-- As text, because a reason may quote a NUL from a server, which the json type refuses.
UPDATE "servers" SET "holds" = '[{"cause":"' || CASE
    WHEN "hold" LIKE '{"status":"suspended","reason":"The scan found %' THEN 'finding'
    WHEN "hold" LIKE '{"status":"suspended","reason":"Major drift: %' THEN 'drift'
    ELSE 'person' END || '",' || substr("hold", 2) || ']'
WHERE "hold" IS NOT NULL;--> statement-breakpoint
-- A finding that came during a person's hold placed none of its own. Now it will.
UPDATE "remotes" SET "alarms" = '{}' WHERE "name" IN (SELECT "name" FROM "servers" WHERE "holds" LIKE '[{"cause":"person"%');--> statement-breakpoint
ALTER TABLE "servers" DROP COLUMN "production_bases";