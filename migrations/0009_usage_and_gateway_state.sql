CREATE TABLE "gateway_days_by_both" (
	"start" bigint NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tool" text COLLATE "C" NOT NULL,
	"is_tool_call" boolean NOT NULL,
	"caller" integer NOT NULL,
	"calls" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"refused" bigint NOT NULL,
	"ms" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"callers" "varbit",
	CONSTRAINT "gateway_days_by_both_key" PRIMARY KEY("start","name","tool","is_tool_call","caller")
);
--> statement-breakpoint
CREATE TABLE "gateway_days_by_caller" (
	"start" bigint NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tool" text COLLATE "C" NOT NULL,
	"is_tool_call" boolean NOT NULL,
	"caller" integer NOT NULL,
	"calls" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"refused" bigint NOT NULL,
	"ms" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"callers" "varbit",
	CONSTRAINT "gateway_days_by_caller_key" PRIMARY KEY("start","name","tool","is_tool_call","caller")
);
--> statement-breakpoint
CREATE TABLE "gateway_days_by_tool" (
	"start" bigint NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tool" text COLLATE "C" NOT NULL,
	"is_tool_call" boolean NOT NULL,
	"caller" integer NOT NULL,
	"calls" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"refused" bigint NOT NULL,
	"ms" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"callers" "varbit",
	CONSTRAINT "gateway_days_by_tool_key" PRIMARY KEY("start","name","tool","is_tool_call","caller")
);
--> statement-breakpoint
CREATE TABLE "gateway_state" (
	"owner" text NOT NULL,
	"key" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" bigint NOT NULL,
	CONSTRAINT "gateway_state_owner_key_pk" PRIMARY KEY("owner","key")
);
--> statement-breakpoint
CREATE TABLE "gateway_names" (
	"user_id" text NOT NULL,
	"collection" text NOT NULL,
	"prefixes" text NOT NULL,
	"uris" text NOT NULL,
	CONSTRAINT "gateway_names_user_id_collection_pk" PRIMARY KEY("user_id","collection")
);
--> statement-breakpoint
CREATE TABLE "gateway_hours_by_both" (
	"start" bigint NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tool" text COLLATE "C" NOT NULL,
	"is_tool_call" boolean NOT NULL,
	"caller" integer NOT NULL,
	"calls" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"refused" bigint NOT NULL,
	"ms" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"callers" "varbit",
	CONSTRAINT "gateway_hours_by_both_key" PRIMARY KEY("start","name","tool","is_tool_call","caller")
);
--> statement-breakpoint
CREATE TABLE "gateway_hours_by_caller" (
	"start" bigint NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tool" text COLLATE "C" NOT NULL,
	"is_tool_call" boolean NOT NULL,
	"caller" integer NOT NULL,
	"calls" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"refused" bigint NOT NULL,
	"ms" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"callers" "varbit",
	CONSTRAINT "gateway_hours_by_caller_key" PRIMARY KEY("start","name","tool","is_tool_call","caller")
);
--> statement-breakpoint
CREATE TABLE "gateway_hours_by_tool" (
	"start" bigint NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tool" text COLLATE "C" NOT NULL,
	"is_tool_call" boolean NOT NULL,
	"caller" integer NOT NULL,
	"calls" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"refused" bigint NOT NULL,
	"ms" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"callers" "varbit",
	CONSTRAINT "gateway_hours_by_tool_key" PRIMARY KEY("start","name","tool","is_tool_call","caller")
);
--> statement-breakpoint
CREATE TABLE "gateway_usage_callers" (
	"number" integer PRIMARY KEY NOT NULL,
	"actor_id" text NOT NULL,
	"actor_name" text NOT NULL,
	CONSTRAINT "gateway_usage_callers_actorId_unique" UNIQUE("actor_id")
);
--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "call_id" text COLLATE "C";--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "uri" text;--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "reason" text;--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "client_name" text;--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "client_address" text;--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "request_id" text;--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "counted" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "gateway_days_by_both_name" ON "gateway_days_by_both" USING btree ("name","start");--> statement-breakpoint
CREATE INDEX "gateway_days_by_both_caller" ON "gateway_days_by_both" USING btree ("caller","start");--> statement-breakpoint
CREATE INDEX "gateway_state_expiry" ON "gateway_state" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "gateway_hours_by_both_name" ON "gateway_hours_by_both" USING btree ("name","start");--> statement-breakpoint
CREATE INDEX "gateway_hours_by_both_caller" ON "gateway_hours_by_both" USING btree ("caller","start");--> statement-breakpoint
CREATE INDEX "gateway_calls_uncounted" ON "gateway_calls" USING btree ("id") WHERE not counted;--> statement-breakpoint
INSERT INTO "gateway_names" ("user_id", "collection", "prefixes", "uris")
SELECT "user_id", '', json_agg(json_build_array("name", "prefix") ORDER BY "name")::text, '[]'
FROM (SELECT DISTINCT ON ("user_id", "prefix") * FROM "gateway_enabled" ORDER BY "user_id", "prefix", "name") AS "first"
GROUP BY "user_id";--> statement-breakpoint
ALTER TABLE "gateway_enabled" DROP COLUMN "prefix";--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD CONSTRAINT "gateway_calls_callId_unique" UNIQUE("call_id");