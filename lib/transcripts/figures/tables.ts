import { formatCount, formatDollars } from "@/lib/core/format";
import { FAILURE_KINDS, type Test } from "./failures";
import { TRANSCRIPT_SORTS, type TranscriptSort } from "./params";
import type { TranscriptFigures, TranscriptLine } from "./reply";
import {
  bandText,
  FAILURE_NAMES,
  fifthText,
  FINDING_NAMES,
  oddsText,
  pText,
  rateText,
  share,
  spendText,
} from "./words";

// The figures as rows of text, headings first, for the tab and the command alike.

export function workTables({ work }: TranscriptFigures): string[][][] {
  function tableOf(heading: string, rows: { name: string; calls: number; cost: number }[]) {
    const calls = rows.reduce((total, row) => total + row.calls, 0);
    const cost = rows.reduce((total, row) => total + row.cost, 0);
    function spend(row: { calls: number; cost: number }): string[] {
      if (cost === 0) return [];
      if (row.cost === 0 && row.calls > 0 && work.unpricedCalls > 0) return ["–", "–"];
      return [formatDollars(row.cost, row.cost > 0 && work.estimatedCalls > 0), share(row.cost, cost)];
    }
    const lines = rows.map((row) => [row.name, formatCount(row.calls), share(row.calls, calls), ...spend(row)]);
    return calls > 0
      ? [
          [
            [
              heading,
              "Calls",
              "Of calls",
              ...(cost > 0 ? [work.unpricedCalls > 0 ? "Known spend" : "Spend", "Of spend"] : []),
            ],
            ...lines,
          ],
        ]
      : [];
  }
  const bands = work.bands.map((band) => ({ ...band, name: bandText(band) }));
  const fifths = work.fifths.map((fifth) => ({ ...fifth, name: fifthText(fifth.fifth) }));
  return [...tableOf("Context", bands), ...tableOf("Window used", fifths)];
}

export function failureTables({ failures }: TranscriptFigures): string[][][] {
  if (failures.n === 0) return [];
  const judged = (test: Test) => [test.oddsRatio ? FINDING_NAMES[test.finding] : "", oddsText(test), pText(test)];
  const byLength = [
    ["As the context doubles", "Failures", "Odds [95% bounds]", "p"],
    ...FAILURE_KINDS.map((kind) => [FAILURE_NAMES[kind], ...judged(failures.byLength[kind])]),
  ];
  const around = [
    ["After a compaction", "Failures", "Odds [95% bounds]", "p", "Raw rate before", "Raw rate after"],
    ...FAILURE_KINDS.map((kind) => {
      const test = failures.afterCompaction[kind];
      return [FAILURE_NAMES[kind], ...judged(test), rateText(test.before), rateText(test.after)];
    }),
  ];
  const raw = [
    ["Context", "Raw rate of failure", FAILURE_NAMES.exit, FAILURE_NAMES.error],
    ...failures.bands
      .filter(({ n }) => n > 0)
      .map((band) => [bandText(band), rateText(band), formatCount(band.exits), formatCount(band.failed - band.exits)]),
  ];
  return failures.compactions > 0 ? [byLength, around, raw] : [byLength, raw];
}

const size = (tokens: number | null) => (tokens === null ? "" : formatCount(Math.round(tokens)));

/** The columns that a list can be sorted by. It always shows the first six. */
export const COLUMNS: Record<TranscriptSort, { heading: string; text: (line: TranscriptLine) => string }> = {
  started: { heading: "Started (UTC)", text: ({ startedAt }) => startedAt?.slice(0, 16).replace("T", " ") ?? "" },
  messages: { heading: "Messages", text: ({ messages }) => size(messages) },
  compactions: { heading: "Compactions", text: ({ compactions }) => size(compactions.length) },
  meanBefore: { heading: "Mean before compaction", text: ({ meanBefore }) => size(meanBefore) },
  peak: { heading: "Peak", text: ({ peak }) => size(peak) },
  cost: { heading: "Cost", text: spendText },
  first: { heading: "First call", text: ({ first }) => size(first) },
  largeResults: { heading: "Large results, tokens resent", text: ({ largeResults }) => size(largeResults) },
  retries: { heading: "Failures in runs", text: ({ retries }) => size(retries) },
  autoCompactions: { heading: "Automatic compactions", text: ({ autoCompactions }) => size(autoCompactions) },
};

export const columnsFor = (sort: TranscriptSort) => [...new Set([...TRANSCRIPT_SORTS.slice(0, 6), sort])];
