CREATE TABLE "unlisted_versions" (
	"upstream" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"version" text COLLATE "C" NOT NULL,
	CONSTRAINT "unlisted_versions_upstream_name_version_pk" PRIMARY KEY("upstream","name","version")
);
