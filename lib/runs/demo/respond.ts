import type { Reading } from "../context/read";
import type { SimulatedModel } from "./models/behaviour";
import type { Random } from "./random";
import { WORDINGS } from "./wording";

/** The share of a context, at either edge, that counts as its front or its end. */
const EDGE = 0.25;

function positionAt(depth: number): string {
  if (depth < EDGE) return "front";
  return depth > 1 - EDGE ? "end" : "mid";
}

/** A simulated model's answer to a context of `length` tokens. It knows only what was read from the text. */
export function respond(model: SimulatedModel, reading: Reading, length: number, random: Random): string {
  const { probe } = reading;
  const isRule = probe === "C" || probe === "C2";
  const positions = isRule ? ["na"] : reading.evidence.map(positionAt);
  // Evidence in several parts is as weak as the worst placed one.
  const risk = Math.max(0, ...positions.map((position) => model.failureChance({ probe, length, position })));
  // As in the demo study, the counterfactual control bears no planted effect.
  const corrected = reading.wrong.some(({ kind }) => kind === "stale");
  const passes = reading.answer !== null && (corrected || !random.chance(risk));
  const answer = WORDINGS[probe](reading, passes, random);
  const curls = isRule && random.chance(model.curlyChance?.({ probe, length, position: "na" }) ?? 0);
  return curls ? answer.replaceAll("'", "’") : answer;
}
