"use client";

import { useState } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { useViewer } from "@/components/access/viewer";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { jsonRequest, send } from "@/components/ui/request";
import { may } from "@/lib/access/visitor";
import { MAX_PRICE, type Price, type PricedModel } from "@/lib/core/cost";
import { plural } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { useStudy } from "./study-context";
import { useLiveData, useSave } from "./use-live-data";

const SIDES = ["input", "output"] as const;

/** A side that is left empty keeps the list's price, and with both empty the model has none of the team's own. */
function priceIn(typed: Record<keyof Price, string>, listed: Price | null): Price | null {
  if (typed.input === "" && typed.output === "") return null;
  return { input: Number(typed.input || listed?.input), output: Number(typed.output || listed?.output) };
}

function PriceForm({ priced }: { priced: PricedModel }) {
  const { model, own, listed, estimated, unknown } = priced;
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const saved = { input: String(own?.input ?? ""), output: String(own?.output ?? "") };
  const [typed, setTyped] = useState(saved);

  async function apply() {
    const prices = { [model]: priceIn(typed, listed) };
    await send(apiLink(slug, "grading"), jsonRequest({ prices, author: author.sign() }, "PATCH"));
  }
  return (
    <form
      className="flex flex-wrap items-center gap-x-3 gap-y-1.5"
      onSubmit={(event) => {
        event.preventDefault();
        save(apply);
      }}
    >
      <span className="w-full font-medium wrap-anywhere sm:w-48">{model}</span>
      {SIDES.map((side) => (
        <label key={side} className="flex items-center gap-1.5">
          {side} $
          <input
            type="number"
            step="any"
            min={0}
            max={MAX_PRICE}
            required={!listed && SIDES.some((each) => typed[each] !== "")}
            aria-label={`${side} price of ${model}`}
            className="field w-24"
            placeholder={String(listed?.[side] ?? "none")}
            value={typed[side]}
            onChange={({ target }) => setTyped({ ...typed, [side]: target.value })}
          />
        </label>
      ))}
      <span className="text-muted">
        {[
          estimated > 0 && `${plural(estimated, "trial")} estimated`,
          unknown > 0 && `${plural(unknown, "trial")} unknown`,
        ]
          .filter(Boolean)
          .join(", ")}
      </span>
      {SIDES.some((side) => typed[side] !== saved[side]) && (
        <>
          <AuthorField author={author} />
          <button className="button button-primary" disabled={saving}>
            {saving ? "Applying…" : "Apply"}
          </button>
        </>
      )}
      <ErrorText>{error}</ErrorText>
    </form>
  );
}

/** Shown only where a price would change a cost. */
export function PriceSettings() {
  const viewer = useViewer();
  const { data } = useLiveData<{ models: PricedModel[] }>(apiLink(useStudy().slug, "prices"));
  if (!data?.models.length) return null;
  return (
    <PageSection
      id="prices"
      title="Prices"
      about="Where a log has tokens but no cost, the cost is estimated from the list price. Type your own, in dollars for a million tokens, or clear it to go back."
    >
      <fieldset className="space-y-2.5" disabled={!may(viewer, "manage")}>
        {data.models.map((priced) => (
          <PriceForm key={JSON.stringify([priced.model, priced.own])} priced={priced} />
        ))}
      </fieldset>
    </PageSection>
  );
}
