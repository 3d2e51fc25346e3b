CREATE TABLE "answer_packs" (
	"study_id" integer NOT NULL,
	"bucket" text COLLATE "C" NOT NULL,
	"trials" integer NOT NULL,
	"grams" "bytea" NOT NULL,
	"ids" text COLLATE "C" NOT NULL,
	"texts" text NOT NULL
);
--> statement-breakpoint
CREATE INDEX "answer_packs_by_bucket" ON "answer_packs" USING btree ("study_id","bucket");--> statement-breakpoint
ALTER TABLE "answer_packs" ALTER COLUMN "grams" SET STORAGE PLAIN;
