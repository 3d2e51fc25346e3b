CREATE TABLE "transcript_rollup" (
	"study_id" integer NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"project" text,
	"span" integer NOT NULL,
	"start" integer NOT NULL,
	"agent" text NOT NULL,
	"models" text NOT NULL,
	"threads" integer NOT NULL,
	"subagents" integer NOT NULL,
	"simulated" integer NOT NULL,
	"sums" text NOT NULL,
	CONSTRAINT "transcript_rollup_study_id_id_pk" PRIMARY KEY("study_id","id")
);
--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "models" text NOT NULL;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "cost" double precision;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "estimated" boolean NOT NULL;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "large_results" double precision NOT NULL;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "retries" integer NOT NULL;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "auto_compactions" integer NOT NULL;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "compaction_list" text NOT NULL;--> statement-breakpoint
ALTER TABLE "transcripts" ADD COLUMN "sums" text NOT NULL;--> statement-breakpoint
ALTER TABLE "transcript_rollup" ADD CONSTRAINT "transcript_rollup_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "transcript_rollup_by_period" ON "transcript_rollup" USING btree ("study_id","project","span","start");--> statement-breakpoint
CREATE INDEX "transcript_rollup_projects" ON "transcript_rollup" USING btree ("study_id","project") WHERE span = 0;--> statement-breakpoint
CREATE INDEX "transcripts_by_project" ON "transcripts" USING btree ("study_id","project");--> statement-breakpoint
CREATE INDEX "transcripts_by_start" ON "transcripts" USING btree ("study_id","started_at" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_messages" ON "transcripts" USING btree ("study_id","messages" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_compactions" ON "transcripts" USING btree ("study_id","compactions" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_mean_before" ON "transcripts" USING btree ("study_id","mean_before" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_peak" ON "transcripts" USING btree ("study_id","peak" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_cost" ON "transcripts" USING btree ("study_id","cost" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_first" ON "transcripts" USING btree ("study_id","first" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_large_results" ON "transcripts" USING btree ("study_id","large_results" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_retries" ON "transcripts" USING btree ("study_id","retries" DESC NULLS LAST,"id");--> statement-breakpoint
CREATE INDEX "transcripts_by_auto_compactions" ON "transcripts" USING btree ("study_id","auto_compactions" DESC NULLS LAST,"id");