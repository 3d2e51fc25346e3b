"use client";

import { useState } from "react";
import { useViewer } from "@/components/access/viewer";
import { useView } from "@/components/studies/use-view";
import { AnswerPreview } from "@/components/trials/answer-list";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { Link } from "@/components/ui/link";
import { ErrorText, Notices } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { Term } from "@/components/ui/term";
import { may } from "@/lib/access/visitor";
import { formatBounds, formatCount, percent, plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import {
  type Audit,
  AUDIT_PARAMS,
  auditNotices,
  auditSentence,
  type Direction,
  type Draw,
  reviewersDiffer,
  type Sampled,
  scorerIsWrong,
} from "@/lib/review/audit";
import { AuditFrame, LabelList, NothingToSample, useAuditEntries, useAuditLink } from "./audit-frame";
import type { Filterable } from "./review-frame";

const along = (share: number) => `${100 * share}%`;

function ErrorRate({ title, things, direction }: { title: string; things: string; direction: Direction }) {
  const { population, drawn, labelled, wrong, tied, rate, bounds } = direction;
  return (
    <section aria-label={title} className="space-y-2 rounded-lg border p-4">
      <h3 className="caption">{title}</h3>
      <p className="flex flex-wrap items-baseline gap-x-2 tabular-nums">
        <strong className="text-xl font-semibold">{rate === null ? "Unknown" : `${percent(rate)}%`}</strong>{" "}
        {rate !== null && `${formatCount(wrong)} of ${formatCount(labelled - tied)}`}{" "}
        {bounds && (
          <span className="text-muted">
            <Term name="bounds">95% bounds</Term> {formatBounds(bounds)}
          </span>
        )}
      </p>
      <div aria-hidden className="text-xs text-muted">
        <div className="relative h-2 rounded-full bg-hover">
          {bounds && (
            <div
              className="absolute h-full rounded-full bg-accent/40"
              style={{ left: along(bounds.lower), width: along(bounds.upper - bounds.lower) }}
            />
          )}
          {rate !== null && (
            <div
              className="absolute -top-0.5 size-3 -translate-x-1/2 rounded-full bg-accent"
              style={{ left: along(rate) }}
            />
          )}
        </div>
        <p className="mt-1 flex justify-between">
          <span>never wrong</span> <span>always wrong</span>
        </p>
      </div>
      <p className="text-muted">
        {population === 0
          ? `The scorer gave no ${things} under these filters.`
          : `Drawn at random: ${formatCount(drawn)} of its ${formatCount(population)} ${things}. ${formatCount(labelled)} labelled${tied > 0 ? `, ${formatCount(tied)} tied` : ""}.`}
      </p>
    </section>
  );
}

function Agreement({ pairs }: Pick<Audit, "pairs">) {
  if (pairs.length === 0)
    return (
      <p className="text-muted">No two people have labelled the same answer yet. Send a colleague this page’s link.</p>
    );
  return (
    <>
      <div className="overflow-x-auto">
        <table className="data-table">
          <thead>
            <tr>
              <th>Reviewers</th>
              <th>Agreed on</th>
              <th>
                <Term name="kappa">Cohen’s kappa</Term>
              </th>
              <th>Both blind</th>
            </tr>
          </thead>
          <tbody className="tabular-nums">
            {pairs.map(({ reviewers, shared, blind, agreed, bounds, kappa }) => (
              <tr key={JSON.stringify(reviewers)}>
                <td className="wrap-anywhere">{reviewers.map(displayLine).join(" and ")}</td>
                <td>
                  {agreed} of {shared}{" "}
                  <span className="text-muted">
                    {percent(agreed / shared)}% {formatBounds(bounds)}
                  </span>
                </td>
                <td>{kappa === null ? "undefined" : kappa.toFixed(2)}</td>
                <td>
                  {blind} of {shared}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pairs.some(({ kappa }) => kappa === null) && (
        <p className="text-muted">
          Kappa is undefined where both gave every answer the same label, because chance alone would then agree.
        </p>
      )}
      {pairs.some(({ blind, shared }) => blind < shared) && (
        <p className="text-muted">Labels that were not blind, or were changed later, can overstate agreement.</p>
      )}
    </>
  );
}

interface CasesProps {
  title: string;
  about: string;
  total: number;
  /** Those of them that the reader may see. Undefined while they load. */
  cases: Sampled[] | undefined;
  linkTo: (trialId: string) => string;
  onReveal: () => void;
}

function Cases({ title, about, total, cases, linkTo, onReveal }: CasesProps) {
  if (total === 0) return null;
  return (
    <PageSection title={`${title} (${formatCount(total)})`} about={about}>
      <ul className="divide-y rounded-lg border empty:hidden">
        {cases?.map(({ trial, scored, labels }) => (
          <li key={trial.id}>
            <Link href={linkTo(trial.id)} className="block space-y-0.5 px-4 py-2 -outline-offset-2 hover:bg-wash">
              <span className="line-clamp-2 wrap-anywhere">
                <AnswerPreview text={trial.preview} />
              </span>
              <span className="flex flex-wrap gap-x-4 text-xs text-muted">
                <span>
                  the scorer <OutcomeMark outcome={scored} />
                </span>
                <LabelList labels={labels} />
                {trial.expected !== null && <span className="truncate">expected {displayLine(trial.expected)}</span>}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {cases && cases.length < total && (
        <p className="text-muted">
          {plural(total - cases.length, "answer")} that you have not labelled{" "}
          {total - cases.length === 1 ? "is" : "are"} hidden, so that you can still label blind.{" "}
          <button className="link" onClick={onReveal}>
            Show anyway
          </button>
        </p>
      )}
    </PageSection>
  );
}

export function AuditResults({ asked, audit, filterable }: { asked: Draw; audit: Audit; filterable: Filterable }) {
  const { falsePasses, falseFailures } = audit;
  const control = useView(AUDIT_PARAMS);
  const linkTo = useAuditLink(control);
  const reviews = may(useViewer(), "review");
  const [revealing, setRevealing] = useState(false);
  const { data: entries, error } = useAuditEntries(asked, reviews && !revealing ? "results" : "open");
  const revealed = entries?.flatMap((entry) => entry.revealed ?? []);
  const left = entries?.filter(({ own }) => own === null).length ?? 0;
  return (
    <AuditFrame control={control} asked={asked} part="results" filterable={filterable}>
      {falsePasses.drawn + falseFailures.drawn === 0 ? (
        <NothingToSample />
      ) : (
        <div className="mx-auto w-full max-w-4xl space-y-7 px-4 py-6">
          <div className="space-y-3">
            <div className="flex min-h-7 flex-wrap items-center justify-between gap-3">
              <h2 className="text-base font-semibold">{auditSentence(audit, asked.verdict)}</h2>
              {reviews && left > 0 && (
                <button className="button button-primary" onClick={() => control.go({}, { show: "blind" })}>
                  Label {plural(left, "answer")} blind
                </button>
              )}
            </div>
            <Notices texts={auditNotices(audit)} />
            <ErrorText>{error?.message}</ErrorText>
            <div className="grid gap-3 sm:grid-cols-2">
              <ErrorRate title="Passes that should have failed" things="passes" direction={falsePasses} />
              <ErrorRate title="Failures that should have passed" things="failures" direction={falseFailures} />
            </div>
          </div>
          <PageSection title="Do the reviewers agree?">
            <Agreement pairs={audit.pairs} />
          </PageSection>
          <Cases
            title="Where reviewers differ"
            about="The majority counts. To settle a tie, change a label or ask a third person."
            total={audit.disagreements}
            cases={revealed?.filter(reviewersDiffer)}
            linkTo={linkTo}
            onReveal={() => setRevealing(true)}
          />
          <Cases
            title="Where the scorer is wrong"
            about="A label changes no accuracy. To correct one of these, open it and flag it."
            total={falsePasses.wrong + falseFailures.wrong}
            cases={revealed?.filter(scorerIsWrong)}
            linkTo={linkTo}
            onReveal={() => setRevealing(true)}
          />
        </div>
      )}
    </AuditFrame>
  );
}
