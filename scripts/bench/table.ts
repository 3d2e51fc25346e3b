export interface Row {
  what: string;
  figure: string;
  baseline?: string;
  ratio?: string;
  target?: string;
  /** Left out where there is no target, or the run cannot tell. */
  met?: boolean;
}

export const count = (value: number) => Math.round(value).toLocaleString("en-US");
export const ms = (value: number) => `${value < 100 ? value.toFixed(1) : count(value)} ms`;
export const megabytes = (value: number) => `${count(value)} MB`;

type Pair = [figure: number, baseline: number];

export function compared(what: string, [figure, baseline]: Pair, against: string, unit = ms): Row {
  const ratio = `${(figure / baseline).toFixed(2)}×`;
  return { what, figure: unit(figure), baseline: `${unit(baseline)}, ${against}`, ratio };
}

export function atMost(limit: number, what: string, pair: Pair, against: string, unit = ms): Row {
  return { ...compared(what, pair, against, unit), target: `at most ${limit}×`, met: pair[0] <= limit * pair[1] };
}

export function faster(what: string, pair: Pair, against: string): Row {
  const gain = pair[1] / pair[0];
  return gain < 1
    ? compared(what, pair, against)
    : { ...compared(what, pair, against), ratio: `${gain.toFixed(1)}× faster` };
}

export function none(what: string, found: number, among: string): Row {
  return { what, figure: `${count(found)} of ${among}`, target: "none", met: found === 0 };
}

const line = (cells: string[]) => `| ${cells.join(" | ")} |`;

export const HEADER = [
  line(["What", "Figure", "Baseline", "Ratio", "Target", "Result"]),
  line(Array.from({ length: 6 }, () => "---")),
].join("\n");

export function rowText({ what, figure, baseline = "", ratio = "", target = "", met }: Row): string {
  const result = met ? "met" : "**MISSED**";
  return line([what, figure, baseline, ratio, target, met === undefined ? "" : result]);
}
