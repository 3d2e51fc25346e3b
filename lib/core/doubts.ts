import { formatCount } from "./format";
import { type Namer, valueLabel } from "./labels";
import { linkable } from "./study";

/** How many of a probe's answers a scorer was unsure of, and how many it could not decide. */
export interface Doubts {
  probe: string;
  /** Failed calls are left out. */
  answers: number;
  unsure: number;
  unscored: number;
}

export interface DoubtNotice {
  kind: "unsure" | "unscored";
  probes: string[];
  text: string;
}

/** One answer in ten can move an accuracy by as much as the drops that a study looks for. */
const MANY = 0.1;
const MOST_NAMED = 3;

function probesText(probes: string[], label: (probe: string) => string): string {
  if (probes.length > MOST_NAMED) return ` to ${formatCount(probes.length)} probes`;
  return probes.join("") === "" ? "" : ` to ${probes.map(label).join(", ")}`;
}

/** A sentence on the probes with many unsure decisions, and one on those with many unscored. */
export function doubtNotices(doubts: Doubts[], label = (probe: string) => valueLabel("probe", probe)): DoubtNotice[] {
  return (["unsure", "unscored"] as const).flatMap((kind) => {
    const many = doubts.filter((each) => each[kind] > 0 && each[kind] >= MANY * each.answers);
    if (many.length === 0) return [];
    const sum = (field: typeof kind | "answers") => formatCount(many.reduce((total, each) => total + each[field], 0));
    const probes = many.map(({ probe }) => probe);
    const which = `${sum(kind)} of ${sum("answers")} answers${probesText(probes, label)}`;
    const text =
      kind === "unsure"
        ? `The scorer is unsure of ${which}, so read some before you trust the numbers.`
        : `No scorer could decide ${which}, so only a verdict from the log or a reviewer counts for them.`;
    return { kind, probes, text };
  });
}

/** The same for a page, with only as many probes as a link can name. */
export function shownDoubts(doubts: Doubts[], { label }: Namer): DoubtNotice[] {
  const notices = doubtNotices(doubts, (probe) => label("probe", probe));
  return notices.map((notice) => ({ ...notice, probes: linkable(notice.probes) }));
}

/** Sums decisions into each probe's doubts. */
export class DoubtTally {
  private readonly byProbe = new Map<string, Doubts>();

  add({ probe, answers, unsure, unscored }: Doubts): void {
    const sums = this.byProbe.get(probe) ?? { probe, answers: 0, unsure: 0, unscored: 0 };
    sums.answers += answers;
    sums.unsure += unsure;
    sums.unscored += unscored;
    this.byProbe.set(probe, sums);
  }

  addDecision(probe: string, { outcome, unsure }: { outcome: string; unsure: boolean }): void {
    this.add({ probe, answers: 1, unsure: Number(unsure), unscored: Number(outcome === "unscored") });
  }

  all(): Doubts[] {
    return [...this.byProbe.values()];
  }
}
