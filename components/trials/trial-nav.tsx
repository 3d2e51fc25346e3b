"use client";

import { ArrowLeft, ChevronDown, ChevronUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useStudy } from "@/components/studies/study-context";
import { CopyLink } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { ANSWER_KEYS, flagKeys, Shortcuts } from "@/components/ui/shortcuts";
import { trialLink } from "@/lib/core/links";
import { answerLink, type List, listLink, listName, type Neighbours } from "@/lib/trials/origin";
import { useVisit } from "./use-place";

export function TrialNav({ id, list, neighbours }: { id: string; list: List; neighbours: Neighbours }) {
  const { slug } = useStudy();
  const router = useRouter();
  const back = listLink(slug, list);
  useVisit(answerLink(slug, id, list));
  // Stepping replaces the page, so that Back returns to the list however far one has read.
  const step = (to: string | null) => () => {
    if (to) router.replace(answerLink(slug, to, list));
  };
  const keys = [
    { key: "j", does: "Next answer", run: step(neighbours.next), repeats: true },
    { key: "k", does: "Previous answer", run: step(neighbours.previous), repeats: true },
    ...ANSWER_KEYS,
    ...flagKeys(),
    { key: "Escape", does: "Back to the list", run: () => router.push(back, { scroll: false }) },
  ];
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Link href={back} scroll={false} className="button">
        <ArrowLeft /> {listName(list.from)}
      </Link>
      <button className="button" disabled={!neighbours.previous} onClick={step(neighbours.previous)}>
        <ChevronUp /> <span className="max-sm:sr-only">Previous</span>
      </button>
      <button className="button" disabled={!neighbours.next} onClick={step(neighbours.next)}>
        <ChevronDown /> <span className="max-sm:sr-only">Next</span>
      </button>
      <CopyLink path={trialLink(slug, id, { verdict: list.view.verdict })} />
      <Shortcuts keys={keys} />
    </div>
  );
}
