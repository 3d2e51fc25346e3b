CREATE TABLE "labels" (
	"study_id" integer NOT NULL,
	"trial_id" text COLLATE "C" NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"author" text NOT NULL,
	"outcome" text NOT NULL,
	"blind" boolean NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"withdrawn_at" timestamp with time zone,
	CONSTRAINT "labels_study_id_trial_id_id_pk" PRIMARY KEY("study_id","trial_id","id")
);
--> statement-breakpoint
CREATE TABLE "receipts" (
	"study_id" integer NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"request" text COLLATE "C" NOT NULL,
	"status" integer NOT NULL,
	"body" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "receipts_study_id_key_pk" PRIMARY KEY("study_id","key")
);
--> statement-breakpoint
CREATE TABLE "staged_labels" (
	"study_id" integer NOT NULL,
	"import_id" integer NOT NULL,
	"trial_id" text COLLATE "C" NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"author" text NOT NULL,
	"outcome" text NOT NULL,
	"blind" boolean NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"withdrawn_at" timestamp with time zone,
	CONSTRAINT "staged_labels_study_id_import_id_trial_id_id_pk" PRIMARY KEY("study_id","import_id","trial_id","id")
);
--> statement-breakpoint
ALTER TABLE "batches" ADD COLUMN "undone" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "labels" ADD CONSTRAINT "labels_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "receipts" ADD CONSTRAINT "receipts_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "staged_labels" ADD CONSTRAINT "staged_labels_import_fk" FOREIGN KEY ("study_id","import_id") REFERENCES "public"."imports"("study_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
-- A confirmation said that a pass was a true one, with the verdict in sight.
INSERT INTO "labels" ("study_id", "trial_id", "id", "author", "outcome", "blind", "created_at")
SELECT "study_id", "trial_id", left(encode(sha256(convert_to("trial_id" || ' ' || "author", 'UTF8')), 'hex'), 12),
	"author", 'pass', false, "created_at"
FROM "confirmations";--> statement-breakpoint
DROP TABLE "confirmations";--> statement-breakpoint
-- An undo passed over the flags on which someone had ruled, which can still be undone.
UPDATE "batches" SET "undone" = "batches"."flags" - (
	SELECT count(*) FROM "flags" AS "raised"
	WHERE ("raised"."study_id", "raised"."raised_at") = ("batches"."study_id", "batches"."id") AND NOT EXISTS (
		SELECT FROM "flag_events"
		WHERE ("study_id", "flag_id", "note") = ("raised"."study_id", "raised"."id", 'Its batch was undone.')))
WHERE "undone_by" IS NOT NULL;
