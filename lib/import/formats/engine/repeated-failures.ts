import type { Trial } from "@/lib/core/trial";
import type { Fields } from "../fields/fields";
import { listIn, oneLine } from "../fields/spellings";
import { errorAnswers } from "../fields/trial";
import { quoted } from "../problem";
import { type Note, offer, setting } from "../question";

/** A model that is merely wrong is wrong in different words on this many questions. */
const MANY_QUESTIONS = 5;
const MAX_TEXT_CHARS = 300;
const KEPT_TEXTS = 5000;

interface Seen {
  rows: number;
  questions: Set<string>;
  /** It passed somewhere, so it is an answer. */
  passed: boolean;
}

/** Where no verdict is logged, an answer that lacks the expected one will fail. */
function fails({ outcome, score, scorer, gold }: Trial, text: string): boolean {
  if (outcome !== "unscored") return outcome === "fail";
  if (score) return score.value < score.max;
  const holds = (part: unknown) => typeof part !== "string" || text.toLowerCase().includes(part.toLowerCase());
  return scorer !== null && ![gold].flat().some(holds);
}

/** Finds one and the same text failing across many questions, as an error message in place of a reply does. */
export class RepeatedFailures {
  private readonly texts = new Map<string, Seen>();
  private rows = 0;
  private known: string[] = [];

  add(trial: Trial, fields: Fields): void {
    const { answer, outcome, condition, question, gold, item } = trial;
    if (this.rows++ === 0) this.known = errorAnswers(fields);
    if (answer === null || answer.length > MAX_TEXT_CHARS || outcome === "error" || condition.mode !== "present")
      return;
    const text = oneLine(answer);
    if (!/\p{L}{2}/u.test(text)) return;
    const seen = this.texts.get(text) ?? this.remember(text);
    if (!fails(trial, text)) seen.passed = true;
    seen.rows++;
    if (seen.questions.size >= MANY_QUESTIONS) return;
    const asked = [question?.slice(-MAX_TEXT_CHARS) ?? null, gold, item];
    seen.questions.add(
      JSON.stringify(asked.every((part) => part === null) ? this.rows : asked).slice(0, 2 * MAX_TEXT_CHARS),
    );
  }

  notes(): Note[] {
    const suspects = [...this.texts].filter(([, { questions, passed }]) => questions.size >= MANY_QUESTIONS && !passed);
    const [commonest] = suspects.sort(([, a], [, b]) => b.rows - a.rows);
    if (!commonest) return [];
    const [text, { rows }] = commonest;
    const plain = this.known.length === 0 && listIn(text) === text;
    return [
      offer(
        `The same answer fails in ${rows} rows, on many different questions: ${quoted(text)}. It may be an error and not a reply.`,
        setting("Count it as an error", { error_answer: plain ? text : JSON.stringify([...this.known, text]) }),
      ),
    ];
  }

  /** When there is no more room, the half that was seen least is forgotten. */
  private remember(text: string): Seen {
    if (this.texts.size >= KEPT_TEXTS) {
      const rarest = [...this.texts].sort(([, a], [, b]) => a.rows - b.rows).slice(0, KEPT_TEXTS / 2);
      for (const [each] of rarest) this.texts.delete(each);
    }
    const seen = { rows: 0, questions: new Set<string>(), passed: false };
    this.texts.set(text, seen);
    return seen;
  }
}
