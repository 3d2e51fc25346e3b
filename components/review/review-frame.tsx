"use client";

import type { ReactNode } from "react";
import { Filters } from "@/components/studies/filters";
import { useStudy } from "@/components/studies/study-context";
import type { ViewControl } from "@/components/studies/use-view";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { SubNav } from "@/components/ui/sub-nav";
import { pageLink } from "@/lib/core/links";
import { unknownValueNotices } from "@/lib/core/notices";
import type { FactorValues } from "@/lib/core/study";
import { carried } from "@/lib/core/view";
import { FLAG_LISTS, type FlagList } from "@/lib/review/review";

const PAGES = { review: "Flags", "review/audit": "Audit", scorers: "Scorers" };

export interface Filterable {
  values: FactorValues;
  problems: string[];
}

interface Props {
  control: ViewControl;
  filterable?: Filterable;
  tools?: ReactNode;
  keys?: ReactNode;
  children: ReactNode;
}

export function ReviewFrame({ control, filterable, tools, keys, children }: Props) {
  const { slug } = useStudy();
  const links = Object.entries(PAGES).map(([page, title]) => ({
    title,
    href: pageLink(slug, page, carried(control.shown)),
  }));
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <h1 className="sr-only">Review of {slug}</h1>
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <div className="flex flex-wrap items-center gap-2">
          <SubNav label="Review" links={links} />
          {tools}
          {filterable && <Filters control={control} values={filterable.values} />}
          <div className="ml-auto flex items-center gap-2">{keys}</div>
        </div>
        {filterable && (
          <Notices texts={[...filterable.problems, ...unknownValueNotices(control.shown, filterable.values)]} />
        )}
      </div>
      {children}
    </main>
  );
}

const LIST_NAMES: Record<FlagList, string> = { queue: "Queue", suggested: "What to read", batches: "Batches" };

/** The lists under Flags. */
export function FlagLists({ control, list }: { control: ViewControl; list: FlagList }) {
  return (
    <Segmented
      label="List"
      options={FLAG_LISTS}
      value={list}
      render={(name) => LIST_NAMES[name]}
      onChange={(name) =>
        control.go({}, { list: name === "queue" ? null : name, state: null, author: null, after: null })
      }
    />
  );
}
