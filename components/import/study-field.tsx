import { useCallback, useEffect, useId, useState } from "react";
import { getJson } from "@/components/ui/request";
import { messageOf } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { isSlug } from "@/lib/core/study";
import type { SavedMapping } from "@/lib/import/mapping";

interface Catalog {
  formats: string[];
  mappings: SavedMapping[];
  studies: { slug: string; trials: number; formerSlugs: string[] }[];
}

/** What the server offers an import to choose from. */
export function useCatalog() {
  const [catalog, setCatalog] = useState<Catalog>({ formats: [], mappings: [], studies: [] });
  const [error, setError] = useState<string | null>(null);
  const reload = useCallback(() => {
    getJson<Catalog>("/api/ui/import-choices").then(
      (loaded) => {
        setCatalog(loaded);
        setError(null);
      },
      (thrown: unknown) => setError(`The studies and saved mappings could not be listed. ${messageOf(thrown)}`),
    );
  }, []);
  useEffect(reload, [reload]);
  return { ...catalog, error, reload };
}

interface Props {
  slug: string;
  studies: Catalog["studies"];
  onChange: (slug: string) => void;
}

export function StudyField({ slug, studies, onChange }: Props) {
  const id = useId();
  const existing = studies.find((study) => study.slug === slug || study.formerSlugs.includes(slug));
  const valid = isSlug(slug);
  return (
    <div className="flex flex-wrap items-center gap-2">
      <label htmlFor={id} className="font-medium">
        Study
      </label>
      <input
        id={id}
        className="field w-48"
        value={slug}
        aria-invalid={!valid}
        aria-describedby={`${id}-hint`}
        onChange={({ target }) => onChange(target.value)}
      />
      {studies.length > 0 && (
        <select
          aria-label="Add to an existing one"
          className="field max-w-44"
          value={existing?.slug ?? ""}
          onChange={({ target }) => onChange(target.value)}
        >
          <option value="">or pick one…</option>
          {studies.map((study) => (
            <option key={study.slug}>{study.slug}</option>
          ))}
        </select>
      )}
      <span id={`${id}-hint`} className={valid ? "text-muted" : "text-fail"}>
        {!valid && "Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit."}
        {existing && existing.slug !== slug && `That is the former name of ${existing.slug}. `}
        {valid && (existing ? `Adds to its ${plural(existing.trials, "trial")}.` : "A new study.")}
      </span>
    </div>
  );
}
