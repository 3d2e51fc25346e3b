import { z } from "zod";
import { UserError } from "@/lib/core/errors";
import { seriesLabel } from "@/lib/core/labels";
import { seriesDimensions, seriesKey } from "@/lib/findings/series";
import type { ControlMode } from "@/lib/findings/trust/controls";
import { isBroken } from "@/lib/findings/trust/types";
import { FINDING_KINDS } from "@/lib/findings/types";
import type { Report } from "./model";
import { splitBy } from "./tables";

/** What `--fail-on` can name. */
export const GATES = [...FINDING_KINDS, "leak", "counterfactual"] as const;
export type Gate = (typeof GATES)[number];

const CONTROL_GATES: [Gate, ControlMode][] = [
  ["leak", "absent"],
  ["counterfactual", "counterfactual"],
];
const TREND_GATES: Gate[] = ["rot", "declines", "dip"];
const MOST_NAMED = 10;

const marks = z.array(z.object({ kind: z.enum(GATES), where: z.string() }));

/** A written report, with what it found what it had no means to find, and how many runs it pools. */
export const checkedSchema = z.object({ text: z.string(), found: marks, untested: marks, runs: z.int().optional() });
export type Checked = z.infer<typeof checkedSchema>;

export function parseGates(lists: string[]): Gate[] {
  const words = new Set(lists.flatMap((list) => list.split(",")).map((word) => word.trim()));
  return [...words].map((word) => {
    const gate = GATES.find((name) => name === word);
    if (!gate) throw new UserError("invalid", `--fail-on takes ${GATES.join(", ")}, not "${word}".`);
    return gate;
  });
}

export function marksOf({ findings, controls, cells }: Report): Omit<Checked, "text"> {
  const found: Checked["found"] = [];
  const untested: Checked["untested"] = [];
  for (const { at, finding, arms } of findings) {
    const where = seriesLabel(at);
    if (finding) found.push({ kind: finding, where });
    if (!finding || finding === "underpowered") untested.push(...TREND_GATES.map((kind) => ({ kind, where })));
    else if (!arms.some(({ arm }) => arm === "end")) untested.push({ kind: "rot", where });
  }
  // A series whose every call failed has no finding at all.
  const scored = new Set(findings.map(({ at }) => seriesKey(at)));
  for (const { at } of splitBy(cells, seriesDimensions(cells[0]?.at ?? {}))) {
    if (!scored.has(seriesKey(at))) untested.push(...TREND_GATES.map((kind) => ({ kind, where: seriesLabel(at) })));
  }
  for (const [kind, mode] of CONTROL_GATES) {
    for (const { at, [mode]: control } of controls) {
      if (control.status !== "holds") (isBroken(control) ? found : untested).push({ kind, where: seriesLabel(at) });
    }
  }
  return { found, untested };
}

/** The places of each kind that has any, in words. */
function placesOf(all: Checked["found"], gates: Gate[]): { kind: Gate; places: string }[] {
  return gates.flatMap((kind) => {
    const names = all.filter((mark) => mark.kind === kind).map(({ where }) => where);
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    return names.length > 0 ? [{ kind, places: names.slice(0, MOST_NAMED).join(", ") + more }] : [];
  });
}

/** Why a check fails, if it does, and where its silence is no pass. */
export function judge(
  { found, untested, runs = 1 }: Checked,
  gates: Gate[],
): { failure: string | null; cautions: string[] } {
  const hits = placesOf(found, gates).map(({ kind, places }) => `${kind} in ${places}`);
  const cautions = gates.flatMap((gate) => {
    const count = untested.filter(({ kind }) => kind === gate).length;
    if (count === 0) return [];
    if (!TREND_GATES.includes(gate))
      return [
        `Not excluded: ${gate}, where its control was not run or could not be judged (${count} by model and probe).`,
      ];
    const causes = gate === "rot" ? "too few trials, one length or no end arm" : "too few trials or one length";
    return [`Not excluded: ${gate}, in ${count} series with ${causes}.`];
  });
  if (gates.length > 0 && runs > 1) {
    cautions.push(
      `This pools ${runs} runs, so an old fault keeps it failing and a new one can hide. To gate on the latest, use \`rotmap check\`.`,
    );
  }
  return { failure: hits.length > 0 ? `Found ${hits.join("; ")}.` : null, cautions };
}
