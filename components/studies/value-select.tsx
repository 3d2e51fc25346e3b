"use client";

import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { Popover } from "@/components/ui/popover";
import { Select } from "@/components/ui/select";
import type { Dimension } from "@/lib/core/condition";
import { dimensionLabel } from "@/lib/core/labels";
import { isCut, MOST_VALUES_LISTED } from "@/lib/core/study";
import { useFoundValues } from "./use-found-values";

interface Props {
  study: string;
  dimension: Dimension;
  listed: string[];
  /** Options that are offered after the study's values. */
  others: string[];
  value: string;
  render: (value: string) => string;
  onChange: (value: string) => void;
}

function Finder({ study, dimension, listed, others, render, onChange }: Props) {
  const [search, setSearch] = useState("");
  const found = useFoundValues(dimension, listed, search, study);
  const inOrder = dimension === "run" ? found.toReversed() : found;
  return (
    <div className="max-h-80 w-64 overflow-auto">
      <input
        aria-label={`Find a ${dimension}`}
        placeholder="Find…"
        className="field mb-1 w-full -outline-offset-1"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      {[...others, ...inOrder.slice(0, MOST_VALUES_LISTED)].map((option) => (
        <button
          key={option}
          className="block min-h-7 w-full rounded px-2 text-left wrap-anywhere hover:bg-hover"
          onClick={() => onChange(option)}
        >
          {render(option)}
        </button>
      ))}
      {isCut(found) && <p className="px-2 py-1 text-muted">Type to find the rest.</p>}
    </div>
  );
}

/** Chooses one of a dimension's values: from a list or, where they are too many for one, by typing. */
export function ValueSelect(props: Props) {
  const { dimension, listed, others, value, render, onChange } = props;
  const label = dimensionLabel(dimension);
  if (!isCut(listed)) {
    const options = [...new Set([...listed, value, ...others])];
    return <Select label={label} options={options} value={value} render={render} onChange={onChange} />;
  }
  const trigger = (
    <button className="button max-w-full">
      <span className="text-muted">{label}</span> <span className="truncate">{render(value)}</span> <ChevronDown />
    </button>
  );
  return (
    <Popover key={value} label={`Choose a ${label}`} trigger={trigger}>
      <Finder {...props} />
    </Popover>
  );
}
