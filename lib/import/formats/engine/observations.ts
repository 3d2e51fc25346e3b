import { numberIn } from "@/lib/core/condition";
import type { Trial } from "@/lib/core/trial";
import type { Fields } from "../fields/fields";
import { FAILED_CALL } from "../fields/spellings";
import { given } from "../fields/values";
import { ANOTHER_SCALE, type Note, offer, setting, typing } from "../question";
import { NearSpellings } from "./near-spellings";
import { RepeatedFailures } from "./repeated-failures";

/** Watches a file's trials go by for what is valid row by row, but was assumed or looks wrong as a whole. */
export class Observations {
  private trials = 0;
  private ungraded = 0;
  private emptyFailures = 0;
  private errorLike = 0;
  private readonly repeated = new RepeatedFailures();
  private readonly spellings = new NearSpellings();
  private assumedScale = false;
  private deepest = 0;

  constructor(private readonly chosenProbes: string[] = []) {}

  add(trial: Trial, fields: Fields): void {
    this.trials++;
    // A simulated model has no server whose errors could pass for replies.
    if (!trial.simulated) this.repeated.add(trial, fields);
    this.spellings.add(trial.condition);
    const hasScorer = trial.scorer !== null || this.chosenProbes.includes(trial.condition.probe);
    const scorable = hasScorer && trial.answer !== null;
    if (trial.outcome === "unscored" && trial.score === null && !scorable) this.ungraded++;
    if (trial.score !== null && given(fields, "score_max") === null) this.assumedScale = true;
    const failed =
      trial.outcome === "unscored" ? trial.score && trial.score.value < trial.score.max : trial.outcome === "fail";
    const failsIfEmpty = failed || (trial.outcome === "unscored" && scorable);
    if (failsIfEmpty && trial.answer?.trim() === "") this.emptyFailures++;
    if (failed && FAILED_CALL.test(trial.answer ?? "")) this.errorLike++;
    if (given(fields, "position_unit") === null) {
      this.deepest = Math.max(this.deepest, numberIn(trial.condition.position) ?? 0);
    }
  }

  notes(): Note[] {
    const notes: Note[] = [];
    if (this.ungraded > 0) {
      notes.push(
        offer(
          `No outcome, score or scorer grades ${this.ungraded} of ${this.trials} rows, so they are unscored.`,
          typing("A column holds the verdict", "outcome", "column"),
          typing("Grade them with a scorer", "scorer", "name"),
        ),
      );
    }
    if (this.emptyFailures > 0) {
      notes.push(
        offer(
          `${this.emptyFailures} of ${this.trials} rows have an empty answer and count as failures. They may be failed calls.`,
          { label: "Count empty answers as errors", options: { emptyAsError: true }, blanks: [] },
        ),
      );
    }
    if (this.errorLike > 0) {
      notes.push(
        offer(
          `${this.errorLike} of ${this.trials} rows count as failures, but their answers begin like an error message.`,
          typing("A column marks failed calls", "error", "column"),
        ),
      );
    }
    if (this.assumedScale) notes.push(offer("Full marks were taken to be a score of 1.", ANOTHER_SCALE));
    if (this.deepest > 0 && this.deepest <= 1) {
      notes.push(
        offer(
          "Every depth is at most 1. Depths are read as percents, so 0.5 is near the front, not in the middle.",
          setting("They run from 0 to 1", { position_unit: "fraction" }),
        ),
      );
    }
    return [...notes, ...this.repeated.notes(), ...this.spellings.notes()];
  }
}
