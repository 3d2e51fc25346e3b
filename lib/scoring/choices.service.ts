import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Database, Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import { compareValues } from "@/lib/core/condition";
import type { Decision } from "@/lib/core/decision";
import { doubtNotices, DoubtTally } from "@/lib/core/doubts";
import { UserError } from "@/lib/core/errors";
import { valueLabel } from "@/lib/core/labels";
import type { ScorerChoice, ScorerChoices, ScorerSettings } from "@/lib/core/scorer-choice";
import type { Study } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import type { Outcome } from "@/lib/core/trial";
import { agreedOutcomes } from "@/lib/review/labels.queries";
import { perSequence } from "@/lib/studies/cache.service";
import { importLock, studyValues } from "@/lib/studies/studies.service";
import { AS_LOGGED, checkChoice, choiceText, JUDGE, NO_SCORER, type ProbeScorer } from "./choice";
import type { ChoiceReport } from "./choice-report";
import { appendChoice, choiceHistory, choicesOf, scorersInUse } from "./choices.queries";
import { flipOf, MOST_FLIPS } from "./comparison";
import { appendBatch, isNew, rescore, type RescoreOptions } from "./rescore.service";
import { type Redecided, scorableTrials } from "./scoring.queries";

const inUse = perSequence((db, study) => scorersInUse(db, study.id));

/** How each of a study's probes is scored, and by whose choice. */
export async function probeScorers(db: Db, study: Study): Promise<ProbeScorer[]> {
  const [probes, history] = await Promise.all([inUse(db, study), choiceHistory(db, study.id)]);
  return probes
    .map(({ probe, trials, named, deciding }) => ({
      probe,
      trials,
      named,
      deciding: deciding.filter((name) => name !== NO_SCORER.scorer),
      choices: history
        .filter((event) => event.probe === probe)
        .map(({ choice, author, createdAt }) => ({ ...choice, author, createdAt: createdAt.toISOString() })),
    }))
    .sort((a, b) => compareValues("probe", a.probe, b.probe));
}

/** Stores choices as one change, and decides nothing. Call with the study's import lock held. */
export function recordChoices(db: Db, studyId: number, choices: ScorerChoices, author: string | null): Promise<void> {
  return recordChange(db, studyId, async (change) => {
    for (const [probe, choice] of choices) await appendChoice(change, probe, choice);
    const each = [...choices].map(([probe, choice]) => `${valueLabel("probe", probe)} by ${choiceText(choice)}`);
    return { note: { kind: "setting", summary: `Chose to score ${each.join(", ")}`, author }, result: undefined };
  });
}

export interface ChoiceRequest extends Pick<RescoreOptions, "dryRun" | "author" | "onProgress"> {
  probe: string;
  choice: ScorerChoice;
}

export async function requireProbe(db: Db, study: Study, probe: string): Promise<void> {
  const known = (await studyValues(db, study)).probe;
  if (known.includes(probe)) return;
  const names = known.slice(0, 20).map((name) => `"${displayLine(name)}"`);
  throw new UserError("invalid", `The study has no probe "${displayLine(probe)}". It has ${names.join(", ")}.`);
}

async function choose(db: Db, study: Study, { probe, choice, ...options }: ChoiceRequest): Promise<ChoiceReport> {
  const inForce = (await choicesOf(db, study.id)).get(probe);
  const differs = !isDeepStrictEqual(inForce ?? AS_LOGGED, choice);
  const choices = new Map(differs || inForce ? [[probe, choice]] : []);
  if (differs && !options.dryRun) await recordChoices(db, study.id, choices, options.author ?? null);

  const labels = await agreedOutcomes(db, study.id);
  const before = { n: 0, passed: 0, agreed: 0 };
  const after = { n: 0, passed: 0, agreed: 0 };
  const doubts = new DoubtTally();
  const flips: ChoiceReport["flips"] = [];
  let labelled = 0;
  function count(side: typeof before, outcome: Outcome, trialId: string) {
    if (outcome === "pass" || outcome === "fail") side.n++;
    if (outcome === "pass") side.passed++;
    if (outcome === labels.get(trialId)) side.agreed++;
  }
  function onCounted({ trial, decision }: Redecided, rescored: Outcome) {
    count(before, trial.outcomes.rescored, trial.id);
    count(after, rescored, trial.id);
    if (labels.has(trial.id)) labelled++;
    if (decision !== NO_SCORER) doubts.addDecision(probe, decision);
    if (rescored !== trial.outcomes.rescored && flips.length < MOST_FLIPS)
      flips.push(flipOf(trial, decision, trial.outcomes.rescored, rescored));
  }
  const report = await rescore(db, study, { ...options, choices, filters: { probe: [probe] }, onCounted });
  const notices = doubtNotices(doubts.all()).map(({ text }) => text);
  return { ...report, probe, choice, isNew: differs, before, after, labelled, doubts: notices, flips };
}

/**
 * Gives a probe a scorer and rescores its answers, or in a dry run says what that would do. The choice is stored first,
 * so any rescoring finishes a run that is cut short.
 */
export async function chooseScorer(database: Database, study: Study, request: ChoiceRequest): Promise<ChoiceReport> {
  const choice = checkChoice(request.choice);
  await requireProbe(database.db, study, request.probe);
  const work = () => choose(database.db, study, { ...request, choice });
  return request.dryRun ? work() : database.exclusive(importLock(study.slug), work);
}

/** A judge's version stands for its model and its rubric. It is a hash, so that it means the same in every study. */
export function judgeVersion({ model, rubric }: ScorerSettings): number {
  return (
    createHash("sha256")
      .update(JSON.stringify([model, rubric]))
      .digest()
      .readUInt32BE() >>> 1
  );
}

const RECORDED_AT_ONCE = 500;

/**
 * Appends decisions that were made elsewhere, by trial id, and says how many were new. A judge's decision is dropped
 * if its probe has since been given another scorer, model or rubric.
 */
export function recordDecisions(
  database: Database,
  study: Study,
  given: ReadonlyMap<string, Decision>,
  author: string | null,
): Promise<number> {
  const { db } = database;
  return database.exclusive(importLock(study.slug), async () => {
    const choices = await choicesOf(db, study.id);
    const isWanted = ({ trial, decision }: Redecided) => {
      const choice = choices.get(trial.condition.probe);
      return (
        decision.scorer !== JUDGE || (choice?.scorer === JUDGE && judgeVersion(choice.settings) === decision.version)
      );
    };
    const all = [...given.keys()];
    let appended = 0;
    for (let from = 0; from < all.length; from += RECORDED_AT_ONCE) {
      const ids = all.slice(from, from + RECORDED_AT_ONCE);
      for await (const batch of scorableTrials(db, study.id, { ids, withdrawnToo: true })) {
        const decided = batch.flatMap((trial) => {
          const decision = given.get(trial.id);
          return decision ? { trial, decision } : [];
        });
        const fresh = decided.filter(isWanted).filter(isNew);
        if (fresh.length > 0) await appendBatch(db, study.id, fresh, author);
        appended += fresh.length;
      }
    }
    return appended;
  });
}
