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
import type { brokenInBrief } from "@/lib/findings/trust/controls";

const WARNINGS = {
  leaks: { lead: "The no-needle control leaks", so: "a pass there need not mean that the needle was read" },
  fails: { lead: "The counterfactual control fails", so: "a correction there is not reliably followed" },
};

export function ControlWarning({ broken }: { broken: ReturnType<typeof brokenInBrief> }) {
  const view = useView().shown;
  const { slug } = useStudy();
  const { titled } = useNames();
  return broken.map(({ status, first, more }) => {
    const { lead, so } = WARNINGS[status];
    return (
      <Notice key={status}>
        {lead} for {displayLine(first.map((at) => seriesLabel(titled(at))).join(", "))}
        {more > 0 && ` and ${more} more`}, so {so}.{" "}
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
