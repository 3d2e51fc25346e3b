"use client";
import { clsx } from "clsx";
import { ArrowLeft, Download, Eye } from "lucide-react";
import type { ComponentProps } from "react";
import { type Filterable, ReviewFrame } from "@/components/review/review-frame";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { CopyLink } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { PageSection } from "@/components/ui/page-section";
import { formatCount, plural } from "@/lib/core/format";
import { answersLink, apiLink, pageLink } from "@/lib/core/links";
import { type Outcome, OUTCOMES } from "@/lib/core/trial";
import { carried, type View } from "@/lib/core/view";
import { type Agreement, PREVIEW_PARAM, withPreview } from "@/lib/scoring/comparison";
import { findScorer, SCORERS } from "@/lib/scoring/registry";
import type { Scorer } from "@/lib/scoring/scorers/judgement";
import { AlternativePreview } from "./alternative-preview";
import { ProbeScorers } from "./probe-scorers";
import { RescorePanel } from "./rescore-panel";
import { TryScorer } from "./try-scorer";

function ScorerList({ scorers, previewLink }: { scorers: Scorer[]; previewLink: (scorer: string) => string }) {
  return (
    <ul className="divide-y rounded-lg border">
      {scorers.map((scorer) => (
        <li key={scorer.name} className="space-y-1 px-3 py-2.5">
          <div className="flex flex-wrap items-baseline justify-between gap-x-3">
            <h3 className="font-medium">{scorer.title}</h3>
            <p className="text-xs text-muted">
              <code>{scorer.name}</code> · version {scorer.version}
              {scorer.alternativeTo && ` · an alternative to ${scorer.alternativeTo}`}
            </p>
          </div>
          <p className="text-muted">{scorer.description}</p>
          {scorer.alternativeTo && (
            <Link href={previewLink(scorer.name)} className="button mt-1">
              <Eye /> Preview under {scorer.name}
            </Link>
          )}
        </li>
      ))}
    </ul>
  );
}

/** The rules that the study uses, with their alternatives, and the rest folded away. */
function Rules({ inUse, previewLink }: { inUse: string[]; previewLink: (scorer: string) => string }) {
  const own = SCORERS.filter(({ name, alternativeTo }) => inUse.includes(alternativeTo ?? name));
  const others = SCORERS.filter((scorer) => !own.includes(scorer));
  return (
    <PageSection title="How they decide" about="Fixed rules with a version each.">
      {own.length > 0 && <ScorerList scorers={own} previewLink={previewLink} />}
      <details className="space-y-3">
        <summary className="text-muted">{plural(others.length, "scorer")} that this study does not use</summary>
        <ScorerList scorers={others} previewLink={previewLink} />
      </details>
    </PageSection>
  );
}

const sum = (pairs: Agreement[]) => pairs.reduce((count, { trials }) => count + trials, 0);

const disagree = (logged: Outcome, rescored: Outcome) => logged !== rescored && logged !== "unscored";

function AgreementTable({ agreement, view }: { agreement: Agreement[]; view: View }) {
  const { slug } = useStudy();
  if (sum(agreement) === 0) return <p className="rounded-lg border p-4 text-muted">No trials match these filters.</p>;
  const shown = (side: "logged" | "rescored") =>
    OUTCOMES.filter(
      (outcome) => ["pass", "fail"].includes(outcome) || agreement.some((pair) => pair[side] === outcome),
    );
  const differing = sum(agreement.filter(({ logged, rescored }) => disagree(logged, rescored)));

  function cell(logged: Outcome, rescored: Outcome) {
    const trials = sum(agreement.filter((pair) => pair.logged === logged && pair.rescored === rescored));
    return (
      <td
        key={rescored}
        className={clsx("text-right", trials > 0 && disagree(logged, rescored) && "bg-warn-wash font-medium")}
      >
        {trials === 0 ? (
          <span className="text-muted">0</span>
        ) : (
          <Link
            className="link"
            aria-label={`${plural(trials, "answer")} logged ${logged}, rescored ${rescored}`}
            href={answersLink(slug, { ...carried(view), logged: [logged], rescored: [rescored] })}
          >
            {formatCount(trials)}
          </Link>
        )}
      </td>
    );
  }

  return (
    <div className="overflow-x-auto">
      <table className="data-table">
        <caption className="caption-bottom pt-2 text-left text-muted">
          The two differ on {formatCount(differing)} of {plural(sum(agreement), "trial")}
          {view.filters.mode ? "" : " with the needle present"}.
        </caption>
        <thead>
          <tr>
            <td />
            {shown("rescored").map((outcome) => (
              <th key={outcome} scope="col" className="text-right whitespace-normal">
                Rescored <OutcomeMark outcome={outcome} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown("logged").map((logged) => (
            <tr key={logged}>
              <th scope="row" className="text-muted">
                Logged <OutcomeMark outcome={logged} />
              </th>
              {shown("rescored").map((rescored) => cell(logged, rescored))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface Props extends ComponentProps<typeof ProbeScorers> {
  agreement: Agreement[];
  hasCases: boolean;
  /** The alternative scorer that the URL asks to preview. */
  preview: string | null;
  filterable: Filterable;
}

export function ScorersScreen({ agreement, hasCases, preview, filterable, ...own }: Props) {
  const { slug } = useStudy();
  const control = useView([PREVIEW_PARAM]);
  const inUse = own.probes.flatMap(({ deciding }) => deciding);
  const here = pageLink(slug, "scorers", carried(control.shown));
  return (
    <ReviewFrame control={control} filterable={filterable}>
      <div className="mx-auto w-full max-w-7xl space-y-4 px-4 py-5">
        {preview === null ? (
          <div className="grid gap-x-12 gap-y-8 lg:grid-cols-2">
            <div className="min-w-0 empty:hidden lg:col-span-2">
              <ProbeScorers {...own} />
            </div>
            <div className="min-w-0 space-y-8">
              <PageSection
                title="Logged against rescored"
                about="What the files said, and what our scorers say. A count opens its answers."
              >
                <AgreementTable agreement={agreement} view={control.shown} />
              </PageSection>
              <Rules inUse={inUse} previewLink={(scorer) => withPreview(here, scorer)} />
            </div>
            <div className="min-w-0 space-y-8">
              <TryScorer first={inUse.find(findScorer)} />
              <RescorePanel />
              <PageSection
                title="Test cases from review"
                about="An answer that an upheld flag passes or fails is a test case for the next version of its scorer."
              >
                {hasCases ? (
                  <a download href={apiLink(slug, "scorer-cases")} className="button">
                    <Download /> Download as JSON Lines
                  </a>
                ) : (
                  <p>
                    There are none yet. Flag an answer, then uphold the flag in{" "}
                    <Link className="link" href={pageLink(slug, "review")}>
                      Flags
                    </Link>
                    .
                  </p>
                )}
              </PageSection>
            </div>
          </div>
        ) : (
          <>
            <div className="flex flex-wrap items-center gap-2">
              <Link href={here} className="button">
                <ArrowLeft /> All scorers
              </Link>
              <div className="ml-auto">
                <CopyLink path={withPreview(pageLink(slug, "scorers", control.shown), preview)} />
              </div>
            </div>
            <AlternativePreview name={preview} control={control} />
          </>
        )}
      </div>
    </ReviewFrame>
  );
}
