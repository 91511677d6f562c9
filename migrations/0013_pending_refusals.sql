CREATE TABLE "pending_refusals" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"record" text NOT NULL
);
