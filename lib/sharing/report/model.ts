import type { Cell } from "@/lib/core/cell";
import type { Dimension } from "@/lib/core/condition";
import type { Doubts } from "@/lib/core/doubts";
import type { Namer } from "@/lib/core/labels";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import type { Summary } from "@/lib/findings/summary/types";
import type { ProbeControls } from "@/lib/findings/trust/controls";
import type { Concern, ItemModel, SeriesKey, StudyFinding } from "@/lib/findings/types";
import type { Heatmap } from "@/lib/heatmap/heatmap";
import type { BundledAnswers } from "./bundle-answer";
import type { Accuracy, AccuracyTable } from "./tables";

/** Plain text, which a renderer must escape, with a second line in a quieter voice. */
export interface Entry {
  text: string;
  detail?: string;
  stressed?: boolean;
}

/** What a report says, in order. Markdown and HTML write the same blocks, so they cannot disagree. */
export type Block =
  | { type: "heading"; level: 1 | 2 | 3; text: string }
  | { type: "lead" | "paragraph" | "note" | "warning" | "quote"; text: string }
  | { type: "list"; items: { subject: string; tag?: string; alarm?: boolean; text: string }[] }
  | { type: "table"; name: string; head: string[]; rows: Entry[][] }
  /** Detail that HTML keeps folded. */
  | { type: "appendix"; title: string; blocks: Block[] }
  /** The summary's chart and table, and the heatmap, which each format draws as it can. */
  | { type: "summary" | "heatmap" };

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ type: "heading", level, text });
export const paragraph = (text: string): Block => ({ type: "paragraph", text });

/** All that a report holds, whatever its format. */
export interface Report extends Pick<Heatmap, "grid"> {
  study: Study;
  namer: Namer;
  summary: Summary;
  /** The author's own words, or nothing. */
  conclusion: string;
  /** Only a bundle has them. */
  answers: BundledAnswers | null;
  /** In percent. */
  target: number;
  verdict: Verdict;
  margin: number;
  filters: Filters;
  /** The own factors that do not split its series. */
  pool: Dimension[];
  simulated: boolean;
  /** Of the trials with the needle present. */
  total: Accuracy;
  /** The same trials by series, length and position. */
  cells: Cell[];
  /** Most important first. */
  findings: StudyFinding[];
  itemModelOf: (at: SeriesKey) => ItemModel | null;
  controls: ProbeControls[];
  concerns: Concern[];
  doubts: Doubts[];
  /** What to know before reading the heatmap's and the tables' bounds. */
  notices: string[];
  tables: AccuracyTable[];
}
