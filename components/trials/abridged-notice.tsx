"use client";

import { useStudy } from "@/components/studies/study-context";
import { Notice } from "@/components/ui/notice";
import { apiLink } from "@/lib/core/links";
import type { ShownTexts, TextField } from "@/lib/trials/shown-trial";

const NAMES: Record<TextField, string> = {
  answer: "answer",
  question: "question",
  gold: "expected answer",
  error: "error",
};

/** Says that one of a trial's texts is not all there, if so, and where the rest is. */
export function AbridgedNotice({ id, gaps, field }: { id: string; gaps: ShownTexts["gaps"]; field: TextField }) {
  const { slug } = useStudy();
  const count = gaps[field]?.length ?? 0;
  if (count === 0) return null;
  return (
    <Notice>
      This {NAMES[field]} is too long for a page, which shows its start{count > 1 && ", each marked passage,"} and its
      end.{" "}
      <a
        download
        href={`${apiLink(slug, `trials/${id}/text`)}?of=${field}`}
        className="font-medium underline underline-offset-2"
      >
        Download the whole {NAMES[field]}
      </a>
    </Notice>
  );
}
