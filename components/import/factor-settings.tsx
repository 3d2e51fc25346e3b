"use client";

import { useId, useState } from "react";
import { Allowed, useViewer } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { useLiveData, useSave } from "@/components/studies/use-live-data";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { postJson, send } from "@/components/ui/request";
import { may } from "@/lib/access/visitor";
import { apiLink } from "@/lib/core/links";
import { type FactorsOverview, sourceText, valuesText } from "@/lib/import/factors/overview";

/** One click that splits a study's cells by a column. `factor` is `COLUMN` or `NAME=COLUMN`. */
export function MakeFactor({ factor }: { factor: string }) {
  const { slug } = useStudy();
  const { save, saving, error } = useSave();
  return (
    <Allowed to="manage" or="make it a factor">
      <button
        className="button"
        disabled={saving}
        onClick={() => save(() => postJson(apiLink(slug, "factors"), { factor }))}
      >
        {saving ? "Reading the records…" : "Make it a factor"}
      </button>
      <ErrorText>{error}</ErrorText>
    </Allowed>
  );
}

export function FactorSettings() {
  const url = apiLink(useStudy().slug, "factors");
  const manages = may(useViewer(), "manage");
  const loaded = useLiveData<FactorsOverview>(url);
  const { save, saving, error } = useSave();
  const [factor, setFactor] = useState("");
  const list = useId();

  async function add() {
    await postJson(url, { factor });
    setFactor("");
  }
  return (
    <PageSection
      id="factors"
      title="Own factors"
      about="Any column of the stored records can split the cells, as the model does. Trials keep their links and flags."
    >
      <ul className="space-y-2 empty:hidden">
        {loaded.data?.factors.map((own) => (
          <li key={own.name} className="flex items-center justify-between gap-3">
            <span className="min-w-0 wrap-anywhere">
              <span className="font-medium">{own.name}</span>: {valuesText(own.values)}{" "}
              <span className="text-muted">(from {sourceText(own)})</span>
            </span>
            {manages && (
              <button
                className="button"
                aria-label={`Remove ${own.name}`}
                disabled={saving}
                onClick={() => save(() => send(`${url}/${encodeURIComponent(own.name)}`, { method: "DELETE" }))}
              >
                Remove
              </button>
            )}
          </li>
        ))}
      </ul>
      {loaded.data?.factors.length === 0 && <p className="text-muted">This study has none.</p>}
      {manages && (
        <form
          className="flex flex-wrap items-center gap-2"
          onSubmit={(event) => {
            event.preventDefault();
            save(add);
          }}
        >
          <label className="flex items-center gap-2">
            Column
            <input
              required
              className="field w-56"
              list={list}
              placeholder="COLUMN, or NAME=COLUMN"
              value={factor}
              onChange={({ target }) => setFactor(target.value)}
            />
          </label>
          <datalist id={list}>
            {loaded.data?.candidates.map((column) => (
              <option key={column} value={column} />
            ))}
          </datalist>
          <button className="button" disabled={saving}>
            {saving ? "Reading the records…" : "Add factor"}
          </button>
        </form>
      )}
      <ErrorText>{error ?? loaded.error?.message}</ErrorText>
    </PageSection>
  );
}
