CREATE TABLE "gateway_calls" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"at" bigint NOT NULL,
	"actor_id" text NOT NULL,
	"actor_name" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"method" text NOT NULL,
	"tool" text,
	"outcome" text NOT NULL,
	"ms" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "gateway_connections" (
	"user_id" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"id" text NOT NULL,
	"details" text NOT NULL,
	"sealed" text NOT NULL,
	"leased_until" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "gateway_connections_user_id_name_pk" PRIMARY KEY("user_id","name")
);
--> statement-breakpoint
CREATE TABLE "gateway_enabled" (
	"user_id" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"prefix" text NOT NULL,
	CONSTRAINT "gateway_enabled_user_id_name_pk" PRIMARY KEY("user_id","name")
);
--> statement-breakpoint
CREATE TABLE "feedback_counts" (
	"user_id" text PRIMARY KEY NOT NULL,
	"day" integer NOT NULL,
	"count" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "learned_goals" (
	"tenant" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"seq" bigint NOT NULL,
	"user_ids" text[] NOT NULL,
	"goals" text NOT NULL,
	CONSTRAINT "learned_goals_tenant_name_pk" PRIMARY KEY("tenant","name")
);
--> statement-breakpoint
CREATE TABLE "gateway_letters" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"at" bigint NOT NULL,
	"sender" text NOT NULL,
	"sealed" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "gateway_sign_ins" (
	"hash" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"sealed" text NOT NULL,
	"at" bigint NOT NULL
);
--> statement-breakpoint
ALTER TABLE "keys" ADD COLUMN "last_used_at" bigint;--> statement-breakpoint
ALTER TABLE "reads" ADD COLUMN "weak" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "remotes" ADD COLUMN "user_forms" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
CREATE INDEX "gateway_calls_at" ON "gateway_calls" USING btree ("at");--> statement-breakpoint
CREATE INDEX "learned_goals_seq" ON "learned_goals" USING btree ("seq");