"use client";

import { ArrowLeft, ChevronDown, ChevronUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useStudy } from "@/components/studies/study-context";
import { CopyLink } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { ANSWER_KEYS, flagKeys, Shortcuts } from "@/components/ui/shortcuts";
import { answersLink, heatmapLink, trialLink } from "@/lib/core/links";
import type { View } from "@/lib/core/view";

export interface Neighbours {
  previous: string | null;
  next: string | null;
}

export function TrialNav({ id, list, neighbours }: { id: string; list: View; neighbours: Neighbours }) {
  const { slug } = useStudy();
  const router = useRouter();
  const back = list.cell ? heatmapLink(slug, list) : answersLink(slug, list);
  // Stepping replaces the page, so that Back returns to the list however far one has read.
  const step = (to: string | null) => () => {
    if (to) router.replace(trialLink(slug, to, list));
  };
  const keys = [
    { key: "j", does: "Next answer", run: step(neighbours.next) },
    { key: "k", does: "Previous answer", run: step(neighbours.previous) },
    ...ANSWER_KEYS,
    ...flagKeys(),
    { key: "Escape", does: "Back to the list", run: () => router.push(back) },
  ];
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Link href={back} className="button">
        <ArrowLeft /> {list.cell ? "Cell" : "Answers"}
      </Link>
      <button className="button" disabled={!neighbours.previous} onClick={step(neighbours.previous)}>
        <ChevronUp /> <span className="max-sm:sr-only">Previous</span>
      </button>
      <button className="button" disabled={!neighbours.next} onClick={step(neighbours.next)}>
        <ChevronDown /> <span className="max-sm:sr-only">Next</span>
      </button>
      <CopyLink path={trialLink(slug, id)} />
      <Shortcuts keys={keys} />
    </div>
  );
}
