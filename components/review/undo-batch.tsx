"use client";

import { Undo2 } from "lucide-react";
import { useState } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { Allowed } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { ErrorText } from "@/components/ui/notice";
import { postJson } from "@/components/ui/request";
import { plural } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import type { Batch } from "@/lib/review/batch";

export function UndoBatch({ batch }: { batch: Pick<Batch, "id" | "flags" | "undone" | "undoneBy"> }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [reply, setReply] = useState({ left: batch.flags });
  const left = Math.min(reply.left, batch.flags - batch.undone);
  const by = batch.undoneBy === null ? "" : ` by ${displayLine(batch.undoneBy)}`;
  const undo = async () =>
    setReply(await postJson(apiLink(slug, `batches/${batch.id}/undo`), { author: author.sign() }));
  return (
    <div className="max-w-md space-y-2">
      {left < batch.flags && (
        <p role="status" className="text-muted">
          {left === 0
            ? `Undone${by}.`
            : `Partly undone${by}. ${plural(left, "flag")} had been ruled on since, and stayed.`}
        </p>
      )}
      {left > 0 && (
        <Allowed to="review">
          <form
            className="flex flex-wrap items-center gap-2"
            onSubmit={(event) => {
              event.preventDefault();
              save(undo);
            }}
          >
            {author.asking && <AuthorField author={author} />}
            <button className="button" disabled={saving}>
              <Undo2 /> {left < batch.flags ? "Undo the rest" : "Undo the batch"}
            </button>
            <ErrorText>{error}</ErrorText>
          </form>
        </Allowed>
      )}
    </div>
  );
}
