import type { Cost } from "@/lib/core/cost";
import { groupBy } from "@/lib/core/group";
import type { Call, Transcript } from "../types";
import { compactionScore, FAILURE_KINDS, type FailureKind, type Settled, settledTools, trendScore } from "./failures";
import { habitsIn, habitsOf } from "./habits";
import { costOfCall, type Pricing, windowOf } from "./pricing";
import { compactionsSchema } from "./reply";

/** Context sizes are kept to the thousand tokens: bin 3 holds those above 2,000, up to 3,000. */
export const SIZE_BIN = 1000;
/** Tool calls are kept by coarser sizes, as no length is tested against them. */
export const TOOL_BIN = 10_000;

type Series =
  | "threads"
  | "habits"
  | `${"trend" | "compaction"} ${FailureKind}`
  | `tools ${"all" | "error" | "exit"}`
  | `${"calls" | "cost" | "fifthCalls" | "fifthCost" | "pricing"} ${string}`;

export type Bins = Record<string, number>;

/** All that the tab shows of some threads, as numbers that add up. A zero is left out. */
export type Sums = Record<string, Bins>;

export const binsOf = (sums: Sums, series: Series): Bins => sums[series] ?? {};
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The models that made a call, with "" for calls that name none. */
export function modelsIn(sums: Sums): string[] {
  return Object.keys(sums)
    .filter((series) => series.startsWith("calls "))
    .map((series) => series.slice("calls ".length))
    .sort();
}

function addBins(into: Sums, series: string, bins: Bins, sign = 1): void {
  const held = (into[series] ??= {});
  for (const bin in bins) {
    const value = (held[bin] ?? 0) + sign * (bins[bin] ?? 0);
    if (value === 0) Reflect.deleteProperty(held, bin);
    else held[bin] = value;
  }
  if (Object.keys(held).length === 0) Reflect.deleteProperty(into, series);
}

export function addSums(into: Sums, from: Sums, sign: 1 | -1 = 1): Sums {
  for (const [series, bins] of Object.entries(from)) addBins(into, series, bins, sign);
  return into;
}

function binned<T>(items: T[], binOf: (item: T) => number, amountOf: (item: T) => number = () => 1): Bins {
  const bins: Bins = {};
  for (const item of items) bins[binOf(item)] = (bins[binOf(item)] ?? 0) + amountOf(item);
  return bins;
}

export function sumsOf(transcript: Transcript, prices: Pricing): Sums {
  const sums: Sums = {};
  const add = (series: Series, bins: Bins) => addBins(sums, series, bins);
  const priced = transcript.calls.map((call): Call & { paid: Cost } => ({
    ...call,
    paid: costOfCall(transcript, call, prices),
  }));

  for (const [model, calls] of groupBy(priced, (call) => call.model ?? "")) {
    const sizeOf = ({ context }: Call) => Math.ceil(context / SIZE_BIN);
    const costOf = ({ paid }: { paid: Cost }) => paid.cost ?? 0;
    add(`calls ${model}`, binned(calls, sizeOf));
    add(`cost ${model}`, binned(calls, sizeOf, costOf));
    add(`pricing ${model}`, {
      estimated: calls.filter(({ paid }) => paid.estimated).length,
      unknown: calls.filter(({ paid }) => paid.cost === null).length,
    });
    const window = windowOf(transcript, model, prices);
    if (window === null) continue;
    if (transcript.window === null) add(`pricing ${model}`, { listedWindow: calls.length });
    const fifthOf = ({ context }: Call) => Math.min(5, Math.ceil((context * 5) / window));
    add(`fifthCalls ${model}`, binned(calls, fifthOf));
    add(`fifthCost ${model}`, binned(calls, fifthOf, costOf));
  }

  const tools = settledTools(transcript);
  const sized = tools.filter(({ context }) => context !== null);
  const toolBin = ({ context }: Settled) => Math.ceil((context ?? 0) / TOOL_BIN);
  add("tools all", binned(sized, toolBin));
  for (const kind of ["error", "exit"] as const) {
    const failed = sized.filter(({ outcome }) => outcome === kind);
    add(`tools ${kind}`, binned(failed, toolBin));
  }
  for (const kind of FAILURE_KINDS) {
    add(`trend ${kind}`, { ...trendScore(tools, kind) });
    add(`compaction ${kind}`, { ...compactionScore(tools, transcript.compactions, kind) });
  }

  const main = transcript.parent === null;
  add("threads", {
    main: Number(main),
    subagents: Number(!main),
    simulated: Number(transcript.simulated),
    unsized: Number(transcript.calls.length === 0 && transcript.messages > 1),
    toolsLeftOut: transcript.toolCalls.length - sized.length,
  });
  if (main) add("habits", { ...habitsOf(transcript, tools) });
  return sums;
}

/** What is stored beside a transcript, so that lists and figures need not read it. */
export function listedWith(transcript: Transcript, prices: Pricing) {
  const sums = sumsOf(transcript, prices);
  const models = modelsIn(sums);
  const some = (bin: string) => models.some((model) => binsOf(sums, `pricing ${model}`)[bin]);
  const cost = sum(models.flatMap((model) => Object.values(binsOf(sums, `cost ${model}`))));
  const habits = habitsIn(binsOf(sums, "habits"));
  return {
    models,
    cost: models.length === 0 || some("unknown") ? null : cost,
    estimated: some("estimated"),
    largeResults: habits.largeResent,
    retries: habits.retries,
    autoCompactions: habits.auto,
    compactionList: compactionsSchema.parse(transcript.compactions),
    sums,
  };
}
