import { z } from "zod";
import type { Decision } from "@/lib/core/decision";
import { UserError } from "@/lib/core/errors";
import { type ScorerChoice, scorerChoiceSchema, type ScorerSettings, type SettingName } from "@/lib/core/scorer-choice";
import { displayLine } from "@/lib/core/text";
import { findScorer, type Scorable, SCORERS, scoreTrial } from "./registry";

/** It asks a model, so its decisions come from a job, and never from an import or a rescoring. */
export const JUDGE = "judge";
const JUDGE_SETTINGS: readonly SettingName[] = ["model", "rubric"];

/** The rules that a probe can be given. */
export const CHOOSABLE = SCORERS.filter(({ alternativeTo }) => alternativeTo === undefined);

export const AS_LOGGED: ScorerChoice = { scorer: null, settings: {} };

const DEFAULTS: Record<string, unknown> = {
  every: false,
  ignoreCase: false,
  tolerance: 0,
  relative: false,
  passMark: 1,
};

function settingsOf(scorer: string | null): readonly string[] {
  if (scorer === null) return [];
  if (scorer === JUDGE) return JUDGE_SETTINGS;
  const found = CHOOSABLE.find(({ name }) => name === scorer);
  if (found) return found.settings ?? [];
  const names = [...CHOOSABLE.map(({ name }) => name), JUDGE].join(", ");
  throw new UserError("invalid", `There is no scorer "${displayLine(scorer)}". Choose from: ${names}.`);
}

/** A choice in its one spelling, without the settings that are at their defaults. */
export function checkChoice({ scorer, settings }: ScorerChoice): ScorerChoice {
  const known = settingsOf(scorer);
  const given = Object.entries(settings).filter(([name, value]) => value !== DEFAULTS[name]);
  const [stranger] = given.find(([name]) => !known.includes(name)) ?? [];
  if (stranger !== undefined) {
    const own = known.length > 0 ? `It has: ${known.join(", ")}.` : "It has none.";
    throw new UserError("invalid", `${scorer ?? "The log’s own scorer"} has no setting "${stranger}". ${own}`);
  }
  if (scorer === JUDGE && (!settings.model || !settings.rubric))
    throw new UserError("invalid", "A judge needs a model and a rubric.");
  const telling = given.filter(([name]) => name !== "relative" || settings.tolerance);
  return scorerChoiceSchema.parse({ scorer, settings: Object.fromEntries(telling) });
}

export function settingsText({ every, ignoreCase, tolerance, relative, decimalMark, passMark, model }: ScorerSettings) {
  const parts = [
    every && "every expected answer",
    ignoreCase && "ignoring case",
    tolerance && `within ${tolerance}${relative ? "%" : ""}`,
    decimalMark && `decimal ${decimalMark}`,
    passMark && `pass mark ${passMark}`,
    model && displayLine(model),
  ];
  return parts.filter(Boolean).join(", ");
}

/** Such as "number (within 2%)". */
export function choiceText({ scorer, settings }: ScorerChoice): string {
  if (scorer === null) return "what its files name";
  const own = settingsText(settings);
  return displayLine(own ? `${scorer} (${own})` : scorer);
}

/** As `scoreTrial`, under the probe's choice. A judge's trials get no decision here. */
export function scoreUnder(choice: ScorerChoice | undefined, trial: Scorable, probe: string, find = findScorer) {
  if (!choice?.scorer) return scoreTrial(trial, probe, find);
  return choice.scorer === JUDGE ? null : scoreTrial({ ...trial, ...choice }, probe, find);
}

/** Ends the say of a chosen scorer over a trial that has none of its own. */
export const NO_SCORER: Decision = {
  scorer: "none",
  version: 0,
  outcome: "unscored",
  rule: "no-scorer",
  reason: "the choice of a scorer was taken back, and its file names none",
  spans: [],
  unsure: false,
  partial: false,
};

export const probeScorerSchema = z.object({
  probe: z.string(),
  trials: z.number(),
  /** The scorers that its files name, and those that made its latest decisions. */
  named: z.array(z.string()),
  deciding: z.array(z.string()),
  /** Newest first, so the first is in force. */
  choices: z.array(scorerChoiceSchema.extend({ author: z.string().nullable(), createdAt: z.string() })),
});
export type ProbeScorer = z.infer<typeof probeScorerSchema>;
export const probeScorersSchema = z.object({ probes: z.array(probeScorerSchema) });

/** The chosen scorer, or else those that decide the probe's answers. */
export function scorerText({ choices: [choice], deciding }: ProbeScorer): string {
  if (choice?.scorer) return choiceText(choice);
  return deciding.length > 0 ? displayLine(deciding.join(", ")) : "none: the log’s verdicts count";
}

/** Whether a choice was applied only in part, as when that was interrupted. */
export function lagsBehind({ choices: [choice], deciding }: ProbeScorer): boolean {
  return Boolean(choice?.scorer) && choice?.scorer !== JUDGE && deciding.some((name) => name !== choice?.scorer);
}
