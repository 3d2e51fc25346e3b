CREATE TABLE "job_results" (
	"study_id" integer NOT NULL,
	"job_id" integer NOT NULL,
	"lease" integer NOT NULL,
	"number" integer NOT NULL,
	"result" text NOT NULL,
	CONSTRAINT "job_results_study_id_job_id_lease_number_pk" PRIMARY KEY("study_id","job_id","lease","number")
);
--> statement-breakpoint
CREATE TABLE "jobs" (
	"study_id" integer NOT NULL,
	"id" integer NOT NULL,
	"kind" text NOT NULL,
	"terms" text NOT NULL,
	"title" text NOT NULL,
	"author" text,
	"path" text NOT NULL,
	"state" text NOT NULL,
	"message" text,
	"progress" text NOT NULL,
	"budget" double precision,
	"spent" double precision DEFAULT 0 NOT NULL,
	"held" double precision DEFAULT 0 NOT NULL,
	"lease" integer DEFAULT 0 NOT NULL,
	"leased_until" timestamp with time zone DEFAULT now() NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "jobs_study_id_id_pk" PRIMARY KEY("study_id","id")
);
--> statement-breakpoint
ALTER TABLE "job_results" ADD CONSTRAINT "job_results_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE UNIQUE INDEX "jobs_under_way" ON "jobs" USING btree ("study_id","kind") WHERE state in ('waiting', 'running', 'stopping');