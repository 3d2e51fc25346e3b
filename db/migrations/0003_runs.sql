CREATE TABLE "run_rollup" (
	"study_id" integer NOT NULL,
	"run_id" integer NOT NULL,
	"condition_id" text COLLATE "C" NOT NULL,
	"logged" text NOT NULL,
	"rescored" text NOT NULL,
	"reviewed" text NOT NULL,
	"trials" integer NOT NULL,
	"flagged" integer NOT NULL,
	"unsure" integer NOT NULL,
	"empty" integer NOT NULL,
	"graded" integer NOT NULL,
	"credit" bigint NOT NULL,
	"costed" integer DEFAULT 0 NOT NULL,
	"estimated" integer DEFAULT 0 NOT NULL,
	"cost" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "run_rollup_pk" PRIMARY KEY("study_id","run_id","condition_id","logged","rescored","reviewed")
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"study_id" integer NOT NULL,
	"id" integer NOT NULL,
	"label" text COLLATE "C" NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"commit" text,
	"note" text,
	CONSTRAINT "runs_study_id_id_pk" PRIMARY KEY("study_id","id")
);
--> statement-breakpoint
ALTER TABLE "import_trials" ADD COLUMN "run_id" integer;--> statement-breakpoint
ALTER TABLE "import_trials" ADD COLUMN "row_key" bigint;--> statement-breakpoint
ALTER TABLE "imports" ADD COLUMN "context" text;--> statement-breakpoint
ALTER TABLE "imports" ADD COLUMN "rules" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "imports" ADD COLUMN "run_id" integer;--> statement-breakpoint
ALTER TABLE "imports" ADD COLUMN "run_ids" integer[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "rollup" ADD COLUMN "costed" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "rollup" ADD COLUMN "estimated" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "rollup" ADD COLUMN "cost" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "rollup_changes" ADD COLUMN "run_id" integer;--> statement-breakpoint
ALTER TABLE "trial_states" ADD COLUMN "run_id" integer;--> statement-breakpoint
ALTER TABLE "trial_states" ADD COLUMN "seed" text COLLATE "C";--> statement-breakpoint
ALTER TABLE "trial_states" ADD COLUMN "latency" double precision;--> statement-breakpoint
ALTER TABLE "trial_states" ADD COLUMN "cost" bigint;--> statement-breakpoint
ALTER TABLE "trial_states" ADD COLUMN "estimated" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "studies" ADD COLUMN "factors" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "conditions" ADD COLUMN "factors" jsonb DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "trials" ADD COLUMN "cost" double precision;--> statement-breakpoint
ALTER TABLE "trials" ADD COLUMN "latency" double precision;--> statement-breakpoint
ALTER TABLE "trials" ADD COLUMN "input_tokens" integer;--> statement-breakpoint
ALTER TABLE "trials" ADD COLUMN "output_tokens" integer;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
-- Each upload becomes a run, and each trial joins that of the first file that held it. Nested loops are turned off, as
-- a restored backup has no statistics, and the planner would take every table for a few rows.
SET LOCAL enable_nestloop = off;--> statement-breakpoint
-- A study that was being purged may have lost some of its tables' rows already.
DELETE FROM import_trials WHERE study_id IN (SELECT id FROM studies WHERE deleted);--> statement-breakpoint
DELETE FROM trial_states WHERE study_id IN (SELECT id FROM studies WHERE deleted);--> statement-breakpoint
UPDATE import_trials held SET run_id = earliest.upload
FROM (
	SELECT DISTINCT ON (h.study_id, h.trial_id) h.study_id, h.trial_id, i.upload
	FROM import_trials h JOIN imports i ON (i.study_id, i.id) = (h.study_id, h.import_id)
	ORDER BY h.study_id, h.trial_id, i.status <> 'published', i.id
) earliest
WHERE (held.study_id, held.trial_id) = (earliest.study_id, earliest.trial_id);--> statement-breakpoint
UPDATE trial_states s SET run_id = held.run_id, seed = t.seed
FROM import_trials held, trials t
WHERE (held.study_id, held.trial_id, held.import_id) = (s.study_id, s.trial_id, s.import_id)
	AND (t.study_id, t.id, t.reading) = (s.study_id, s.trial_id, s.reading);--> statement-breakpoint
UPDATE imports i SET run_ids = held.run_ids,
	run_id = CASE WHEN i.upload = ANY (held.run_ids) THEN i.upload ELSE held.run_ids[1] END
FROM (SELECT study_id, import_id, array_agg(DISTINCT run_id) AS run_ids FROM import_trials GROUP BY 1, 2) held
WHERE (held.study_id, held.import_id) = (i.study_id, i.id);--> statement-breakpoint
INSERT INTO runs (study_id, id, label, at)
SELECT study_id, id, minute || CASE WHEN place > 1 THEN ' (' || place || ')' ELSE '' END, at
FROM (
	SELECT *, row_number() OVER (PARTITION BY study_id, minute ORDER BY id) AS place
	FROM (
		SELECT study_id, upload AS id, min(created_at) AS at,
			to_char(min(created_at) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI') AS minute
		FROM imports GROUP BY study_id, upload HAVING bool_or(upload = ANY (run_ids))
	) uploads
) placed;--> statement-breakpoint
INSERT INTO run_rollup (study_id, run_id, condition_id, logged, rescored, reviewed, trials, flagged, unsure, empty, graded, credit)
SELECT s.study_id, s.run_id, s.condition_id, s.logged, s.rescored, s.reviewed, count(*),
	count(*) FILTER (WHERE s.flag IN ('open', 'upheld')), count(*) FILTER (WHERE s.unsure), count(*) FILTER (WHERE s.empty),
	count(s.credit), coalesce(sum(s.credit), 0)
FROM trial_states s JOIN imports i ON (i.study_id, i.id) = (s.study_id, s.import_id)
WHERE i.status = 'published' AND s.excluded IS NULL
GROUP BY 1, 2, 3, 4, 5, 6;--> statement-breakpoint
SET LOCAL enable_nestloop = DEFAULT;--> statement-breakpoint
ALTER TABLE "import_trials" ALTER COLUMN "run_id" SET NOT NULL;--> statement-breakpoint
ALTER TABLE "trial_states" ALTER COLUMN "run_id" SET NOT NULL;--> statement-breakpoint
CREATE INDEX "run_rollup_by_condition" ON "run_rollup" USING btree ("study_id","condition_id");--> statement-breakpoint
CREATE UNIQUE INDEX "runs_by_label" ON "runs" USING btree ("study_id","label");--> statement-breakpoint
CREATE INDEX "import_trials_by_row" ON "import_trials" USING btree ("study_id","row_key");--> statement-breakpoint
CREATE INDEX "trial_states_by_run" ON "trial_states" USING btree ("study_id","run_id","condition_id");--> statement-breakpoint
CREATE INDEX "trial_states_timed" ON "trial_states" USING btree ("study_id","condition_id") WHERE latency is not null;--> statement-breakpoint
ANALYZE import_trials, trial_states, run_rollup, runs;
