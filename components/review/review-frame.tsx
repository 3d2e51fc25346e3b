"use client";

import type { ReactNode } from "react";
import { Filters } from "@/components/studies/filters";
import { useStudy } from "@/components/studies/study-context";
import type { ViewControl } from "@/components/studies/use-view";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { SubNav } from "@/components/ui/sub-nav";
import { pageLink } from "@/lib/core/links";
import { unknownValueNotices } from "@/lib/core/notices";
import type { FactorValues } from "@/lib/core/study";
import { carried, pickFilters, type View } from "@/lib/core/view";

const PAGES = { review: "Flags", "review/sample": "Audit", scorers: "Scorers" };

export interface Filterable {
  values: FactorValues;
  problems: string[];
}

/** On the Audit page, `seed` draws the sample and is no filter. */
const withoutSeed = (view: View): View => ({ ...view, filters: pickFilters(view.filters, (name) => name !== "seed") });

interface Props {
  control: ViewControl;
  /** Of a page that is reached from Flags, and has no tab. */
  title?: string;
  filterable?: Filterable;
  tools?: ReactNode;
  keys?: ReactNode;
  children: ReactNode;
}

export function ReviewFrame({ control, title, filterable, tools, keys, children }: Props) {
  const { slug } = useStudy();
  const links = Object.entries(PAGES).map(([page, name]) => ({
    title: name,
    href: pageLink(slug, page, carried(page === "review/sample" ? withoutSeed(control.shown) : control.shown)),
  }));
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <h1 className="sr-only">Review of {slug}</h1>
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <div className="flex flex-wrap items-center gap-2">
          <SubNav label="Review" links={links} />
          {title && <h2 className="mr-3 border-l pl-4 font-semibold">{title}</h2>}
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
