"use client";

import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { seriesLabel } from "@/lib/core/labels";
import { pageLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { carried } from "@/lib/core/view";
import { seriesFilters } from "@/lib/findings/series";
import type { BrokenControl } from "@/lib/findings/trust/controls";

const MOST_NAMED = 3;

const WARNINGS = [
  { status: "leaks", lead: "The no-needle control leaks", so: "a pass there need not mean that the needle was read" },
  { status: "fails", lead: "The counterfactual control fails", so: "a correction there is not reliably followed" },
];

export function ControlWarning({ broken }: { broken: BrokenControl[] }) {
  const view = useView().shown;
  const { slug } = useStudy();
  const { named } = useNames();
  return WARNINGS.map(({ status, lead, so }) => {
    const names = broken.filter((control) => control.status === status).map(({ at }) => seriesLabel(named(at)));
    if (names.length === 0) return null;
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    return (
      <Notice key={status}>
        {lead} for {displayLine(names.slice(0, MOST_NAMED).join(", "))}
        {more}, so {so}.{" "}
        <Link
          className="font-medium underline underline-offset-2"
          href={`${pageLink(slug, "findings/evidence", { ...carried(view), filters: seriesFilters(view.filters) })}#checks`}
        >
          See the controls
        </Link>
      </Notice>
    );
  });
}
