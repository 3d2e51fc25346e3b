import type { Json } from "@/lib/core/trial";
import { leavesOf, MAX_LISTED_COLUMNS, plainName } from "../columns";
import type { Fields } from "../fields/fields";
import { booleanOf, isCallFailure, isNothing, mentionsError, outcomeOf } from "../fields/spellings";
import { given } from "../fields/values";
import type { JsonObject } from "../json/object";
import { type Note, offer, setting } from "../question";
import { numberOf, shown } from "./records";

// A call that failed, or was never made, is no wrong answer. A script of one's own often logs it as one.

/** What a column says of its row, by its `plainName`. */
const SIGNS = {
  skipped: /^((is|was)_)?skipped$|^skip(ped)?_reason$/,
  stop: /(^|_)(finish|stop)_reason$/,
  judgeFailed: /(^|_)(judge|grader|grading|judging|evaluator|scorer)_(error|exception|failed)(_(message|msg))?$/,
  judgeSaid: /(^|_)(judge|grader|evaluator)_(reason|reasoning|explanation|response|output|reply)$/,
  reply: /(^|_)(response|reply|completion|output|generation)(_(text|content))?$/,
};
type Sign = keyof typeof SIGNS;
const isSign = (name: string): name is Sign => name in SIGNS;

const CAUSES = {
  skipped: "were skipped, and are errors",
  filtered: "were stopped by a content filter, and are errors",
  message: "have an answer that reads like an error message, and are errors",
  noReply: "have a null reply, and are errors",
  judge: "have a judge that failed, and are unscored",
};
type Cause = keyof typeof CAUSES;

/** A column of flags or of messages says yes. */
const isRaised = (value: Json) =>
  !isNothing(value) && booleanOf(value) !== false && !/^(\[\]|\{\})$/.test(JSON.stringify(value));

function passes(fields: Fields): boolean {
  const outcome = outcomeOf(given(fields, "outcome"));
  if (outcome !== "unscored") return outcome === "pass";
  return (numberOf(fields.score) ?? -Infinity) >= (numberOf(fields.score_max) ?? 1);
}

/** Takes the rows in which the machinery failed out of the count, unless they passed. */
export class FailedCalls {
  private readonly signs = new Map<string, Sign | undefined>();
  private readonly counts = new Map<Cause, number>();

  /** `logsReplies`: other rows have a reply, so a null in its place means that none came. */
  constructor(private readonly logsReplies: boolean) {}

  settle(fields: Fields, record: JsonObject): void {
    if (isRaised(given(fields, "error")) || outcomeOf(given(fields, "outcome")) === "error" || passes(fields)) return;
    const found = this.causeOf(fields, record);
    if (!found) return;
    const [cause, error] = found;
    this.counts.set(cause, (this.counts.get(cause) ?? 0) + 1);
    Object.assign(fields, cause === "judge" ? { outcome: null, score: null } : { error });
  }

  notes(): Note[] {
    return [...this.counts].map(([cause, rows]) =>
      offer(`${rows} of the rows ${CAUSES[cause]}, not failures.`, setting("Keep the file's verdicts", { error: "" })),
    );
  }

  private signOf(path: string): Sign | undefined {
    if (this.signs.has(path)) return this.signs.get(path);
    const name = plainName(path);
    const sign = Object.keys(SIGNS)
      .filter(isSign)
      .find((each) => SIGNS[each].test(name));
    if (this.signs.size < MAX_LISTED_COLUMNS) this.signs.set(path, sign);
    return sign;
  }

  private causeOf(fields: Fields, record: JsonObject): [Cause, error?: string] | null {
    const leaves = leavesOf(record);
    const values = (sign: Sign) => leaves.flatMap(([path, value]) => (this.signOf(path) === sign ? [value] : []));
    const texts = (sign: Sign) => values(sign).filter((value) => typeof value === "string");
    const { answer, gold = null, outcome = null, score = null } = fields;

    const skips = values("skipped").filter(isRaised);
    const reasons = skips.filter((value) => booleanOf(value) === null).map(shown);
    if (skips.length > 0) return ["skipped", ["skipped", ...reasons].join(": ")];
    const filter = texts("stop").find((text) => /^(content_filter|safety|recitation)/i.test(text));
    if (filter !== undefined) return ["filtered", `the reply was stopped: ${filter}`];
    // Where the right answer is an error message, a wrong one is likely to be one too.
    if (typeof answer === "string" && isCallFailure(answer) && !mentionsError(gold)) return ["message", answer];

    if (isNothing(outcome) && isNothing(score)) return null;
    // Beside a raw reply, a null is only an answer that could not be found in it.
    if (answer === null && this.logsReplies && texts("reply").length === 0) return ["noReply", "the reply is null"];
    return values("judgeFailed").some(isRaised) || texts("judgeSaid").some(isCallFailure) ? ["judge"] : null;
  }
}
