import type { TrialDetail } from "@/lib/core/answer";
import { formatCount } from "@/lib/core/format";
import { element, escapeXml } from "@/lib/core/svg";
import { countCharacters, displayText } from "@/lib/core/text";
import { type Outcome, type Verdict, VERDICTS } from "@/lib/core/trial";
import { causeOf } from "@/lib/scoring/cause";
import { stretchesOf } from "@/lib/trials/trial";
import { verdictReasons } from "@/lib/trials/verdict-reasons";

/** What keeps a bundle small enough to mail. `megabytes` counts the answers as they are written. */
export const BUNDLE_LIMITS = { inCell: 50, inAll: 5000, megabytes: 8, characters: 2000 };

/** By `coordinatesKey` over the heatmap's rows and then its columns, each cell's in the order to read them. */
export type BundledAnswers = Map<string, { outcome: Outcome; html: string }[]>;

/** Like `escapeXml`, but it keeps line breaks and indentation. */
export const escapeLines = (text: string) => displayText(text).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const OUTCOME_NAMES: Record<Outcome, string> = { pass: "Pass", fail: "Fail", error: "Error", unscored: "Unscored" };
const MOST_BESIDE = 300;

/** The first `most` characters, none of them split. */
const startOf = (text: string, most: number) =>
  Array.from(text.slice(0, 2 * most))
    .slice(0, most)
    .join("");

function brief(text: string): string {
  const start = startOf(text, MOST_BESIDE);
  return escapeXml(start.length < text.length ? `${start}…` : text);
}

const aside = (html: string) => element("small", {}, html);

function body({ answer, error, truncated, decisions }: TrialDetail): string[] {
  const failed = error === null ? [] : [aside(`The call’s error: ${brief(error)}`)];
  if (answer === null || answer.trim() === "")
    return [aside(answer === null ? "The log holds no answer." : "The answer is empty."), ...failed];
  const kept = startOf(answer, BUNDLE_LIMITS.characters);
  const stretches = stretchesOf(kept, decisions.at(-1)?.spans ?? []).flatMap(({ text, supports }) =>
    supports && text ? element("mark", {}, escapeLines(text)) : escapeLines(text),
  );
  const cut = `This file keeps the first ${formatCount(BUNDLE_LIMITS.characters)} of its ${formatCount(countCharacters(answer))} characters.`;
  return [
    element("blockquote", { dir: "auto" }, ...stretches),
    kept.length < answer.length ? aside(cut) : "",
    truncated ? aside("The log kept only the start of this answer.") : "",
    ...failed,
  ];
}

/** One answer as text, with what was expected and why each verdict is what it is. */
export function answerHtml(trial: TrialDetail, verdict: Verdict): string {
  const { outcomes, expected, item, simulated } = trial;
  const reasons = verdictReasons(trial);
  const cause = causeOf(trial);
  const facts = [
    expected !== null && `expected ${brief(expected)}`,
    item !== null && `item ${brief(item)}`,
    simulated && "simulated",
  ];
  return element(
    "li",
    {},
    element("strong", { class: outcomes[verdict] }, OUTCOME_NAMES[outcomes[verdict]]),
    ...facts.filter((fact) => fact !== false).map((fact) => ` · ${fact}`),
    ...body(trial),
    cause ? element("p", {}, escapeXml(`${cause.claim} ${cause.proof}`)) : "",
    ...VERDICTS.map((name) => aside(`${OUTCOME_NAMES[outcomes[name]]} as ${name}: ${brief(reasons[name])}`)),
  );
}
