"use client";

import { useStudy } from "@/components/studies/study-context";
import type { Phrase } from "@/lib/findings/types";
import { FindingsLink } from "./findings-link";

export function PhraseText({ phrase }: { phrase: Phrase }) {
  const { slug } = useStudy();
  return phrase.map((part, index) =>
    typeof part === "string" ? (
      part
    ) : (
      <FindingsLink key={index} page="trials" view={part.answers}>
        {part.text}
      </FindingsLink>
    ),
  );
}
