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

export function UndoBatch({ id, undoneBy }: { id: number; undoneBy: string | null }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [result, setResult] = useState<{ left: number } | null>(null);
  if (result !== null || undoneBy !== null) {
    return (
      <p role="status" className="text-muted">
        Undone{undoneBy !== null && ` by ${undoneBy}`}.
        {result !== null && result.left > 0 && ` ${plural(result.left, "flag")} had been ruled on since, and stayed.`}
      </p>
    );
  }
  return (
    <Allowed to="review">
      <form
        className="flex flex-wrap items-center gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          save(async () => setResult(await postJson(apiLink(slug, `batches/${id}/undo`), { author: author.sign() })));
        }}
      >
        {author.asking && <AuthorField author={author} />}
        <button className="button" disabled={saving}>
          <Undo2 /> Undo the batch
        </button>
        <ErrorText>{error}</ErrorText>
      </form>
    </Allowed>
  );
}
