import type { Json } from "@/lib/core/trial";
import { leafPaths } from "../columns";
import { type FileSpec, openFile } from "../engine/open-file";
import { isOverridden, withoutMapOf } from "../engine/overrides";
import { fixed, namesModel, type Source, type Sources } from "../engine/sources";
import { type Field, fieldEntries, FIELDS } from "../fields/fields";
import type { JsonObject } from "../json/object";
import { quoted } from "../problem";
import { askModel, askScale, type Question } from "../question";
import type { Opened, ReadOptions, SourceFile } from "../types";
import { withoutPlaceholders } from "./calls";
import { OwnTotal } from "./own-total";

/** One log of an eval tool. */
export interface ToolLog extends Pick<
  FileSpec,
  "format" | "records" | "sources" | "notes" | "slots" | "settings" | "rowSettings"
> {
  /** The tool, and what a row adds to its own total. */
  total?: { tool: string; credit: (record: JsonObject) => number | undefined };
  first: JsonObject | undefined;
  /** What `--map` or `--set` must settle first. */
  question?: Question;
}

/** Sources, with what must be asked before they can be used. */
export type SourcesOrQuestion = Pick<ToolLog, "sources" | "question">;

const ASK_MODEL = askModel(
  "Which model answered? Neither the file nor its path names it, so import it apart from other models' files.",
);

/** `--map` or `--set` for one of these makes the tool's own values of the others beside the point. */
const REPLACES: [given: Field, dropped: Field[]][] = [
  ["outcome", ["score", "score_min", "score_max"]],
  ["score", ["outcome"]],
  ["length", ["length_unit"]],
  ["position", ["position_unit"]],
];

const PROMPT_END_CHARS = 2000;

function replacedModelNotes({ first, sources }: ToolLog, { set }: ReadOptions): string[] {
  const logged = first && sources.model?.read(first, {});
  const replaced = typeof logged === "string" && "model" in set && logged !== set.model;
  return replaced ? [`--set model replaces this file's own model, ${quoted(logged)}.`] : [];
}

export function openToolLog(log: ToolLog, file: SourceFile, given: ReadOptions): Opened {
  // Naming the column that is read anyway must not lose its scale or its conversion.
  const restated = FIELDS.filter((field) => given.map[field] === log.sources[field]?.from);
  const options = withoutMapOf(given, restated);
  const dropped = REPLACES.flatMap(([field, others]) => (isOverridden(options, field) ? others : []));
  const question = namesModel(log.sources, options) ? log.question : ASK_MODEL;
  const kept = fieldEntries(log.sources).filter(([field]) => !dropped.includes(field));
  // A grade of the user's choosing is not the tool's.
  const total = isOverridden(options, "outcome") || isOverridden(options, "score") ? undefined : log.total;
  const spec: FileSpec = {
    ...log,
    sources: withoutPlaceholders(Object.fromEntries(kept)),
    watcher: total && (() => new OwnTotal(total.tool, total.credit)),
    closingNotes: replacedModelNotes(log, options),
    stop: question === undefined ? undefined : { questions: [question], columns: leafPaths(log.first ?? {}) },
  };
  return openFile(spec, file, options);
}

/** The end of a prompt, where a long-context task puts its question. The record keeps the whole. */
export function promptEnd(prompt: string | undefined): string | undefined {
  return prompt !== undefined && prompt.length > PROMPT_END_CHARS ? `…${prompt.slice(-PROMPT_END_CHARS)}` : prompt;
}

/** What a file's scores span, which decides whether they are outcomes or a graded scale. */
export class Grades {
  count = 0;
  lowest = Infinity;
  highest = -Infinity;
  whole = true;
  sum = 0;

  add(value: Json | undefined): void {
    if (typeof value !== "number") return;
    this.count++;
    this.sum += value;
    this.lowest = Math.min(this.lowest, value);
    this.highest = Math.max(this.highest, value);
    this.whole &&= Number.isInteger(value);
  }

  get withinOne(): boolean {
    return this.lowest >= 0 && this.highest <= 1;
  }

  /** Scores of only 0 and 1 are outcomes, which no pass mark should move. */
  sources(score: Source, options: ReadOptions): Sources {
    if (isOverridden(options, "score_max") || !this.withinOne) return { score };
    return this.whole ? { outcome: score } : { score, score_max: fixed(1, "Scores run from 0 to 1.") };
  }

  /** The question to ask when the scores' scale is not known, unless an option has answered it. */
  question(options: ReadOptions): Question | undefined {
    if (isOverridden(options, "score_max") || isOverridden(options, "outcome") || "score" in options.set)
      return undefined;
    return askScale(
      `What are the worst and the best score? The scores run from ${this.lowest} to ${this.highest}, which does not settle their scale.`,
    );
  }
}
