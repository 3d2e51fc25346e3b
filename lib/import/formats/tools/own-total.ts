import { formatCount, percent, plural } from "@/lib/core/format";
import type { Trial } from "@/lib/core/trial";
import type { Watcher } from "../engine/open-file";
import type { JsonObject } from "../json/object";
import { printable } from "../problem";

const MOST_CAUSES = 3;
const CAUSE_CHARS = 100;

class Mean {
  count = 0;
  private sum = 0;
  private withinOne = true;

  add(value: number | undefined): void {
    if (value === undefined) return;
    this.count++;
    this.sum += value;
    this.withinOne &&= value >= 0 && value <= 1;
  }

  text(): string {
    if (this.count === 0) return "no graded trial";
    const mean = this.sum / this.count;
    return `${this.withinOne ? `${percent(mean)}%` : mean.toFixed(2)} over ${plural(this.count, "trial")}`;
  }
}

function creditOf({ outcome, score }: Trial): number | undefined {
  return outcome === "pass" || outcome === "fail" ? Number(outcome === "pass") : score?.value;
}

/** Says by how much an import departs from the total that the tool itself gives for the same file. */
export class OwnTotal implements Watcher {
  private readonly theirs = new Mean();
  private readonly ours = new Mean();
  private readonly causes = new Map<string, number>();

  /** `ownCredit` is what a row adds to the tool's mean, and undefined where the tool leaves it out too. */
  constructor(
    private readonly tool: string,
    private readonly ownCredit: (record: JsonObject) => number | undefined,
  ) {}

  add(trial: Trial, record: JsonObject): void {
    const own = this.ownCredit(record);
    const credit = creditOf(trial);
    this.theirs.add(own);
    this.ours.add(credit);
    if (own === credit) return;
    const error = `left out as errors${trial.error === null ? "" : ` (${printable(trial.error.slice(0, CAUSE_CHARS))})`}`;
    const cause =
      trial.outcome === "error"
        ? error
        : credit === undefined
          ? "left unscored, as no judge or assertion gave a grade"
          : "graded otherwise";
    const listed = trial.error === null || this.causes.has(cause) || this.causes.size < MOST_CAUSES;
    const key = listed ? cause : "left out as other errors";
    this.causes.set(key, (this.causes.get(key) ?? 0) + 1);
  }

  notes(): string[] {
    if (this.causes.size === 0) return [];
    const causes = [...this.causes].map(([cause, rows]) => `${formatCount(rows)} ${cause}`).join("; ");
    return [`${this.tool}'s own grades give ${this.theirs.text()}, and this import ${this.ours.text()}: ${causes}.`];
  }
}
