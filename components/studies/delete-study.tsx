"use client";

import { Trash2 } from "lucide-react";
import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { jsonRequest, send } from "@/components/ui/request";
import { messageOf } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { useStudy } from "./study-context";

function Confirmation() {
  const { slug, trials, watch } = useStudy();
  const [confirm, setConfirm] = useState("");
  const [deleting, setDeleting] = useState(false);
  const [error, setError] = useState<string | null>(null);
  async function remove() {
    setDeleting(true);
    watch(false);
    try {
      await send(apiLink(slug, ""), jsonRequest({ confirm }, "DELETE"));
      // A whole load, which empties the browser's cache of this slug.
      window.location.replace("/");
    } catch (thrown) {
      setError(messageOf(thrown));
      setDeleting(false);
      watch(true);
    }
  }
  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        void remove();
      }}
    >
      <p>This deletes {plural(trials, "trial")}, any withdrawn imports, and every flag and pin. It cannot be undone.</p>
      <label className="block space-y-1">
        <span className="block wrap-anywhere">
          Type <b>{slug}</b> to confirm
        </span>
        <input
          data-autofocus
          autoComplete="off"
          autoCapitalize="none"
          className="field w-full"
          value={confirm}
          onChange={(event) => setConfirm(event.target.value)}
        />
      </label>
      <ErrorText>{error}</ErrorText>
      <button className="button border-fail font-medium text-fail" disabled={confirm !== slug || deleting}>
        {deleting ? "Deleting…" : "Delete for good"}
      </button>
    </form>
  );
}

export function DeleteStudy() {
  const [asking, setAsking] = useState(false);
  return (
    <PageSection
      title="Delete"
      about="Removes the study for everyone, with its flags and pins. To keep a copy, export it from the Answers page first."
    >
      <button className="button text-fail" onClick={() => setAsking(true)}>
        <Trash2 /> Delete this study
      </button>
      {asking && (
        <Dialog title="Delete this study?" onClose={() => setAsking(false)}>
          <Confirmation />
        </Dialog>
      )}
    </PageSection>
  );
}
