"use client";

import { useSelectedLayoutSegment } from "next/navigation";
import { TopBar } from "@/components/access/top-bar";
import { Link } from "@/components/ui/link";
import { signInLink } from "@/lib/access/links";
import { DISK_FULL, OUTAGE } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { pageLink } from "@/lib/core/links";
import { RequestFailure } from "@/lib/core/reply";
import { onlyTranscripts } from "@/lib/core/study";
import { carried } from "@/lib/core/view";
import { SimulatedBadge } from "./simulated-badge";
import { useStudy } from "./study-context";
import { useView } from "./use-view";

const PAGES = [
  { page: "", title: "Heatmap" },
  { page: "trials", title: "Answers" },
  { page: "findings", title: "Findings" },
  { page: "review", title: "Review" },
  { page: "transcripts", title: "Transcripts" },
  { page: "runs", title: "Runs" },
];

function Stale({ failure }: { failure: Error }) {
  if (failure instanceof RequestFailure && failure.code === "unauthenticated") {
    // In another tab, so that what has been typed in this one stays.
    return (
      <>
        You are signed out.{" "}
        <a className="link" href={signInLink("/")} target="_blank">
          Sign in again
        </a>
      </>
    );
  }
  if (failure.message === DISK_FULL) return DISK_FULL;
  return `The ${failure.message === OUTAGE ? "database" : "server"} is not answering. This page may be out of date.`;
}

export function StudyHeader() {
  const study = useStudy();
  const segment = useSelectedLayoutSegment() ?? "";
  const current = segment === "scorers" ? "review" : segment;
  const { shown } = useView();
  const pages = PAGES.filter(({ page }) => {
    if (page === current || page === "runs") return true;
    return page === "transcripts" ? study.threads.all > 0 : !onlyTranscripts(study);
  });
  // Transcripts have filters of their own, which mean nothing to trials.
  const viewFor = (page: string) => (page === "transcripts" || current === "transcripts" ? {} : carried(shown));
  return (
    <TopBar>
      <span aria-hidden className="text-muted">
        /
      </span>
      <span className="max-w-[40vw] truncate font-medium">{study.title ?? study.slug}</span>
      <SimulatedBadge study={study} />
      <nav
        aria-label="Study"
        className="-mb-px flex overflow-x-auto max-md:order-last max-md:w-full max-sm:justify-between sm:max-md:-ml-2.5 md:ml-4"
      >
        {pages.map(({ page, title }) => (
          <Link
            key={page}
            href={pageLink(study.slug, page, viewFor(page))}
            aria-current={page === current ? "page" : undefined}
            className="flex h-11 items-center gap-1.5 border-b-2 border-transparent px-0.5 text-muted sm:px-2.5 -outline-offset-4 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {title}
            {page === "review" && study.openFlags > 0 && (
              <span className="rounded-full bg-accent-wash px-1.5 text-xs text-accent">
                {formatCount(study.openFlags)}
              </span>
            )}
          </Link>
        ))}
      </nav>
      <span role="status" className="flex-1 text-right text-xs text-warn">
        {study.failure && <Stale failure={study.failure} />}
      </span>
    </TopBar>
  );
}
