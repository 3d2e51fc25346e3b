"use client";

import { ArrowLeft } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { Link } from "@/components/ui/link";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Pager } from "@/components/ui/pager";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import type { Coordinates } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import { pageLink } from "@/lib/core/links";
import { encodeValue } from "@/lib/core/params";
import { carried } from "@/lib/core/view";
import type { CurveKind } from "@/lib/findings/curve";
import { evidenceParams } from "@/lib/findings/params";

/** A link to Evidence that keeps the margin: to one series, or with no `cell`, to all of them. */
export function EvidenceLink({
  cell,
  className = "link",
  children,
}: {
  cell: Coordinates | null;
  className?: string;
  children: ReactNode;
}) {
  const { slug } = useStudy();
  const { shown } = useView(evidenceParams.names);
  const margin = useSearchParams().get("margin");
  const link = pageLink(slug, "findings/evidence", { ...carried(shown), cell });
  const kept = margin === null ? "" : `${link.includes("?") ? "&" : "?"}margin=${encodeValue(margin)}`;
  return (
    <Link className={className} href={link + kept}>
      {children}
    </Link>
  );
}

export function AllSeriesLink() {
  return (
    <EvidenceLink cell={null} className="link mb-3 flex w-fit items-center gap-1">
      <ArrowLeft /> All models and probes
    </EvidenceLink>
  );
}

const USUAL_MARGINS = [0.5, 1, 2, 3, 5, 10, 15, 20];

export function MarginSelect({ margin, ownParams }: { margin: number; ownParams: readonly string[] }) {
  const { go } = useView(ownParams);
  const options = [...new Set([...USUAL_MARGINS, margin])].sort((a, b) => a - b);
  return (
    <Select
      label="Holds within"
      options={options}
      value={margin}
      render={(points) => plural(points, "point")}
      onChange={(points) => go({}, { margin: String(points) })}
    />
  );
}

interface ChartControlsProps {
  kinds: CurveKind[];
  kind: CurveKind;
  page: number;
  size: number;
  total: number;
}

export function ChartControls({ kinds, kind, page, size, total }: ChartControlsProps) {
  const { go, pending } = useView(evidenceParams.names);
  const options = [...new Set([...kinds, kind])];
  return (
    <div className="ml-auto flex flex-wrap items-center gap-x-4">
      {pending && <LoadingBar />}
      {total > 0 && options.length > 1 && (
        <Segmented
          label="Charts"
          options={options}
          value={kind}
          onChange={(next) => go({}, { curve: next === "length" ? null : next })}
          render={(option) => `By ${option}`}
        />
      )}
      <Pager
        things="charts"
        page={page}
        size={size}
        total={total}
        onChange={(to) => go({}, { page: to === 1 ? null : String(to) })}
      />
    </div>
  );
}
