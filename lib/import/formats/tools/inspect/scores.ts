import type { Json } from "@/lib/core/trial";
import { isObject, type JsonObject, valueAt } from "@/lib/import/formats/json/object";
import { printable, quoted, RowProblem } from "@/lib/import/formats/problem";
import type { ReadOptions } from "@/lib/import/formats/types";
import { Grades } from "../grades";
import { fixed, overrides, type Plan } from "../plan";
import { numberOf } from "../records";

/** Inspect's own reading of a score, from `value_to_float` in scorer/_metric.py. */
const WORDS = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, true: 1, no: 0, false: 0 }));

function creditOf(value: Json | undefined): number | undefined {
  if (value === undefined || typeof value === "object") return undefined;
  return WORDS.get(String(value).trim().toLowerCase()) ?? numberOf(value);
}

/** Where a sample's scores are. One scorer may give several, and the oldest logs have a single `score`. */
function pathsOf(sample: JsonObject): string[] {
  const scorers = isObject(sample.scores) ? Object.keys(sample.scores).map((name) => `scores.${name}.value`) : [];
  return (isObject(sample.score) ? ["score.value"] : scorers).flatMap((path) => {
    const value = valueAt(sample, path);
    return isObject(value) ? Object.keys(value).map((key) => `${path}.${key}`) : [path];
  });
}

/** The scorers of a log, of which one grades its trials. */
export class Scores {
  private readonly scorers = new Map<string, Grades>();

  add(sample: JsonObject): void {
    for (const path of pathsOf(sample)) {
      const grades = this.scorers.get(path) ?? new Grades();
      grades.add(creditOf(valueAt(sample, path)));
      this.scorers.set(path, grades);
    }
  }

  /** The flag that chooses among the scorers, if one does. Its C, P and I are read here, not as a plain column's. */
  choice(options: ReadOptions): [field: string, path: string] | undefined {
    return Object.entries(options.map).find(
      ([field, path]) => /^(score|outcome)$/.test(field) && this.scorers.has(path),
    );
  }

  plan(chosen: string | undefined, task: string, options: ReadOptions): Pick<Plan, "sources" | "question"> {
    const paths = [...this.scorers.keys()];
    const path = chosen ?? paths.find((each) => this.scorers.get(each)?.count) ?? paths[0];
    const grades = this.scorers.get(path ?? "");
    if (path === undefined || !grades) return { sources: {} };
    const others = paths.filter((each) => each !== path).join(", ");
    const score = {
      from: path,
      note: printable(`The score is ${path}.${others && ` For another (${others}), add --map score=PATH.`}`),
      read(sample: JsonObject) {
        // A bare NaN, which marks a sample that was not scored, arrives as null.
        const value = valueAt(sample, path) ?? null;
        const credit = creditOf(value);
        if (credit !== undefined || value === null || value === "NaN") return credit;
        throw new RowProblem(`the score is ${quoted(value)}, but must be C, P, I, N, yes, no or a number`);
      },
    };
    const judged = /(^|\/)niah$/.test(task) && grades.whole && grades.lowest >= 1 && grades.highest <= 10;
    if (judged && !overrides(options, "score_max")) {
      return { sources: { score, score_min: fixed(1), score_max: fixed(10, "The niah task's judge scores 1 to 10.") } };
    }
    const settled = grades.withinOne || overrides(options, "score");
    return { sources: grades.sources(score, options), question: settled ? undefined : grades.question(options) };
  }
}
