import type { ReactNode } from "react";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { Link } from "@/components/ui/link";
import { PREVIEW_LENGTH, type TrialSummary } from "@/lib/core/answer";
import { coordinatesLabel, type Namer } from "@/lib/core/labels";
import { trialLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import { trialCoordinates } from "@/lib/trials/trial";
import { FlagMark, OutcomeMark } from "./outcome-mark";

export function AnswerPreview({ text }: { text: string | null }) {
  const line = text === null ? "" : displayLine(text);
  if (text === null || !line)
    return <i className="text-muted">{text === null ? "no answer logged" : "empty answer"}</i>;
  return <bdi>{Array.from(text).length === PREVIEW_LENGTH ? `${line}…` : line}</bdi>;
}

function details(
  { condition, item, expected, outcomes, unsure }: TrialSummary,
  { verdict, cell }: View,
  { named }: Namer,
): string {
  const beyondCell = Object.entries(trialCoordinates(condition)).filter(
    ([name, value]) => value && !(cell && name in cell),
  );
  const other = verdict === "logged" ? "rescored" : "logged";
  return [
    outcomes[verdict] === "fail" && expected !== null && `expected ${displayLine(expected).slice(0, 60)}`,
    beyondCell.length > 0 && coordinatesLabel(named(Object.fromEntries(beyondCell))),
    item !== null && `item ${item}`,
    outcomes[other] !== outcomes[verdict] && outcomes[other] !== "unscored" && `${other} ${outcomes[other]}`,
    unsure && "scorer unsure",
  ]
    .filter(Boolean)
    .join(" · ");
}

interface Props {
  trials: TrialSummary[];
  view: View;
  before?: (trial: TrialSummary) => ReactNode;
}

/** Answers as links that carry `view`, so that the answer page can step through the same list. */
export function AnswerList({ trials, view, before }: Props) {
  const { slug } = useStudy();
  const namer = useNames();
  return (
    <ul className="divide-y">
      {trials.map((trial) => (
        <li key={trial.id} className="flex items-start">
          {before?.(trial)}
          <Link
            href={trialLink(slug, trial.id, view)}
            className="flex min-w-0 flex-1 items-start gap-2 px-4 py-1.5 -outline-offset-2 hover:bg-wash"
          >
            <span className="flex pt-0.5">
              <OutcomeMark outcome={trial.outcomes[view.verdict]} iconOnly />
            </span>
            <span className="min-w-0 flex-1">
              <span className="line-clamp-2 wrap-anywhere">
                <AnswerPreview text={trial.preview} />
              </span>
              <span className="block truncate text-xs text-muted">{details(trial, view, namer)}</span>
            </span>
            <FlagMark state={trial.flag} />
          </Link>
        </li>
      ))}
    </ul>
  );
}
