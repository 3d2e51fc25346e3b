"use client";

import type { ReactNode } from "react";
import { Filters } from "@/components/studies/filters";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { VerdictSwitch } from "@/components/studies/view-controls";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { SubNav } from "@/components/ui/sub-nav";
import { type Dimension, DIMENSIONS } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import { pageLink } from "@/lib/core/links";
import { unknownValueNotices } from "@/lib/core/notices";
import type { FactorValues } from "@/lib/core/study";
import { carried, SERIES_DIMENSIONS } from "@/lib/core/view";
import { findingsParams } from "@/lib/findings/params";

const USUAL_MARGINS = [0.5, 1, 2, 3, 5, 10, 15, 20];

export function MarginSelect({ label, margin }: { label: string; margin: number }) {
  const { go } = useView(findingsParams.names);
  const options = [...new Set([...USUAL_MARGINS, margin])].sort((a, b) => a - b);
  return (
    <Select
      label={label}
      options={options}
      value={margin}
      render={(points) => plural(points, "point")}
      onChange={(points) => go({}, { margin: String(points) })}
    />
  );
}

const PAGES = {
  findings: "Findings",
  "findings/curves": "Curves",
  "findings/trust": "Can it be trusted?",
  "findings/precision": "Precision",
  "findings/budget": "Context budget",
  "findings/compare": "Compare",
};

interface Props {
  title: string;
  values: FactorValues;
  problems: string[];
  /** The dimensions that this page can be filtered by. */
  filterBy?: readonly Dimension[];
  ownParams?: readonly string[];
  tools?: ReactNode;
  children: ReactNode;
}

export function FindingsFrame({
  title,
  values,
  problems,
  filterBy = SERIES_DIMENSIONS,
  ownParams,
  tools,
  children,
}: Props) {
  const { slug } = useStudy();
  const control = useView(ownParams);
  const { shown } = control;
  const links = Object.entries(PAGES).map(([page, name]) => ({
    title: name,
    href: pageLink(slug, page, carried(shown)),
  }));
  const idle = DIMENSIONS.filter((name) => shown.filters[name] && !filterBy.includes(name));
  const notices = [
    ...problems,
    ...unknownValueNotices(shown, values),
    ...idle.map((name) => `The filter on ${name} does not apply here: this page is about whole series.`),
  ];
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <h1 className="sr-only">{title}</h1>
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <div className="flex flex-wrap items-center gap-2">
          <SubNav label="Findings" links={links} />
          <VerdictSwitch control={control} />
          <Filters control={control} values={values} among={filterBy} />
          <div className="flex flex-wrap items-center gap-2 lg:ml-auto">{tools}</div>
        </div>
        <Notices texts={notices} />
      </div>
      {children}
    </main>
  );
}
