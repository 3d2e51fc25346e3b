import type { Cell } from "@/lib/core/cell";
import type { Dimension } from "@/lib/core/condition";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import type { ProbeControls } from "@/lib/findings/trust/controls";
import type { Concern, ItemModel, SeriesKey, StudyFinding } from "@/lib/findings/types";
import type { Heatmap } from "@/lib/heatmap/heatmap";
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
  | { type: "paragraph" | "warning"; text: string }
  | { type: "list"; items: { subject: string; tag?: string; alarm?: boolean; text: string }[] }
  | { type: "table"; name: string; head: string[]; rows: Entry[][] }
  | { type: "figures" };

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ type: "heading", level, text });
export const paragraph = (text: string): Block => ({ type: "paragraph", text });

/** All that a report holds, whatever its format. */
export interface Report extends Pick<Heatmap, "grid" | "titles"> {
  study: Study;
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
  tables: AccuracyTable[];
}
