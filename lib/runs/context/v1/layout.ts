import type { Recipe } from "@/lib/runs/context/recipe";
import type { Segment } from "../types";
import type { Counted } from "./filler";
import type { Block } from "./turns";

/** Blocks that stay together, after `numerator / denominator` of the filler. */
interface Placed {
  blocks: Block[];
  numerator: number;
  denominator: number;
}

/** With no needle, what is left of A3's material (its decoy) sits in the middle. */
const HALVES = { front: 0, mid: 1, na: 1, end: 2 };

/** Each group in the middle of its own equal stretch of the filler. */
function evenly(groups: Block[][]): Placed[] {
  return groups.map((blocks, index) => ({ blocks, numerator: 2 * index + 1, denominator: 2 * groups.length }));
}

/** The load's places are strictly inside the filler, so nothing comes before a `front` needle or after an `end` one. */
export function layOut({ position, evidence }: Recipe, parts: Block[][], load: Block[], filler: Counted[]): Block[] {
  const needle =
    evidence === "spread" ? evenly(parts) : [{ blocks: parts.flat(), numerator: HALVES[position], denominator: 2 }];
  const places = [...evenly(load.map((block) => [block])), ...needle].sort(
    (a, b) => a.numerator * b.denominator - b.numerator * a.denominator,
  );
  const total = filler.reduce((sum, { tokens }) => sum + tokens, 0);

  const laid: Block[] = [];
  let [index, used] = [0, 0];
  function fillTo(numerator: number, denominator: number): void {
    let text = "";
    // An exchange goes before a place when its midpoint does.
    for (let turn = filler[index]; turn && (2 * used + turn.tokens) * denominator < 2 * total * numerator;) {
      text += turn.text;
      used += turn.tokens;
      turn = filler[++index];
    }
    if (text !== "") laid.push({ kind: "filler", label: "filler", text });
  }

  for (const { blocks, numerator, denominator } of places) {
    fillTo(numerator, denominator);
    laid.push(...blocks);
  }
  fillTo(1, 1);
  return laid;
}

export function segmentsOf(blocks: Block[]): Segment[] {
  let end = 0;
  return blocks.map(({ kind, label, text }) => {
    const start = end;
    end += text.length;
    return { kind, label, start, end };
  });
}
