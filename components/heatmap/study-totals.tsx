import { useStudy } from "@/components/studies/study-context";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { type Cell, trialsIn } from "@/lib/core/cell";
import { MODES } from "@/lib/core/condition";
import type { DoubtNotice } from "@/lib/core/doubts";
import { formatBounds, formatCount, percent, plural, scoreText, uncounted } from "@/lib/core/format";
import { answersLink, heatmapLink, pageLink } from "@/lib/core/links";
import { carried, type View } from "@/lib/core/view";

interface Props {
  totals: Cell[];
  view: View;
}

function ModeTotal({ cell, view }: { cell: Cell; view: View }) {
  const { slug } = useStudy();
  const { estimate, at, passed, n } = cell;
  const beside = uncounted(cell) && ` (and ${uncounted(cell)})`;
  if (at.mode === "present") {
    return (
      <>
        <strong className="font-semibold text-ink">
          {estimate ? `${percent(estimate.accuracy)}%` : "None scored"}
        </strong>{" "}
        {estimate && `${formatBounds(estimate)} of ${formatCount(n)}`} with the needle present{beside}
        {cell.score && cell.passMark !== undefined && (
          <>
            {" · "}
            <Link className="link" href={`${pageLink(slug, "runs")}#grading`}>
              {cell.passMark === null
                ? "a pass mark for each scale"
                : `pass mark ${scoreText(cell.passMark)} on ${cell.score.min}–${cell.score.max}`}
            </Link>
          </>
        )}
      </>
    );
  }
  const control = at.mode === "absent" ? "absent" : "counterfactual";
  return (
    <>
      <Term name={control}>{control === "absent" ? "no-needle" : control} control</Term>{" "}
      <Link
        className="link"
        href={heatmapLink(slug, { ...carried(view), filters: { ...view.filters, mode: [control] } })}
      >
        {formatCount(passed)}/{formatCount(n)}
      </Link>{" "}
      {estimate && formatBounds(estimate)}
      {beside}
    </>
  );
}

export function StudyTotals({ totals, view }: Props) {
  const study = useStudy();
  const trials = totals.reduce((sum, cell) => sum + trialsIn(cell), 0);
  return (
    <p className="text-muted">
      <span className="text-ink">
        {trials < study.trials && `${formatCount(trials)} of `}
        {plural(Math.max(trials, study.trials), "trial")}
      </span>
      {totals.map((cell) => (
        <span key={cell.at.mode}>
          {" · "}
          <ModeTotal cell={cell} view={view} />
        </span>
      ))}
    </p>
  );
}

export function ChangedNotice({ totals, view }: Props) {
  const { slug } = useStudy();
  const changed = totals.reduce((sum, cell) => sum + cell.changed, 0);
  if (changed === 0) return null;
  const controlsToo = totals.some((cell) => cell.changed > 0 && cell.at.mode !== "present");
  const modes = MODES.filter((mode) => totals.some((cell) => cell.at.mode === mode));
  const filters = { ...view.filters, mode: controlsToo ? modes : undefined };
  return (
    <Notice>
      {plural(changed, "logged verdict differs", "logged verdicts differ")} from the current scorer.{" "}
      <Link
        className="font-medium underline underline-offset-2"
        href={answersLink(slug, { ...carried(view), filters, only: ["changed"] })}
      >
        See them
      </Link>
    </Notice>
  );
}

export function DoubtNotices({ doubts, view }: { doubts: DoubtNotice[]; view: View }) {
  const { slug } = useStudy();
  return doubts.map(({ kind, probes, text }) => {
    const answers = answersLink(slug, {
      ...carried(view),
      filters: probes.length > 0 ? { ...view.filters, probe: probes } : view.filters,
      only: ["unsure"],
    });
    return (
      <Notice key={kind}>
        {text}{" "}
        <Link
          className="font-medium underline underline-offset-2"
          href={kind === "unsure" ? answers : pageLink(slug, "scorers")}
        >
          {kind === "unsure" ? "Read them" : "See the scorers"}
        </Link>
      </Notice>
    );
  });
}
