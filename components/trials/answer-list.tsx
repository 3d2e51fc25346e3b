import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { Link } from "@/components/ui/link";
import { PREVIEW_LENGTH, type TrialSummary } from "@/lib/core/answer";
import { coordinatesLabel, type Namer } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import { answerLink, type Origin } from "@/lib/trials/origin";
import { trialCoordinates } from "@/lib/trials/trial";
import { MarkedText, searchHighlights } from "./marked-text";
import { FlagMark, OutcomeMark } from "./outcome-mark";
import { leaveBy, usePlace } from "./use-place";

/** The start of an answer, or the excerpt in which `phrase` was found. */
export function AnswerPreview({ text, phrase = "" }: { text: string | null; phrase?: string }) {
  const line = text === null ? "" : displayLine(text);
  if (text === null || !line)
    return <i className="text-muted">{text === null ? "no answer logged" : "empty answer"}</i>;
  return (
    <bdi>
      <MarkedText text={line} highlights={searchHighlights(line, phrase)} />
      {Array.from(text).length === PREVIEW_LENGTH && "…"}
    </bdi>
  );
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
  /** The page that shows the list, unless that is the cell panel. */
  from?: Origin;
  /** With these, each answer has a checkbox. */
  ticks?: { ids: string[]; set: (ids: string[]) => void };
}

/** Answers as links that know their list, so that the answer page can step through it and come back to it. */
export function AnswerList({ trials, view, from, ticks }: Props) {
  const { slug } = useStudy();
  const namer = useNames();
  const linkTo = ({ id }: TrialSummary) => answerLink(slug, id, { view, from: from ?? null });
  usePlace(trials.map(linkTo));
  const ticked = new Set(ticks?.ids);
  return (
    <ul className="divide-y">
      {trials.map((trial) => (
        <li key={trial.id} className="flex items-start">
          {ticks && (
            <input
              type="checkbox"
              aria-label={`Include answer ${trial.id}`}
              className="mt-2.5 ml-4 shrink-0"
              checked={ticked.has(trial.id)}
              onChange={({ target }) =>
                ticks.set(target.checked ? [...ticks.ids, trial.id] : ticks.ids.filter((id) => id !== trial.id))
              }
            />
          )}
          <Link
            href={linkTo(trial)}
            data-answer={linkTo(trial)}
            onClick={() => leaveBy(linkTo(trial))}
            className="flex min-w-0 flex-1 scroll-mt-12 items-start gap-2 px-4 py-1.5 -outline-offset-2 hover:bg-wash focus:bg-wash"
          >
            <span className="flex pt-0.5">
              <OutcomeMark outcome={trial.outcomes[view.verdict]} iconOnly />
            </span>
            <span className="min-w-0 flex-1">
              <span className="line-clamp-2 wrap-anywhere">
                <AnswerPreview text={trial.excerpt ?? trial.preview} phrase={view.q} />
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
