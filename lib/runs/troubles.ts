// What a sitting tells its user about the trials that went wrong.
import { driftWarnings } from "./drift";
import type { RunRecord } from "./record";
import type { RunState } from "./run-state";

/** The errors of one model that are of one kind. */
export interface ErrorGroup {
  model: string;
  /** A failure's kind, or `cut` for a reply that was cut before it was known to be an answer. */
  kind: string;
  trials: number;
  /** What the first of them says. */
  message: string;
}

/** Each warning is under a key that stays the same from trial to trial. */
function warningsOf(record: RunRecord): Map<string, string> {
  const { model, error } = record;
  const warnings = new Map<string, string>();
  if (record.failure === "shortened" && error !== null)
    warnings.set(`${model}\nshortened`, `Some answers of ${model} are stored as errors, because ${error}.`);
  if ("uncounted" in record ? record.uncounted : record.answer !== null && record.input_tokens === null)
    warnings.set(
      `${model}\nuncounted`,
      `The server of ${model} reports no token counts, so a prompt that it shortens cannot be noticed.`,
    );
  if (record.truncated && record.outcome === "unscored" && record.scorer !== null)
    warnings.set(
      `${model}\ncut`,
      `Some answers of ${model} were cut before they could be scored. A cut answer can pass but seldom fail, ` +
        "so its accuracy may be too high. Raise maxOutputTokens, or read them to see whether it runs on without end.",
    );
  return warnings;
}

export class Troubles {
  private readonly anchors: RunState["anchors"];
  private readonly given = new Set<string>();
  private readonly groups = new Map<string, ErrorGroup>();

  /** Each warning is given once. */
  constructor(
    earlierAnchors: RunState["anchors"],
    private readonly onWarning: (text: string) => void,
  ) {
    this.anchors = [...earlierAnchors];
  }

  get errors(): ErrorGroup[] {
    return [...this.groups.values()];
  }

  watch(record: RunRecord): void {
    const { model, error, anchor } = record;
    if (anchor) this.anchors.push(record);
    for (const [key, text] of [...(anchor ? driftWarnings(this.anchors) : []), ...warningsOf(record)]) {
      if (!this.given.has(key)) this.onWarning(text);
      this.given.add(key);
    }
    if (anchor || error === null) return;
    const kind = record.failure ?? "cut";
    const group = this.groups.get(`${model}\n${kind}`) ?? { model, kind, trials: 0, message: error };
    this.groups.set(`${model}\n${kind}`, { ...group, trials: group.trials + 1 });
  }
}
