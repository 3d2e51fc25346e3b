export const LABEL_OUTCOMES = ["pass", "fail"] as const;
export type LabelOutcome = (typeof LABEL_OUTCOMES)[number];

/** A reviewer's own judgement of an answer. It measures the scorer, and changes no verdict. */
export interface Label {
  id: string;
  author: string;
  outcome: LabelOutcome;
  /** It was given with the verdicts and others' labels hidden, and is no change of mind. */
  blind: boolean;
  createdAt: string;
  /** When its author took it back, or gave another. */
  withdrawnAt: string | null;
}
