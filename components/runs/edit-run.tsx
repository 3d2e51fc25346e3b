"use client";

import { type ChangeEvent, useState } from "react";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText } from "@/components/ui/notice";
import { jsonRequest, send } from "@/components/ui/request";
import { apiLink } from "@/lib/core/links";
import { MAX_COMMIT_LENGTH, MAX_RUN_LABEL, MAX_RUN_NOTE, type Run } from "@/lib/core/run";
import type { RunEdit } from "@/lib/runs/runs";

export function EditRun({ run, onClose }: { run: Run; onClose: () => void }) {
  const { slug } = useStudy();
  const { save, saving, error } = useSave();
  // Only the fields that were typed in are sent, so that someone else's edit of another is kept.
  const [edit, setEdit] = useState<RunEdit>({});
  const bind = (field: keyof RunEdit) => ({
    className: "field block w-full",
    value: edit[field] ?? run[field] ?? "",
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setEdit({ ...edit, [field]: event.target.value }),
  });
  return (
    <Dialog title="Edit the run" onClose={onClose}>
      <form
        className="space-y-3"
        onSubmit={(event) => {
          event.preventDefault();
          save(async () => {
            await send(apiLink(slug, `runs/${run.id}`), jsonRequest(edit, "PATCH"));
            onClose();
          });
        }}
      >
        <label className="block space-y-1">
          <span className="caption block">Label</span>
          <input data-autofocus required maxLength={MAX_RUN_LABEL} {...bind("label")} />
        </label>
        <p className="text-xs text-muted">Links and scripts that name the run need its new label.</p>
        <label className="block space-y-1">
          <span className="caption block">Commit</span>
          <input spellCheck={false} maxLength={MAX_COMMIT_LENGTH} {...bind("commit")} />
        </label>
        <label className="block space-y-1">
          <span className="caption block">Note</span>
          <textarea rows={3} maxLength={MAX_RUN_NOTE} {...bind("note")} />
        </label>
        <ErrorText>{error}</ErrorText>
        <button className="button button-primary" disabled={saving || Object.keys(edit).length === 0}>
          Save the run
        </button>
      </form>
    </Dialog>
  );
}
