"use client";

import { useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { Pager } from "@/components/ui/pager";
import { postJson } from "@/components/ui/request";
import { MISSING } from "@/lib/core/condition";
import { titleOf } from "@/lib/core/labels";
import { apiLink } from "@/lib/core/links";
import { isCut, MAX_NAME_LENGTH, MOST_VALUES_LISTED, NAMEABLE, type Nameable } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { useNames } from "./names";
import { useStudy } from "./study-context";
import { useFoundValues } from "./use-found-values";
import { useSave } from "./use-live-data";

const PER_PAGE = 10;

function NameForm({ factor, value }: { factor: Nameable; value: string }) {
  const { slug } = useStudy();
  const { names, titles } = useNames();
  const { save, saving, error } = useSave();
  const stored = names.find((each) => each.factor === factor && each.value === value)?.name ?? "";
  // A draft is of the name it began from, and gives way when that changes.
  const [draft, setDraft] = useState<{ of: string; text: string } | null>(null);
  const name = draft?.of === stored ? draft.text : stored;
  if (draft && draft.of !== stored) setDraft(null);
  return (
    <form
      className="space-y-1"
      onSubmit={(event) => {
        event.preventDefault();
        save(() => postJson(apiLink(slug, "names"), { factor, value, name }));
      }}
    >
      <div className="flex items-center gap-2">
        <span className="w-2/5 shrink-0 wrap-anywhere">{displayLine(value)}</span>
        <input
          aria-label={`Display name of the ${factor} ${displayLine(value)}`}
          className="field min-w-0 flex-1"
          maxLength={MAX_NAME_LENGTH}
          placeholder={titleOf(titles, factor, value)}
          value={name}
          onChange={(event) => setDraft({ of: stored, text: event.target.value })}
        />
        {displayLine(name) !== stored && (
          <button className="button button-primary" disabled={saving}>
            Save
          </button>
        )}
      </div>
      <ErrorText>{error}</ErrorText>
    </form>
  );
}

function NameList({ factor, listed }: { factor: Nameable; listed: string[] }) {
  const [search, setSearch] = useState("");
  const found = useFoundValues(factor, listed, search);
  const values = found.slice(0, MOST_VALUES_LISTED).filter((value) => value !== MISSING);
  const [asked, setPage] = useState(1);
  const page = Math.min(asked, Math.ceil(values.length / PER_PAGE) || 1);
  return (
    <div className="min-w-0 space-y-1.5">
      <h3 className="caption capitalize">{factor}s</h3>
      {listed.length > PER_PAGE && (
        <input
          aria-label={`Find a ${factor}`}
          placeholder="Find…"
          className="field w-full"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {values.slice((page - 1) * PER_PAGE, page * PER_PAGE).map((value) => (
        <NameForm key={value} factor={factor} value={value} />
      ))}
      <Pager things={`${factor}s`} page={page} size={PER_PAGE} total={values.length} onChange={setPage} />
      {isCut(found) && <p className="text-right text-muted">There are more: type to find them.</p>}
    </div>
  );
}

export function DisplayNames({ values }: { values: Record<Nameable, string[]> }) {
  if (values.model.length === 0) return null;
  return (
    <PageSection
      title="Display names"
      about="What pages call a model or probe. Links, the API and exports keep the real value. Empty a name to remove it."
    >
      <div className="grid gap-x-10 gap-y-4 md:grid-cols-2">
        {NAMEABLE.map(
          (factor) =>
            values[factor].some((value) => value !== MISSING) && (
              <NameList key={factor} factor={factor} listed={values[factor]} />
            ),
        )}
      </div>
    </PageSection>
  );
}
