import type { Cell } from "@/lib/core/cell";
import { type BatchAction, type Flag, winningFlag } from "@/lib/core/flag";
import { plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import type { Outcome } from "@/lib/core/trial";

/** A batch is one transaction, and every answer in it should have been in front of the reviewer. */
export const MAX_BATCH = 500;

export interface Batch {
  /** The study's sequence when it was applied. */
  id: number;
  action: BatchAction;
  proposed: Outcome;
  reason: string;
  author: string;
  /** How many flags it raised or resolved. */
  flags: number;
  /** How many of them have been undone, and by whom last. */
  undone: number;
  undoneBy: string | null;
  createdAt: string;
}

export interface BatchEffect {
  /** Trials that get a new flag. */
  raise: string[];
  /** Open flags that are upheld or rejected. */
  resolve: Flag[];
}

/** What a batch does to these trials, given their flags. It touches only flags that propose its outcome. */
export function batchEffect(action: BatchAction, proposed: Outcome, trialIds: string[], flags: Flag[]): BatchEffect {
  // An upheld flag that a later one outranks no longer stands for its outcome.
  const winners = new Set([...groupBy(flags, (flag) => flag.trialId).values()].map(winningFlag));
  const standing = flags.filter((flag) => flag.proposed === proposed && (flag.state === "open" || winners.has(flag)));
  const claimed = new Set(standing.map((flag) => flag.trialId));
  return {
    raise: action === "reject" ? [] : trialIds.filter((id) => !claimed.has(id)),
    resolve: action === "flag" ? [] : standing.filter((flag) => flag.state === "open"),
  };
}

export interface BatchPreview {
  raised: number;
  resolved: number;
  /** The cells whose reviewed counts move once the batch's flags are upheld. */
  moves: { before: Cell; after: Cell }[];
}

export function batchSummary({ action, proposed, flags }: Pick<Batch, "action" | "proposed" | "flags">): string {
  if (action === "flag") return `Flagged ${plural(flags, "answer")} as ${proposed}`;
  return `${action === "uphold" ? "Upheld" : "Rejected"} ${plural(flags, "flag")} proposing ${proposed}`;
}
