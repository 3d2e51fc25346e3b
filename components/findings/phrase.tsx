"use client";

import type { Phrase } from "@/lib/findings/types";
import { FindingsLink } from "./findings-link";

export function PhraseText({ phrase }: { phrase: Phrase }) {
  return phrase.map((part, index) =>
    typeof part === "string" ? (
      part
    ) : (
      <FindingsLink key={index} page="trials" view={part.answers} title={part.detail}>
        {part.text}
      </FindingsLink>
    ),
  );
}
