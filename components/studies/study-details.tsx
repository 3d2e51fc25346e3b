"use client";

import { type ChangeEvent, useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { jsonRequest, send } from "@/components/ui/request";
import { apiLink } from "@/lib/core/links";
import { MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH } from "@/lib/core/study";
import { useStudy } from "./study-context";
import { useSave } from "./use-live-data";

type Field = "title" | "slug" | "description";

export function StudyDetails() {
  const study = useStudy();
  const { save, saving, error } = useSave();
  // Only the fields that were typed in are sent, so that someone else's edit of another is kept.
  const [edit, setEdit] = useState<Partial<Record<Field, string>>>({});
  const [savedAfter, setSavedAfter] = useState<typeof study | null>(null);
  const stored = JSON.stringify([study.title, study.slug, study.description]);
  if (savedAfter && JSON.stringify([savedAfter.title, savedAfter.slug, savedAfter.description]) !== stored) {
    if (Object.keys(edit).length > 0) setEdit({});
  }
  const bind = (field: Field) => ({
    className: "field block w-full",
    value: edit[field] ?? study[field] ?? "",
    onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      setSavedAfter(null);
      setEdit({ ...edit, [field]: event.target.value });
    },
  });
  return (
    <PageSection
      title="This study"
      about="After a change of slug, links, pins and scripts that use the old one still work."
    >
      <form
        className="grid max-w-2xl gap-3 sm:grid-cols-2"
        onSubmit={(event) => {
          event.preventDefault();
          save(async () => {
            await send(apiLink(study.slug, ""), jsonRequest(edit, "PATCH"));
            setSavedAfter(study);
          });
        }}
      >
        <label className="space-y-1">
          <span className="caption block">Title</span>
          <input maxLength={MAX_TITLE_LENGTH} placeholder={study.slug} {...bind("title")} />
        </label>
        <label className="space-y-1">
          <span className="caption block">Slug, as in links</span>
          <input required spellCheck={false} autoCapitalize="none" {...bind("slug")} />
        </label>
        <label className="space-y-1 sm:col-span-2">
          <span className="caption block">Description</span>
          <textarea rows={3} maxLength={MAX_DESCRIPTION_LENGTH} {...bind("description")} />
        </label>
        <div className="flex flex-wrap items-center gap-3 sm:col-span-2">
          <button
            className="button button-primary"
            disabled={saving || savedAfter !== null || Object.keys(edit).length === 0}
          >
            Save the study
          </button>
          <span role="status" className="text-muted">
            {savedAfter && "Saved."}
          </span>
          <ErrorText>{error}</ErrorText>
        </div>
      </form>
    </PageSection>
  );
}
