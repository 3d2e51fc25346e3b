"use client";

import { Share } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useView } from "@/components/studies/use-view";
import { Popover } from "@/components/ui/popover";
import type { View } from "@/lib/core/view";

// Most visits share nothing, so these load when they are opened.
const ShareOptions = lazy(() => import("./share-options"));
const PinDialog = lazy(() => import("./pin-dialog"));

export function ShareMenu() {
  const view = useView().shown;
  const [pinning, setPinning] = useState<View | null>(null);
  const trigger = (
    <button className="button">
      <Share /> Share or export
    </button>
  );
  return (
    <>
      <Popover label="Share or export" align="end" trigger={trigger}>
        <div className="w-72">
          <Suspense fallback={<p className="h-44 p-1.5 text-muted">Loading…</p>}>
            <ShareOptions view={view} onPin={setPinning} />
          </Suspense>
        </div>
      </Popover>
      <Suspense>{pinning && <PinDialog view={pinning} onClose={() => setPinning(null)} />}</Suspense>
    </>
  );
}
