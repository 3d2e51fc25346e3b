"use client";

import { clsx } from "clsx";
import { ListFilter, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Popover } from "@/components/ui/popover";
import { isBand } from "@/lib/core/bands";
import { type Dimension, entriesOf } from "@/lib/core/condition";
import { dimensionLabel, holdsText } from "@/lib/core/labels";
import { LATEST_RUN } from "@/lib/core/run";
import { type FactorValues, MOST_VALUES_LISTED, valuesIn } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { scopeOf } from "@/lib/core/view";
import { useNames } from "./names";
import { useFoundValues } from "./use-found-values";
import type { ViewControl } from "./use-view";

const SEARCHABLE_FROM = 12;

interface Props {
  control: ViewControl;
  values: FactorValues;
  /** The dimensions on offer, where not all are. */
  among?: (dimension: Dimension) => boolean;
}

function setFilter({ view, go }: ViewControl, dimension: Dimension, chosen: string[]) {
  const { [dimension]: _, ...others } = view.filters;
  const filters = chosen.length > 0 ? { ...others, [dimension]: chosen } : others;
  const cellSurvives = !Object.values(scopeOf({ filters, cell: view.cell })).some((kept) => kept?.length === 0);
  go({ filters, cell: cellSurvives ? view.cell : null });
}

function useValueLabel(values: FactorValues) {
  const { label } = useNames();
  return (dimension: Dimension, value: string) =>
    dimension === "run" && value === LATEST_RUN ? `${value} (${values.run.at(-1) ?? "none"})` : label(dimension, value);
}

function ValueList({ control, values, dimension }: Props & { dimension: Dimension }) {
  const label = useValueLabel(values);
  const [search, setSearch] = useState("");
  const found = useFoundValues(dimension, valuesIn(values, dimension), search);
  const options = dimension === "run" ? [LATEST_RUN, ...found.toReversed()] : found;
  const chosen = scopeOf({ filters: control.view.filters, cell: null })[dimension] ?? [];
  const matching = [...new Set([...options, ...chosen])].filter((value) => holdsText(label, dimension, value, search));
  const toggle = (value: string) =>
    setFilter(
      control,
      dimension,
      chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value],
    );
  return (
    <div role="group" aria-label={dimension} className="max-h-80 w-56 overflow-auto">
      {(options.length >= SEARCHABLE_FROM ||
        valuesIn(values, dimension).length >= SEARCHABLE_FROM ||
        search !== "") && (
        <input
          aria-label={`Find a ${dimension}`}
          placeholder="Find…"
          className="field mb-1 w-full -outline-offset-1"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {matching.slice(0, MOST_VALUES_LISTED).map((value) => (
        <label
          key={value}
          className="flex min-h-7 cursor-pointer items-center gap-2 rounded px-2 wrap-anywhere hover:bg-hover"
        >
          <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
          {label(dimension, value)}
        </label>
      ))}
      {matching.length > MOST_VALUES_LISTED && <p className="px-2 py-1 text-muted">Type to find the rest.</p>}
    </div>
  );
}

function FilterMenu({ control, values, among = (name) => !isBand(name) }: Props) {
  const useful = entriesOf(values)
    .filter(([name, all]) => among(name) && (all.length > 1 || name === "model"))
    .map(([name]) => name);
  const [dimension, setDimension] = useState<Dimension>("model");
  return (
    <div className="flex gap-1.5">
      <div className="flex flex-col border-r pr-1.5">
        {useful.map((name) => (
          <button
            key={name}
            aria-pressed={name === dimension}
            onClick={() => setDimension(name)}
            className={clsx(
              "h-7 rounded px-2 text-left hover:bg-hover",
              name === dimension ? "bg-hover" : "text-muted",
            )}
          >
            {name}
          </button>
        ))}
      </div>
      <ValueList key={dimension} control={control} values={values} dimension={dimension} />
    </div>
  );
}

/** Something that narrows the view, with a button to take it away. */
export function Chip({ name, onRemove, children }: { name: string; onRemove: () => void; children: ReactNode }) {
  return (
    <span className="inline-flex h-7 max-w-full items-center rounded-md bg-accent-wash pl-2.5 sm:max-w-96">
      <span className="truncate">{children}</span>
      <button
        aria-label={`Remove the ${name} filter`}
        className="h-full rounded-md px-1.5 text-muted hover:text-ink"
        onClick={onRemove}
      >
        <X />
      </button>
    </span>
  );
}

export function Filters({ control, values, among }: Props) {
  const label = useValueLabel(values);
  const menu = (
    <button className="button">
      <ListFilter /> Filter
    </button>
  );
  return (
    <>
      <Popover label="Filter" trigger={menu}>
        <FilterMenu control={control} values={values} among={among} />
      </Popover>
      {entriesOf(control.view.filters).map(([dimension, chosen]) => {
        const labels = chosen.map((value) => displayLine(label(dimension, value)));
        const trigger = (
          <button>
            <span className="text-muted">{dimensionLabel(dimension)}</span> {labels.join(", ")}
          </button>
        );
        return (
          <Chip key={dimension} name={dimensionLabel(dimension)} onRemove={() => setFilter(control, dimension, [])}>
            <Popover label={`Filter by ${dimensionLabel(dimension)}`} trigger={trigger}>
              <ValueList control={control} values={values} dimension={dimension} />
            </Popover>
          </Chip>
        );
      })}
    </>
  );
}
