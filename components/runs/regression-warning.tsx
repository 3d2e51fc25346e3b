"use client";

import { useSelectedLayoutSegment } from "next/navigation";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { displayLine } from "@/lib/core/text";
import type { Check } from "@/lib/runs/check/check";

/** Stands above every page of a study but Runs, which opens with the same sentence. */
export function RegressionWarning({ sentence, link }: Pick<Check, "sentence" | "link">) {
  if (useSelectedLayoutSegment() === "runs") return null;
  return (
    <aside aria-label="Regression" className="px-4 pt-2.5">
      <Notice>
        {displayLine(sentence)}{" "}
        <Link className="font-medium underline underline-offset-2" href={link}>
          See the runs
        </Link>
      </Notice>
    </aside>
  );
}
