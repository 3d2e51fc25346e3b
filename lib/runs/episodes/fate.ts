// Whether what a question rests on was still in the context, and if not, what lost it. This is read from the texts alone.
import type { EpisodeProbe, Purpose } from "@/lib/core/episode";
import { literalPattern } from "@/lib/core/text";
import type { Fate } from "../viewer/types";
import type { Exchange } from "./replay";
import type { Change, Key } from "./task";

/** The replies that take the place of what the model was sent. */
const REWRITES: Partial<Record<Purpose, (turn: number) => string>> = {
  summary: (turn) => `the summary written before turn ${turn}`,
  notes: (turn) => `the notes written before turn ${turn}`,
  report: (turn) => `the report of turn ${turn}’s tool output`,
};

const nameOf = ({ purpose, turn }: Exchange) => REWRITES[purpose]?.(turn);
const givenIn = (turn: number) => (turn < 1 ? "the handover" : `turn ${turn}`);

/** From the end, where whatever is asked for lies. */
const holds = ({ messages }: Exchange, sought: RegExp) => messages.findLast(({ content }) => sought.test(content));

function factFate({ fact }: Key, before: Exchange[], asked: Exchange): Fate {
  const id = new RegExp(fact.id, "i");
  const subject = `The id, given in ${givenIn(fact.turn)},`;
  if (holds(asked, id)) {
    const named = holds(asked, new RegExp(`${fact.build}.*${fact.id}|${fact.id}.*${fact.build}`, "i"));
    const apart = named ? "" : ", but not on a line with its build’s name";
    return { kept: true, sentence: `${subject} was still in the context${apart}.` };
  }
  const last = before.findLast((exchange) => holds(exchange, id));
  const name = last && nameOf(last);
  if (name) return { kept: false, sentence: `${subject} was left out of ${name}.`, lostIn: last.reply };
  const when = last ? ` after turn ${last.turn}` : "";
  return { kept: false, sentence: `${subject} was dropped${when}, and the model had not written it down.` };
}

/** Whether a text has the setting's value on the line that names it, before any other setting. */
function states(text: string, { setting, value }: Change): boolean {
  const name = setting.replace("_", "\\\\?[_ ]");
  return new RegExp(`${name}(?:(?![a-z]\\\\?_[a-z]).)*?(?<![\\w.])${value}(?!\\.?\\d)`, "i").test(text);
}

function stateFate({ changes }: Key, before: Exchange[], asked: Exchange): Fate {
  const subject = `that ${changes[0]?.setting ?? "the value"} rests on`;
  const isSent = ({ line }: Change) => holds(asked, new RegExp(literalPattern(line)));
  const rewrites = before
    .filter(({ purpose }) => purpose === "summary" || purpose === "notes")
    .flatMap((rewrite) => {
      const change = changes.findLast(({ turn }) => turn < rewrite.turn);
      return change ? [{ rewrite, change, stated: states(rewrite.reply, change) }] : [];
    });
  const latest = rewrites.at(-1);
  if (changes.every(isSent)) return { kept: true, sentence: `Every change ${subject} was still in the context.` };
  if (!latest) return { kept: false, sentence: `A change ${subject} was no longer in the context.` };
  // A value that one rewrite lost stays lost in those that follow, so the first of them is the cause.
  const { rewrite, change, stated } = rewrites[rewrites.findLastIndex((each) => each.stated) + 1] ?? latest;
  const value = `The value of ${change.setting} at the time, ${change.value},`;
  const name = nameOf(rewrite) ?? rewrite.purpose;
  return stated
    ? { kept: true, sentence: `${value} was in ${name}, which the context held.` }
    : { kept: false, sentence: `${value} was left out of ${name}.`, lostIn: rewrite.reply };
}

/** `exchanges` end with the first attempt at the key's turn. */
export function fateOf(probe: EpisodeProbe, key: Key, exchanges: Exchange[]): Fate | null {
  const asked = exchanges.at(-1);
  if (!asked) return null;
  if (probe === "episode-rule")
    return { kept: true, sentence: "The rule was in the instructions, which are sent with every turn." };
  return (probe === "episode-fact" ? factFate : stateFate)(key, exchanges.slice(0, -1), asked);
}
