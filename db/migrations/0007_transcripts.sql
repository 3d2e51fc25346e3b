CREATE TABLE "import_threads" (
	"study_id" integer NOT NULL,
	"import_id" integer NOT NULL,
	"thread_id" text COLLATE "C" NOT NULL,
	"digest" text COLLATE "C" NOT NULL,
	CONSTRAINT "import_threads_pk" PRIMARY KEY("study_id","thread_id","digest","import_id")
);
--> statement-breakpoint
CREATE TABLE "thread_anchors" (
	"study_id" integer NOT NULL,
	"anchor" text COLLATE "C" NOT NULL,
	"thread_id" text COLLATE "C" NOT NULL,
	CONSTRAINT "thread_anchors_study_id_anchor_thread_id_pk" PRIMARY KEY("study_id","anchor","thread_id")
);
--> statement-breakpoint
CREATE TABLE "thread_copies" (
	"study_id" integer NOT NULL,
	"thread_id" text COLLATE "C" NOT NULL,
	"digest" text COLLATE "C" NOT NULL,
	"thread" text NOT NULL,
	CONSTRAINT "thread_copies_study_id_thread_id_digest_pk" PRIMARY KEY("study_id","thread_id","digest")
);
--> statement-breakpoint
CREATE TABLE "transcripts" (
	"study_id" integer NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"parent" text COLLATE "C",
	"agent" text NOT NULL,
	"model" text,
	"project" text,
	"title" text,
	"simulated" boolean NOT NULL,
	"started_at" timestamp with time zone,
	"messages" integer NOT NULL,
	"calls" integer NOT NULL,
	"first" integer,
	"peak" integer,
	"tool_calls" integer NOT NULL,
	"tool_errors" integer NOT NULL,
	"compactions" integer NOT NULL,
	"mean_before" double precision,
	"transcript" text NOT NULL,
	CONSTRAINT "transcripts_study_id_id_pk" PRIMARY KEY("study_id","id")
);
--> statement-breakpoint
ALTER TABLE "import_threads" ADD CONSTRAINT "import_threads_import_fk" FOREIGN KEY ("study_id","import_id") REFERENCES "public"."imports"("study_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "thread_anchors" ADD CONSTRAINT "thread_anchors_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "thread_copies" ADD CONSTRAINT "thread_copies_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "transcripts" ADD CONSTRAINT "transcripts_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "import_threads_by_import" ON "import_threads" USING btree ("study_id","import_id");--> statement-breakpoint
CREATE INDEX "thread_anchors_by_thread" ON "thread_anchors" USING btree ("study_id","thread_id");--> statement-breakpoint
CREATE INDEX "transcripts_by_parent" ON "transcripts" USING btree ("study_id","parent");