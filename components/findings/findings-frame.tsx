"use client";

import type { ReactNode } from "react";
import { Filters } from "@/components/studies/filters";
import { useStudy } from "@/components/studies/study-context";
import { useView, type ViewControl } from "@/components/studies/use-view";
import { VerdictSwitch } from "@/components/studies/view-controls";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { SubNav } from "@/components/ui/sub-nav";
import { entriesOf } from "@/lib/core/condition";
import { dimensionLabel } from "@/lib/core/labels";
import { pageLink } from "@/lib/core/links";
import { unknownValueNotices } from "@/lib/core/notices";
import { hasStrategies, type FactorValues, splittingFactors } from "@/lib/core/study";
import { carried } from "@/lib/core/view";
import { appliesToSeries } from "@/lib/findings/series";

/** Whether each own factor splits the trials, or is pooled. */
function SplitSwitches({ control: { view, go }, names }: { control: ViewControl; names: string[] }) {
  return names.map((name) => {
    const pooled = view.pool.includes(name);
    const pool = pooled ? view.pool.filter((other) => other !== name) : [...view.pool, name];
    return (
      <label key={name} className="button cursor-pointer">
        <input type="checkbox" checked={!pooled} onChange={() => go({ pool })} /> Split by {name}
      </label>
    );
  });
}

const PAGES = {
  findings: "Summary",
  "findings/evidence": "Evidence",
  "findings/compare": "Compare",
};
const WITH_STRATEGIES = { ...PAGES, "findings/strategies": "Strategies" };

interface Props {
  title: string;
  values: FactorValues;
  problems: string[];
  /** False for a page that is not about whole series, and so can heed every filter. */
  ofSeries?: boolean;
  ownParams?: readonly string[];
  /** The own factors that this page offers no choice of pooling. */
  neverPooled?: readonly string[];
  tools?: ReactNode;
  children: ReactNode;
}

export function FindingsFrame(props: Props) {
  const { title, values, problems, ofSeries = true, ownParams, neverPooled, tools, children } = props;
  const { slug } = useStudy();
  const control = useView(ownParams);
  const { shown } = control;
  const links = Object.entries(hasStrategies(values) ? WITH_STRATEGIES : PAGES).map(([page, name]) => ({
    title: name,
    href: pageLink(slug, page, carried(shown)),
  }));
  const idle = entriesOf(shown.filters).filter(([name]) => ofSeries && !appliesToSeries(name));
  const notices = [
    ...problems,
    ...unknownValueNotices(shown, values),
    ...idle.map(
      ([name]) => `The filter on ${dimensionLabel(name)} does not apply here: this page is about whole series.`,
    ),
  ];
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <h1 className="sr-only">{title}</h1>
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <div className="flex flex-wrap items-center gap-2">
          <SubNav label="Findings" links={links} />
          <VerdictSwitch control={control} />
          <Filters control={control} values={values} among={ofSeries ? appliesToSeries : undefined} />
          <SplitSwitches control={control} names={splittingFactors(values, neverPooled)} />
          <div className="flex flex-wrap items-center gap-2 lg:ml-auto">{tools}</div>
        </div>
        <Notices texts={notices} />
      </div>
      {children}
    </main>
  );
}
