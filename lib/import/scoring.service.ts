import { isDeepStrictEqual } from "node:util";
import { doubtNotices, DoubtTally } from "@/lib/core/doubts";
import { valueLabel } from "@/lib/core/labels";
import type { ScorerChoice, ScorerChoices } from "@/lib/core/scorer-choice";
import { choiceText, NO_SCORER, scoreUnder } from "@/lib/scoring/choice";
import { recordChoices } from "@/lib/scoring/choices.service";
import type { Job } from "./job.service";
import type { MatchedTrial } from "./matching";
import type { ScoredTrial } from "./preview";

/** Scores one file's trials as the study has chosen, and keeps what there is to say of that. */
export class FileScoring {
  readonly doubts = new DoubtTally();
  /** The choices that an export brings. */
  readonly carried = new Map<string, ScorerChoice>();

  constructor(private readonly choices: ScorerChoices) {}

  score(row: MatchedTrial): ScoredTrial {
    const { probe } = row.trial.condition;
    const scored = this.decided(row, this.choices.get(probe));
    const { decision, history, standing } = scored;
    if (history?.choice) this.carried.set(probe, history.choice);
    if (decision && decision.rule !== NO_SCORER.rule && standing !== "existing")
      this.doubts.addDecision(probe, decision);
    return scored;
  }

  /** An exported trial keeps its decisions, and gains one more where this study has chosen another scorer. */
  private decided(row: MatchedTrial, choice: ScorerChoice | undefined): ScoredTrial {
    const { trial, history } = row;
    if (!history) return { ...row, decision: scoreUnder(choice, trial, trial.condition.probe) };
    const differs = choice?.scorer && !isDeepStrictEqual(choice, history.choice);
    const decision = differs ? scoreUnder(choice, trial, trial.condition.probe) : null;
    if (!decision) return { ...row, decision: history.decisions.at(-1) ?? null };
    const decisions = [...history.decisions, { ...decision, createdAt: new Date().toISOString() }];
    return { ...row, decision, history: { ...history, decisions } };
  }
}

/** A new study takes on the choices of the exports that make it. Gives the import's notes on scoring. */
export async function settleScoring({ db, study, options, choices, author }: Job, files: FileScoring[]) {
  const doubts = new DoubtTally();
  for (const file of files) for (const each of file.doubts.all()) doubts.add(each);
  const notes = doubtNotices(doubts.all()).map(({ text }) => text);

  const carried = new Map(files.flatMap((file) => [...file.carried]));
  if (carried.size === 0) return notes;
  if (!study?.sequence) {
    if (study && !options.dryRun) await recordChoices(db, study.id, carried, author);
    return notes;
  }
  const others = [...carried]
    .filter(([probe, choice]) => !isDeepStrictEqual(choice, choices.get(probe)))
    .map(([probe, choice]) => `${valueLabel("probe", probe)} by ${choiceText(choice)}`);
  if (others.length === 0) return notes;
  return [...notes, `The study keeps its own choice of scorers, though the export scores ${others.join(", ")}.`];
}
