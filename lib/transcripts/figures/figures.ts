import { DOLLAR } from "@/lib/core/cost";
import { sameModel } from "@/lib/core/price-list";
import { clopperPearson } from "@/lib/core/stats/clopper-pearson";
import { roundStep } from "../sawtooth";
import { type FailureKind, testOf } from "./failures";
import { habitsIn } from "./habits";
import type { TranscriptView } from "./params";
import type { Rate, TranscriptFigures } from "./reply";
import { type Bins, binsOf, modelsIn, SIZE_BIN, sum, type Sums, TOOL_BIN } from "./sums";

/** What a study found of the models that it measured in tokens. */
export interface SafeLengths {
  study: string;
  /** In percent. */
  target: number;
  /** `length` is null where no tested length is shown to be safe. */
  models: { model: string; length: number | null; longestTested: boolean }[];
}

/** Where a study has several rows for a model, such as variants, the shortest length holds. */
export function safeLengthOf(safe: SafeLengths | null, model: string): SafeLengths["models"][number] | undefined {
  const rows = safe?.models.filter((row) => sameModel(row.model, model)) ?? [];
  return rows.sort((a, b) => (a.length ?? 0) - (b.length ?? 0) || +a.longestTested - +b.longestTested)[0];
}

const MOST_BANDS = 12;

function within(bins: Bins, bin: number, above: number, upTo: number): number {
  return sum(Object.entries(bins).map(([at, amount]) => (+at * bin > above && +at * bin <= upTo ? amount : 0)));
}

/** Equal bands of context size, from 0 up to the largest call. */
function bandsOf(sums: Sums, models: string[]) {
  const bins = models.flatMap((model) => Object.keys(binsOf(sums, `calls ${model}`)));
  const peak = bins.reduce((most, bin) => Math.max(most, +bin), 0) * SIZE_BIN;
  const width = Math.max(TOOL_BIN, roundStep(peak, MOST_BANDS));
  return Array.from({ length: Math.ceil(peak / width) }, (_, band) => ({
    above: band * width,
    upTo: (band + 1) * width,
  }));
}

/** The calls above one size and up to another, and what is known of their cost, in dollars. */
function workIn(sums: Sums, models: string[], above = 0, upTo = Infinity) {
  const over = (series: "calls" | "cost") =>
    sum(models.map((model) => within(binsOf(sums, `${series} ${model}`), SIZE_BIN, above, upTo)));
  return { calls: over("calls"), cost: over("cost") / DOLLAR };
}

function workOf(sums: Sums, models: string[]): TranscriptFigures["work"] {
  const over = (series: "fifthCalls" | "fifthCost" | "pricing", bin: string | number) =>
    sum(models.map((model) => binsOf(sums, `${series} ${model}`)[bin] ?? 0));
  const all = workIn(sums, models);
  const fifths = [1, 2, 3, 4, 5].map((fifth) => ({
    fifth,
    calls: over("fifthCalls", fifth),
    cost: over("fifthCost", fifth) / DOLLAR,
  }));
  const sizes = models.flatMap((model) => Object.entries(binsOf(sums, `calls ${model}`))).sort(([a], [b]) => +a - +b);
  let passed = 0;
  const [middle] = sizes.find(([, calls]) => (passed += calls) * 2 >= all.calls) ?? [];
  return {
    ...all,
    median: middle === undefined ? null : +middle * SIZE_BIN,
    estimatedCalls: over("pricing", "estimated"),
    unpricedCalls: over("pricing", "unknown"),
    bands: bandsOf(sums, models).map((band) => ({ ...band, ...workIn(sums, models, band.above, band.upTo) })),
    fifths,
    callsWithListedWindow: over("pricing", "listedWindow"),
    callsWithoutWindow: all.calls - sum(fifths.map(({ calls }) => calls)),
  };
}

function beyondOf(
  sums: Sums,
  models: string[],
  typed: number | null,
  safe: SafeLengths | null,
): TranscriptFigures["beyond"] {
  if (typed === null && safe === null) return null;
  const found = models.map((model) => ({
    model,
    row: typed === null ? safeLengthOf(safe, model) : { length: typed, longestTested: false },
  }));
  const each = found.flatMap(({ model, row }) => {
    if (!row?.length) return [];
    const countedFrom = Math.round(row.length / SIZE_BIN) * SIZE_BIN;
    const { length, longestTested } = row;
    return { model, length, countedFrom, longestTested, ...workIn(sums, [model], countedFrom) };
  });
  const judged = each.map(({ model }) => model);
  return {
    study: typed === null ? (safe?.study ?? null) : null,
    target: typed === null ? (safe?.target ?? null) : null,
    calls: sum(each.map(({ calls }) => calls)),
    cost: sum(each.map(({ cost }) => cost)),
    of: workIn(sums, judged),
    models: each,
    neverSafe: found.filter(({ row }) => row && !row.length).map(({ model }) => model),
    unmeasured: found.filter(({ row }) => !row).map(({ model }) => model),
  };
}

function rateOf(failed = 0, n = 0): Rate {
  return { failed, n, bounds: n > 0 ? clopperPearson(failed, n) : null };
}

function failuresOf(sums: Sums): TranscriptFigures["failures"] {
  const tools = (kind: "all" | "error" | "exit", above = 0, upTo = Infinity) =>
    within(binsOf(sums, `tools ${kind}`), TOOL_BIN, above, upTo);
  const rates = (above?: number, upTo?: number) => ({
    ...rateOf(tools("error", above, upTo) + tools("exit", above, upTo), tools("all", above, upTo)),
    exits: tools("exit", above, upTo),
  });
  function around(kind: FailureKind) {
    const bins = binsOf(sums, `compaction ${kind}`);
    return {
      ...testOf(bins),
      before: rateOf(bins.failedBefore, bins.before),
      after: rateOf(bins.failedAfter, bins.after),
    };
  }
  const byLength = (kind: FailureKind) => testOf(binsOf(sums, `trend ${kind}`));
  return {
    ...rates(),
    leftOut: binsOf(sums, "threads").toolsLeftOut ?? 0,
    bands: bandsOf(sums, modelsIn(sums)).map((band) => ({ ...band, ...rates(band.above, band.upTo) })),
    byLength: { any: byLength("any"), exit: byLength("exit"), error: byLength("error") },
    compactions: binsOf(sums, "compaction any").compactions ?? 0,
    afterCompaction: { any: around("any"), exit: around("exit"), error: around("error") },
  };
}

/** Under a model's filter, `work` and `beyond` count that model's calls alone. */
export function figuresOf(
  sums: Sums,
  view: Pick<TranscriptView, "model" | "beyond">,
  safe: SafeLengths | null,
): TranscriptFigures {
  const models = modelsIn(sums).filter((model) => view.model === null || model === view.model);
  const { main = 0, subagents = 0, simulated = 0, unsized = 0 } = binsOf(sums, "threads");
  return {
    threads: { main, subagents, simulated, unsized },
    work: workOf(sums, models),
    beyond: beyondOf(sums, models, view.beyond, safe),
    failures: failuresOf(sums),
    habits: habitsIn(binsOf(sums, "habits")),
  };
}
