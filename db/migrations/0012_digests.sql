CREATE TABLE "digests" (
	"study_id" integer NOT NULL,
	"run_id" integer NOT NULL,
	"slice" text COLLATE "C" NOT NULL,
	"sequence" integer NOT NULL,
	"conditions" text[] NOT NULL,
	"trials" integer NOT NULL,
	"packed" text,
	CONSTRAINT "digests_study_id_run_id_slice_pk" PRIMARY KEY("study_id","run_id","slice")
);
--> statement-breakpoint
-- Packed numbers hardly compress, and are read whole.
ALTER TABLE "digests" ALTER COLUMN "packed" SET STORAGE EXTERNAL;--> statement-breakpoint
-- Each is filled when it is first read. `slice` is as `sliceOf` in db/ledger/digests.ts makes it.
INSERT INTO digests (study_id, run_id, slice, sequence, conditions, trials)
SELECT held.study_id, run_id,
  left(encode(sha256(convert_to(concat_ws(chr(10), model, probe, length), 'UTF8')), 'hex'), 24), 0,
  array_agg(condition_id), sum(trials)
FROM (
  SELECT study_id, run_id, condition_id, sum(trials) AS trials
  FROM (
    SELECT study_id, run_id, condition_id, trials FROM run_rollup
    UNION ALL
    SELECT study_id, run_id, condition_id, 0 FROM trial_states WHERE excluded = 'anchor'
  ) AS counted
  GROUP BY 1, 2, 3
) AS held
JOIN conditions ON (conditions.study_id, conditions.id) = (held.study_id, held.condition_id)
GROUP BY 1, 2, 3;
