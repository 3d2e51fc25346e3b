import { z } from "zod";
import type { Db } from "@/db/connection";
import { type Change, recordChange } from "@/db/ledger/record-change";
import { UserError } from "@/lib/core/errors";
import { samePerson } from "@/lib/core/flag";
import { randomId, sha256 } from "@/lib/core/ids";
import { type Label, LABEL_OUTCOMES, type LabelOutcome } from "@/lib/core/label";
import type { Study } from "@/lib/core/study";
import { DEFAULT_VIEW, type View } from "@/lib/core/view";
import { countTrials } from "@/lib/trials/list.queries";
import { abridgeTexts } from "@/lib/trials/shown-trial";
import { trialSummaries } from "@/lib/trials/trial.queries";
import { requireSummaries, requireTrial } from "@/lib/trials/trials.service";
import {
  type Audit,
  type AuditEntry,
  type AuditPart,
  type BlindAnswer,
  type Draw,
  labelBy,
  type Sampled,
  standing,
} from "./audit";
import { auditFigures } from "./audit-figures";
import { authorSchema } from "./flags.service";
import { insertLabel, labelsOn, markWithdrawn, sampleIds } from "./labels.queries";

const stratum = ({ filters, verdict }: Draw, outcome: LabelOutcome): View => ({
  ...DEFAULT_VIEW,
  filters,
  [verdict]: [outcome],
});

/**
 * Passes and failures, each drawn at random, and then shuffled together. The shuffle has its own hash: in the order of
 * the draw, the rarer outcome would come last.
 */
export async function drawSample(db: Db, study: Study, asked: Draw): Promise<Sampled[]> {
  const strata = await Promise.all(
    LABEL_OUTCOMES.map((outcome) => sampleIds(db, study.id, stratum(asked, outcome), asked.draw, asked.size)),
  );
  const ids = strata
    .flat()
    .map((id) => ({ id, place: sha256(`order ${asked.draw} ${id}`) }))
    .sort((a, b) => a.place.compare(b.place))
    .map(({ id }) => id);
  const [trials, labels] = await Promise.all([trialSummaries(db, study.id, ids), labelsOn(db, study.id, ids)]);
  return trials.map((trial) => ({
    trial,
    scored: trial.outcomes[asked.verdict] === "pass" ? "pass" : "fail",
    labels: standing(labels.get(trial.id) ?? []),
  }));
}

export async function auditOf(db: Db, study: Study, asked: Draw): Promise<Audit> {
  const [sample, pass, fail] = await Promise.all([
    drawSample(db, study, asked),
    countTrials(db, study.id, stratum(asked, "pass")),
    countTrials(db, study.id, stratum(asked, "fail")),
  ]);
  return auditFigures(sample, { pass, fail });
}

/**
 * The sample as a part of the page shows it to one reviewer. The results reveal the answers that they have labelled.
 * Labelling blind reveals not even those, or counting them would give away the rest.
 */
export async function auditEntries(
  db: Db,
  study: Study,
  asked: Draw,
  reviewer: string,
  part: AuditPart,
): Promise<AuditEntry[]> {
  return (await drawSample(db, study, asked)).map((sampled) => {
    const { id, condition, preview } = sampled.trial;
    const own = labelBy(sampled.labels, reviewer)?.outcome ?? null;
    const shown = part === "open" || (part === "results" && own !== null);
    return { id, probe: condition.probe, preview, own, revealed: shown ? sampled : null };
  });
}

export async function blindAnswer(db: Db, study: Study, trialId: string): Promise<BlindAnswer> {
  const { question, answer, truncated, gold, condition, decisions } = await requireTrial(db, study, trialId);
  const refusal = decisions.at(-1)?.scorer.startsWith("refusal") ?? false;
  // It is abridged with no regard to the scorer's evidence, which would hint at the outcome, as an error would.
  const { texts } = abridgeTexts({ question, answer, gold, error: null });
  return { ...texts, truncated, mode: condition.mode, refusal };
}

export const newLabelSchema = z.object({
  outcome: z.enum(LABEL_OUTCOMES),
  blind: z.boolean().default(false),
  author: authorSchema,
});

/** Takes back what a person has said of an answer, and gives every label that they ever gave it. */
async function withdrawOwn(change: Change, study: Study, trialId: string, author: string): Promise<Label[]> {
  await requireSummaries(change.tx, study, [trialId]);
  const all = (await labelsOn(change.tx, study.id, [trialId])).get(trialId) ?? [];
  const own = all.filter((label) => samePerson(label.author, author));
  await markWithdrawn(
    change,
    trialId,
    own.map(({ id }) => id),
  );
  return own;
}

/** It takes the place of its author's earlier one. They may have seen the verdict since, so a change of mind is not blind. */
export function giveLabel(db: Db, study: Study, trialId: string, label: z.infer<typeof newLabelSchema>) {
  return recordChange(db, study.id, async (change) => {
    const earlier = await withdrawOwn(change, study, trialId, label.author);
    const id = randomId(12);
    const unswayed = earlier.every(({ blind, outcome }) => blind && outcome === label.outcome);
    await insertLabel(change, { ...label, id, trialId, blind: label.blind && unswayed });
    return { note: { kind: "review", summary: `Labelled ${trialId}`, author: label.author }, result: { id } };
  });
}

export function takeLabelBack(db: Db, study: Study, trialId: string, author: string) {
  return recordChange(db, study.id, async (change) => {
    const [label] = standing(await withdrawOwn(change, study, trialId, author));
    if (!label) throw new UserError("conflict", `${author} has no label on this answer.`);
    return { note: { kind: "review", summary: `Took back a label on ${trialId}`, author }, result: { id: label.id } };
  });
}
