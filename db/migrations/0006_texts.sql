CREATE TABLE "texts" (
	"study_id" integer NOT NULL,
	"hash" text COLLATE "C" NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "texts_study_id_hash_pk" PRIMARY KEY("study_id","hash")
);
--> statement-breakpoint
ALTER TABLE "texts" ADD CONSTRAINT "texts_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;