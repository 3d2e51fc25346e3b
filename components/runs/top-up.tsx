"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { Allowed } from "@/components/access/viewer";
import { CoordinatesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { Dialog } from "@/components/ui/dialog";
import { type Coordinates, ownEntries } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import { pageLink } from "@/lib/core/links";
import { StartJob } from "./start-job";

/** Plans the trials that one model on one probe lacks. A run cannot give its trials other units or a study's own factors. */
export function TopUp({ at, perLength }: { at: Coordinates; perLength: number }) {
  const { slug } = useStudy();
  const router = useRouter();
  const [open, setOpen] = useState(false);
  const { model, probe, variant = "", unit, material } = at;
  if (!model || !probe || unit !== "tokens" || ownEntries(at).some(([name]) => name !== "material")) return null;
  return (
    <Allowed to="manage">
      <button className="button" onClick={() => setOpen(true)}>
        Plan these trials
      </button>
      {open && (
        <Dialog title="What it would take" onClose={() => setOpen(false)}>
          <p className="mb-3 wrap-anywhere">
            A run that brings <CoordinatesLabel at={{ model, probe }} /> up to {plural(perLength, "trial")} at each
            length, with fresh contexts.
          </p>
          <StartJob
            request={{ kind: "top-up", model, probe, variant, material, perLength }}
            action="Start the run"
            onStarted={() => router.push(pageLink(slug, "runs"))}
          />
        </Dialog>
      )}
    </Allowed>
  );
}
