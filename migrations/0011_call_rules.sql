CREATE TABLE "gateway_access_requests" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"caller_id" text NOT NULL,
	"caller_name" text NOT NULL,
	"person_id" text,
	"name" text COLLATE "C" NOT NULL,
	"reason" text NOT NULL,
	"status" text NOT NULL,
	"requested_at" bigint NOT NULL,
	"decided_by" text,
	"answer" text,
	"until" bigint
);
--> statement-breakpoint
CREATE TABLE "call_rules" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"details" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "gateway_confirmations" (
	"id" text PRIMARY KEY NOT NULL,
	"caller_id" text NOT NULL,
	"person_id" text,
	"by_groups" text[] NOT NULL,
	"digest" text NOT NULL,
	"status" text NOT NULL,
	"details" text NOT NULL,
	"sealed" text,
	"decided_by" text,
	"requested_at" bigint NOT NULL,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "judgement" text;--> statement-breakpoint
ALTER TABLE "gateway_calls" ADD COLUMN "reported" boolean;--> statement-breakpoint
CREATE INDEX "gateway_access_requests_caller" ON "gateway_access_requests" USING btree ("caller_id");--> statement-breakpoint
CREATE INDEX "gateway_access_requests_granted" ON "gateway_access_requests" USING btree ("until") WHERE status = 'granted';--> statement-breakpoint
CREATE INDEX "gateway_confirmations_caller" ON "gateway_confirmations" USING btree ("caller_id");--> statement-breakpoint
CREATE INDEX "gateway_calls_judged" ON "gateway_calls" USING btree ("id") WHERE judgement is not null;