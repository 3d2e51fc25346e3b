"use client";

import { useState } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { useViewer } from "@/components/access/viewer";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { jsonRequest, send } from "@/components/ui/request";
import { may } from "@/lib/access/visitor";
import { plural } from "@/lib/core/format";
import { type GradingOverview, passMarkOn } from "@/lib/core/grading";
import { apiLink } from "@/lib/core/links";
import { parseScale, UNIT_SCALE } from "@/lib/core/trial";
import { PriceSettings } from "./price-settings";
import { useStudy } from "./study-context";
import { useLiveData, useSave } from "./use-live-data";

function GradingForm({ overview }: { overview: GradingOverview }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [marks, setMarks] = useState<Record<string, string>>({});
  const [emptyAsError, setEmptyAsError] = useState(overview.emptyAsError);
  const edited = Object.keys(marks).length > 0 || emptyAsError !== overview.emptyAsError;

  async function apply() {
    const passMarks = Object.fromEntries(Object.entries(marks).map(([name, text]) => [name, Number(text)]));
    await send(apiLink(slug, "grading"), jsonRequest({ passMarks, emptyAsError, author: author.sign() }, "PATCH"));
    setMarks({});
  }
  return (
    <form
      className="space-y-2.5"
      onSubmit={(event) => {
        event.preventDefault();
        save(apply);
      }}
    >
      {overview.scales.length === 0 && (
        <p className="text-muted">No trial has a graded score, so there is no pass mark to set.</p>
      )}
      {overview.scales.map(({ name, trials }) => {
        const scale = parseScale(name) ?? UNIT_SCALE;
        return (
          <label key={name} className="flex flex-wrap items-center gap-2">
            Pass mark for scores of {scale.min} to {scale.max}
            <input
              required
              type="number"
              step="any"
              {...scale}
              className="field w-20"
              value={marks[name] ?? passMarkOn(scale, overview)}
              onChange={({ target }) => setMarks({ ...marks, [name]: target.value })}
            />
            <span className="text-muted">{plural(trials, "trial")}</span>
          </label>
        );
      })}
      <label className="flex items-center gap-2">
        <input type="checkbox" checked={emptyAsError} onChange={({ target }) => setEmptyAsError(target.checked)} />
        <span>
          Count empty answers as errors, not failures{" "}
          <span className="text-muted">({plural(overview.emptyAnswers, "empty answer")})</span>
        </span>
      </label>
      <ErrorText>{error}</ErrorText>
      {edited && (
        <div className="flex flex-wrap items-center gap-3">
          <AuthorField author={author} />
          <button className="button button-primary" disabled={saving}>
            {saving ? "Applying…" : "Apply to every trial"}
          </button>
        </div>
      )}
    </form>
  );
}

export function GradingSettings() {
  const viewer = useViewer();
  const { data, error } = useLiveData<GradingOverview>(apiLink(useStudy().slug, "grading"));
  return (
    <>
      <PageSection
        id="grading"
        title="Grading"
        about="These apply at once, under every verdict, and can be changed back. Nothing is imported again."
      >
        <ErrorText>{error?.message}</ErrorText>
        <fieldset className="min-h-12" disabled={!may(viewer, "manage")}>
          {data && <GradingForm key={JSON.stringify([data.passMarks, data.emptyAsError])} overview={data} />}
        </fieldset>
      </PageSection>
      <PriceSettings />
    </>
  );
}
