"use client";

import clsx from "clsx";
import { useNames } from "@/components/studies/names";
import { displayLine } from "@/lib/core/text";
import type { Verdict } from "@/lib/core/trial";
import {
  effectSentence,
  findingSentence,
  KIND_NAMES,
  pointsText,
  positionSentence,
  verdictSentence,
  worsening,
} from "@/lib/findings/sentences";
import type { Finding, FindingKind, ItemModel, StudyFinding } from "@/lib/findings/types";
import { PhraseText } from "./phrase";

const MOST_NAMED = 6;

export function ModelNames({ models }: { models: string[] }) {
  const { label } = useNames();
  const names = models.slice(0, MOST_NAMED).map((model) => label("model", model));
  return displayLine(names.join(", ") + (models.length > MOST_NAMED ? ` and ${models.length - MOST_NAMED} more` : ""));
}

const KIND_LOOKS: Record<FindingKind, string> = {
  rot: "bg-fail-wash text-fail",
  declines: "bg-fail-wash text-fail",
  floor: "bg-warn-wash text-warn",
  dip: "bg-warn-wash text-warn",
  flat: "bg-pass-wash text-pass",
  underpowered: "bg-hover text-muted",
};

/** The finding in a word or two. A fall also gives its size, and the largest are drawn heaviest. */
export function KindTag({ series: { finding, fall, drop } }: { series: Pick<Finding, "finding" | "fall" | "drop"> }) {
  if (!finding) return null;
  const falls = (finding === "rot" || finding === "declines") && fall && fall.estimate > 0;
  const look = falls && worsening({ fall, drop }) === "collapses" ? "bg-fail text-page" : KIND_LOOKS[finding];
  return (
    <span className={clsx("rounded px-1.5 text-xs leading-5 font-medium whitespace-nowrap", look)}>
      {KIND_NAMES[finding]}
      {falls && `: −${pointsText(fall.estimate)}`}
    </span>
  );
}

interface SentencesProps {
  series: StudyFinding;
  itemModel: ItemModel | null;
  verdict: Verdict;
}

/** All that is said of a series in plain words. */
export function SeriesSentences({ series, itemModel, verdict }: SentencesProps) {
  const size = effectSentence(series, itemModel);
  const more = [size === null ? null : [size], positionSentence(series, verdict), verdictSentence(series)];
  return (
    <>
      <p>
        <PhraseText phrase={findingSentence(series, verdict)} />
      </p>
      {more.map(
        (phrase, index) =>
          phrase && (
            <p key={index} className="text-muted">
              <PhraseText phrase={phrase} />
            </p>
          ),
      )}
    </>
  );
}
