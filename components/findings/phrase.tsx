"use client";

import { useStudy } from "@/components/studies/study-context";
import { Link } from "@/components/ui/link";
import { answersLink } from "@/lib/core/links";
import type { Phrase } from "@/lib/findings/types";

export function PhraseText({ phrase }: { phrase: Phrase }) {
  const { slug } = useStudy();
  return phrase.map((part, index) =>
    typeof part === "string" ? (
      part
    ) : (
      <Link key={index} className="link" href={answersLink(slug, part.answers)}>
        {part.text}
      </Link>
    ),
  );
}
