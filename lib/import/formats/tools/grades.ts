import type { Json } from "@/lib/core/trial";
import type { ReadOptions } from "../types";
import { fixed, overrides, type Source, type Sources } from "./plan";

/** What a file's scores span, which decides whether they are outcomes or a graded scale. */
export class Grades {
  count = 0;
  lowest = Infinity;
  highest = -Infinity;
  whole = true;

  add(value: Json | undefined): void {
    if (typeof value !== "number") return;
    this.count++;
    this.lowest = Math.min(this.lowest, value);
    this.highest = Math.max(this.highest, value);
    this.whole &&= Number.isInteger(value);
  }

  get withinOne(): boolean {
    return this.lowest >= 0 && this.highest <= 1;
  }

  /** Scores of only 0 and 1 are outcomes, which no pass mark should move. */
  sources(score: Source, options: ReadOptions): Sources {
    if (overrides(options, "score_max") || !this.withinOne) return { score };
    return this.whole ? { outcome: score } : { score, score_max: fixed(1, "Scores run from 0 to 1.") };
  }

  /** The question to ask when the scores' scale is not known, unless a flag has answered it. */
  question(options: ReadOptions): string | undefined {
    if (overrides(options, "score_max") || overrides(options, "outcome") || "score" in options.set) return undefined;
    return (
      `The scores run from ${this.lowest} to ${this.highest}, which does not settle their scale. ` +
      "Give full marks with --set score_max=N, and --set score_min=N if the worst score is not 0."
    );
  }
}
