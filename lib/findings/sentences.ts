import { MISSING } from "@/lib/core/condition";
import { formatAccuracy, formatBounds, formatCount, percent, plural } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import type { Verdict } from "@/lib/core/trial";
import { ALPHA, type Finding, type FindingKind, type Phrase, type SeriesKey, type StudyFinding } from "./types";

export const KIND_NAMES: Record<FindingKind, string> = {
  rot: "Rot",
  declines: "Declines",
  floor: "At the floor",
  flat: "Flat",
  dip: "Dip",
  underpowered: "Underpowered",
};

export const lengthLabel = ({ unit }: SeriesKey, length: string) => coordinatesLabel({ length, unit });

/** "= 0.011" or "< 0.001", to follow a "p". */
export function formatP(p: number): string {
  return p < 0.001 ? "< 0.001" : `= ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

function accuracyAt({ at }: Finding, point: Finding["lengths"][number], verdict: Verdict): Phrase {
  const text = formatAccuracy({ ...point, errors: 0, unscored: 0 }).replace(/, (\S+ of \S+)$/, " ($1)");
  return [
    { text, answers: { verdict, cell: { ...at, length: point.length } } },
    ` at ${lengthLabel(at, point.length)}`,
  ];
}

function whyNotRot({ arms }: Finding): string {
  return arms.some(({ arm }) => arm === "end")
    ? "but no fall was shown with the needle at the end, so volume and distance are not separated"
    : "but with no needle at the end, volume and distance are not separated";
}

/** One plain sentence for a series. It does not name the series. */
export function findingSentence(series: Finding, verdict: Verdict): Phrase {
  const { finding, lengths, drop, at } = series;
  const [shortest] = lengths;
  // `drop` is at the length that is least sure, which a tiny cell can be without being low.
  const lowest = lengths
    .slice(1)
    .toSorted((a, b) => b.estimate.accuracy - a.estimate.accuracy)
    .at(-1);
  const worst = finding === "dip" ? lengths.find(({ length }) => length === drop?.length) : lowest;
  if (!shortest) return ["No trial passed or failed, so there is no finding."];
  const from = accuracyAt(series, shortest, verdict);
  if (!finding || !drop || !worst) return ["One length can show no trend: ", ...from, "."];
  const to = accuracyAt(series, worst, verdict);
  const fall = ["from ", ...from, " to ", ...to];
  const excluded = { text: `${percent(Math.max(0, drop.upper))} points`, answers: { verdict, cell: at } };
  const longest = lengthLabel(at, lengths.at(-1)?.length ?? MISSING);
  switch (finding) {
    case "rot":
      return [
        `Accuracy falls with volume alone, even with the needle next to the question (adjusted p ${formatP(series.endTrend?.adjusted ?? 1)}): over all positions, `,
        ...fall,
        ".",
      ];
    case "declines":
      return [
        "Accuracy falls with length, ",
        ...fall,
        ` (adjusted p ${formatP(series.pooledTrend?.adjusted ?? 1)}), ${whyNotRot(series)}.`,
      ];
    case "floor":
      return ["It fails already at the shortest length, with ", ...from, ", so check the probe and the scorer."];
    case "flat":
      return [
        "A drop of more than ",
        excluded,
        ` is excluded at every length up to ${longest}, starting from `,
        ...from,
        ".",
      ];
    case "dip":
      return ["Accuracy is lower at one length, ", ...fall, ", with no trend: not adjusted, so only a place to look."];
    case "underpowered":
      return ["No drop was detected from ", ...from, ", but one of ", excluded, " is not excluded."];
  }
}

export function positionSentence({ at, arms, againstEnd }: Finding, verdict: Verdict): Phrase | null {
  const differing = arms.filter(({ arm }) => (againstEnd[arm]?.adjusted ?? 1) < ALPHA);
  if (differing.length === 0) return null;
  const parts = [...differing, ...arms.filter(({ arm }) => arm === "end")].flatMap(
    ({ arm, positions, passed, n, estimate }) => {
      const answers = { verdict, cell: at, filters: { position: positions } };
      return [", ", { text: `${arm} ${formatCount(passed)}/${formatCount(n)}`, answers }, ` ${formatBounds(estimate)}`];
    },
  );
  return ["Position matters: ", ...parts.slice(1), "."];
}

/** The findings that say something is wrong with a model. */
export function isAlarm(kind: FindingKind | null): boolean {
  return kind === "rot" || kind === "declines" || kind === "floor" || kind === "dip";
}

const PREDICATES: Record<FindingKind, string> = {
  rot: "shows rot",
  declines: "declines",
  floor: "is at the floor",
  flat: "is flat",
  dip: "dips",
  underpowered: "is underpowered",
};

const predicate = (kind: FindingKind | null) => (kind ? PREDICATES[kind] : "has no finding");

/** What to say when an alarm comes or goes with the verdict. */
export function verdictSentence({ at, byVerdict }: StudyFinding): Phrase | null {
  const { rescored, reviewed } = byVerdict;
  // A log that gave no outcomes does not disagree with the scorer.
  const logged = byVerdict.logged ?? rescored;
  const said: Phrase = [];
  const matters = (a: FindingKind | null, b: FindingKind | null) => a !== b && (isAlarm(a) || isAlarm(b));
  if (matters(logged, rescored)) {
    const cause = !isAlarm(rescored)
      ? "that is gone: the scorer made it"
      : `it ${predicate(rescored)}: the finding depends on the scorer`;
    said.push(
      `As logged it ${predicate(logged)}. Rescored, ${cause}. `,
      { text: "Read the answers that changed", answers: { cell: at, only: ["changed"] } },
      ". ",
    );
  }
  if (matters(rescored, reviewed)) {
    said.push(
      `Rescored it ${predicate(rescored)}; with `,
      { text: "upheld flags", answers: { cell: at, only: ["flagged"] } },
      ` applied it ${predicate(reviewed)}.`,
    );
  }
  return said.length > 0 ? said : null;
}

/** Sums up the series that could show nothing, without reading them as "no rot". */
export function underpoweredSummary(series: Finding[]): string {
  const uppers = series.map(({ drop }) => drop?.upper ?? 1).sort((a, b) => a - b);
  const [least = "", most = ""] = [uppers[0], uppers.at(-1)].map((upper = 1) => percent(upper, 0));
  const size = least === most ? `a drop of ${most}` : `depending on the series, a drop of ${least} to ${most}`;
  const subject = series.length === 1 ? "1 series has" : `${plural(series.length, "series", "series")} have`;
  return `${subject} too few trials to tell. No drop was detected, but ${size} points is not excluded. This is not evidence that there is no rot.`;
}

/** The answer to "is the rot real?", which never says "no" for a series that could not have shown it. */
export function headline(findings: Finding[]): string {
  const count = (kind: FindingKind) => findings.filter(({ finding }) => finding === kind).length;
  const tested = findings.filter(({ finding }) => finding !== null).length;
  if (tested === 0) return "No series has two lengths, so none can show rot.";
  const others = [
    count("declines") > 0 && `${plural(count("declines"), "declines", "decline")} with length`,
    count("floor") > 0 && `${plural(count("floor"), "is", "are")} at the floor`,
    count("dip") > 0 && plural(count("dip"), "dips", "dip"),
    count("flat") > 0 && `${plural(count("flat"), "is", "are")} flat`,
    count("underpowered") > 0 && `${plural(count("underpowered"), "has", "have")} too few trials to tell`,
  ].filter((part) => part !== false);
  const parts = count("rot") > 0 ? [`${plural(count("rot"), "shows", "show")} rot`, ...others] : others;
  return `Of ${plural(tested, "series", "series")}, ${new Intl.ListFormat("en").format(parts)}.`;
}
