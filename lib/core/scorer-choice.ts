import { z } from "zod";

export const DECIMAL_MARKS = ["point", "comma"] as const;
export const LONGEST_RUBRIC = 10_000;

/** Every setting that some scorer has. A scorer names its own, and one that is left out has its default. */
export const scorerSettingsSchema = z
  .strictObject({
    every: z.boolean().describe("contains: every expected answer must occur, where one is otherwise enough"),
    ignoreCase: z.boolean().describe("regex: upper and lower case match each other"),
    tolerance: z.number().min(0).describe("number: how far from the expected number an answer may be"),
    relative: z.boolean().describe("number: the tolerance is a percentage of the expected number"),
    decimalMark: z.enum(DECIMAL_MARKS).describe("number: how to read an answer’s 1,234 and 1.234"),
    passMark: z.number().gt(0).max(1).describe("f1: the lowest F1 that passes"),
    model: z.string().trim().min(1).max(200).describe("judge: the name of a configured model"),
    rubric: z.string().trim().min(1).max(LONGEST_RUBRIC).describe("judge: what makes an answer right"),
  })
  .partial();
export type ScorerSettings = z.infer<typeof scorerSettingsSchema>;
export type SettingName = keyof ScorerSettings;

/** The scorer that a team has chosen for a probe. With null, each trial has the one that its own row names. */
export const scorerChoiceSchema = z.object({ scorer: z.string().max(100).nullable(), settings: scorerSettingsSchema });
export type ScorerChoice = z.infer<typeof scorerChoiceSchema>;

/** The choices in force, by probe. */
export type ScorerChoices = ReadonlyMap<string, ScorerChoice>;
