CREATE TABLE "scorer_choices" (
	"study_id" integer NOT NULL,
	"probe" text COLLATE "C" NOT NULL,
	"sequence" integer NOT NULL,
	"choice" text NOT NULL,
	CONSTRAINT "scorer_choices_study_id_probe_sequence_pk" PRIMARY KEY("study_id","probe","sequence")
);
--> statement-breakpoint
ALTER TABLE "scorer_choices" ADD CONSTRAINT "scorer_choices_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "trial_states_undecided" ON "trial_states" USING btree ("study_id","condition_id") WHERE rule in ('cut-short', 'no-gold', 'unusable-gold');