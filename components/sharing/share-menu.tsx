"use client";

import { Share } from "lucide-react";
import { useState } from "react";
import useSWRImmutable from "swr/immutable";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { CopyLink } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { heatmapLink } from "@/lib/core/links";
import type { View } from "@/lib/core/view";
import type * as Tools from "./share-options";

// Most visits share nothing, so this loads when the menu is opened. A failure stays inside the menu.
const useTools = () => useSWRImmutable<typeof Tools, Error>("share-tools", () => import("./share-options"));

function Options({ view, onPin }: { view: View; onPin: (view: View) => void }) {
  const { slug } = useStudy();
  const { data: tools, error } = useTools();
  if (tools) return <tools.ShareOptions view={view} onPin={onPin} />;
  if (!error) return <p className="h-44 p-1.5 text-muted">Loading…</p>;
  return (
    <div className="space-y-1.5">
      <Notice>The server does not answer. Pins, Markdown and exports need it, but the link can be copied.</Notice>
      <CopyLink path={heatmapLink(slug, view)} />
    </div>
  );
}

function Pinning(props: { view: View; onClose: () => void }) {
  const { data: tools } = useTools();
  return tools && <tools.PinDialog {...props} />;
}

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
          <Options view={view} onPin={setPinning} />
        </div>
      </Popover>
      {pinning && <Pinning view={pinning} onClose={() => setPinning(null)} />}
    </>
  );
}
