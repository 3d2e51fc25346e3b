"use client";

import { Shuffle } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useAuthor } from "@/components/access/author";
import { useStudy } from "@/components/studies/study-context";
import { useLiveData } from "@/components/studies/use-live-data";
import type { ViewControl } from "@/components/studies/use-view";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { EmptyState } from "@/components/ui/empty-state";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { formatTime } from "@/lib/core/format";
import type { Label } from "@/lib/core/label";
import { uiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { carried, DEFAULT_VIEW } from "@/lib/core/view";
import { AUDIT_PARTS, type AuditEntry, type AuditPart, type Draw, SAMPLE_SIZES } from "@/lib/review/audit";
import { answerLink, type List } from "@/lib/trials/origin";
import { type Filterable, ReviewFrame } from "./review-frame";

const PART_NAMES: Record<AuditPart, string> = { results: "Results", blind: "Label blind", open: "Label with verdicts" };

/** The sample, as `part` shows it to this reviewer. */
export function useAuditEntries({ filters, verdict, draw, size }: Draw, part: AuditPart) {
  const { slug } = useStudy();
  const own = new URLSearchParams({ draw: String(draw), size: String(size), show: part, reviewer: useAuthor().name });
  return useLiveData<AuditEntry[]>(`${uiLink(slug, "audit", { filters, verdict })}&${own.toString()}`);
}

/** Makes links to answers, from which the reader can step through the sample and come back. */
export function useAuditLink(control: ViewControl): (trialId: string) => string {
  const { slug } = useStudy();
  const list: List = { view: carried(control.shown), from: { page: "review/audit", query: String(useSearchParams()) } };
  return (trialId) => answerLink(slug, trialId, list);
}

interface Props {
  control: ViewControl;
  asked: Draw;
  part: AuditPart;
  filterable: Filterable;
  keys?: ReactNode;
  children: ReactNode;
}

export function AuditFrame({ control, asked, part, filterable, keys, children }: Props) {
  const tools = (
    <>
      <Segmented
        label="Show"
        options={AUDIT_PARTS}
        value={part}
        render={(name) => PART_NAMES[name]}
        onChange={(name) => control.go({}, { show: name === "results" ? null : name })}
      />
      <Select
        label="Scorer"
        options={["rescored", "logged"] as const}
        value={asked.verdict}
        render={(verdict) => (verdict === "logged" ? "the log’s" : "rotmap’s")}
        onChange={(verdict) => control.go({ verdict: verdict === "logged" ? verdict : DEFAULT_VIEW.verdict })}
      />
      <Select
        label="Size"
        options={SAMPLE_SIZES}
        value={asked.size}
        render={(size) => `${size} of each`}
        onChange={(size) => control.go({}, { size: String(size) })}
      />
      <button
        className="button"
        title="Draw another sample"
        onClick={() => control.go({}, { draw: String(asked.draw + 1) })}
      >
        <Shuffle /> Sample {asked.draw}
      </button>
    </>
  );
  return (
    <ReviewFrame control={control} filterable={filterable} tools={tools} keys={keys}>
      {children}
    </ReviewFrame>
  );
}

export function NothingToSample() {
  return (
    <EmptyState title="No answers to sample">
      <p>The scorer passed or failed no answer under these filters.</p>
    </EmptyState>
  );
}

/** What each reviewer said of an answer. */
export function LabelList({ labels }: { labels: Label[] }) {
  return labels.map(({ id, author, outcome, blind, createdAt }) => (
    <span key={id} className="wrap-anywhere" title={`${formatTime(createdAt)}, ${blind ? "blind" : "not blind"}`}>
      {displayLine(author)} <OutcomeMark outcome={outcome} />
    </span>
  ));
}
