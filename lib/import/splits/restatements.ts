import { MISSING } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { plainName } from "../formats/columns";
import { isField } from "../formats/fields/fields";
import { booleanOf, isNothing, outcomeOf } from "../formats/fields/spellings";
import type { Observation } from "./sample";

// A column that restates the grade, or follows from the answer, divides outcomes perfectly and means nothing. So can a
// true condition, and no test tells the two apart. What does is the column's name, and how its values are laid out: a
// condition is dealt out evenly before any answer is given, while a grade falls as the answers do.

const words = (list: string) => new RegExp(`(^|_)(${list.trim().split(/\s+/).join("|")})(_|\\d|$)`);

const GRADES = words(`
  scores? scored scorers? scoring correct\\w* incorrect wrong pass passed passes fail\\w* success\\w* succeeded grades? graded
  grader grading verdicts? judge\\w* judgments? outcomes? results? match\\w* em f1 acc accura\\w+ recall precision rouge\\w*
  bleu rewards? eval evaluat\\w+ metrics? found hits? ok ratings? labels? similarity quality valid\\w* solved`);

const FROM_THE_ANSWER = words(`
  answer\\w* responses? resps? outputs? completions? reply replies preds? predict\\w+ generat\\w+ extracted parsed guess\\w*
  choices? reasons? reasoning rationale explanation finish\\w* stop\\w* refus\\w+ abst[ae]\\w+ hallucinat\\w+ truncated empty
  errors? err exceptions? status timeout retries attempts confidence logprobs? probs? perplexity entropy repetition
  latency duration elapsed seconds ms cost usage tokens? chars? words? len cached?`);

/** These vary within a cell by design, and have their own checks. */
const BOOKKEEPING = words(`
  id idx index uuid hash item seed rep repeat epoch gold expected targets? question run date time timestamp ts commit`);

/** The last word of a name that is a setting, whatever comes before it: `judge_model`, `answer_format`. */
const SETTING =
  /(^|_)(model|provider|backend|engine|prompt|template|style|format|version|effort|budget|limit|temperature|temp|top_[pk]|strategy|method|quantization|dtype|language|enabled|set|split|task|dataset)$|(^|_)(max|use|enable|with)_/;

/** What a column's name says it holds. A dotted path is read whole, as `judge.label` and `output.kind` are. */
export function kindOfName(path: string): "grade" | "other" | "setting" | "unknown" {
  const name = plainName(path);
  const last = plainName(path.split(".").at(-1) ?? "");
  if (SETTING.test(last) && !/(^|_)(usage|tokens?|details)_/.test(name.slice(0, -last.length)))
    return isField(name) ? "other" : "setting";
  if (GRADES.test(name)) return "grade";
  return isField(name) || FROM_THE_ANSWER.test(name) || BOOKKEEPING.test(last) ? "other" : "unknown";
}

/** The most that the commonest value of a planned condition outnumbers the rarest, as a run may be cut short. */
const EVEN = 1.15;
/** Chance gives a chi-square about equal to its degrees of freedom. */
const OVERDISPERSED = 2.5;
const NEARLY_ALL = 0.95;
/** This share of rows must repeat an answer before a column can be seen to follow from it. */
const REPEATED = 0.2;

/** A trial's value in the column. */
export type Valued = Observation & { value: string };

const countsOf = (rows: Valued[]) =>
  new Map([...groupBy(rows, ({ value }) => value)].map(([value, own]) => [value, own.length]));

/** Whether the values' shares differ from cell to cell beyond chance. */
function isUneven(cells: Valued[][], totals: Map<string, number>, rows: number): boolean {
  let chiSquare = 0;
  for (const cell of cells) {
    const counts = countsOf(cell);
    for (const [value, total] of totals) {
      const expected = (cell.length * total) / rows;
      chiSquare += ((counts.get(value) ?? 0) - expected) ** 2 / expected;
    }
  }
  return cells.length > 1 && chiSquare > OVERDISPERSED * (cells.length - 1) * (totals.size - 1);
}

function followsReply(rows: Valued[]): boolean {
  const replies = [...groupBy(rows, ({ reply, outcome }) => reply + outcome).values()];
  return replies.length <= (1 - REPEATED) * rows.length && replies.every((own) => countsOf(own).size === 1);
}

/** Whether a column, given by the trials of each cell, only restates their grades or follows from their answers. */
export function isRestatement(path: string, cells: Valued[][], hidesGrade: boolean): boolean {
  if (kindOfName(path) === "setting") return false;
  const rows = cells.flat();
  const totals = countsOf(rows);
  const scored = rows.filter(({ outcome }) => outcome === "pass" || outcome === "fail");
  const purities = [...groupBy(scored, ({ value }) => value).values()].map((own) => {
    const share = own.filter(({ outcome }) => outcome === "pass").length / own.length;
    return Math.max(share, 1 - share);
  });
  const decides = purities.some((purity) => purity >= NEARLY_ALL);
  const mirrors = purities.every((purity) => purity >= NEARLY_ALL);
  const values = [...totals.keys()];
  const isWord = (value: string) => value !== MISSING && booleanOf(value) === null && Number.isNaN(Number(value));
  const bare = values.includes(MISSING) || !values.some(isWord);
  if (
    values.some((value) => isWord(value) && value.length > 1 && !isNothing(value) && outcomeOf(value) !== null) &&
    decides
  )
    return true;
  if (mirrors && hidesGrade) return true;
  const uneven = isUneven(cells, totals, rows.length);
  if (!uneven && Math.max(...totals.values()) <= EVEN * Math.min(...totals.values())) return false;
  return (bare || uneven) && (decides || followsReply(rows));
}
