"use client";

import { createContext, type ReactNode, use, useMemo } from "react";
import { type Coordinates, entriesOf } from "@/lib/core/condition";
import { coordinatesLabel, type Namer, namerOf, seriesLabel, viewLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";

/** Outside a study, values go by their own names. */
const NamesContext = createContext(namerOf([], {}));

export function NamesProvider({ names, titles, children }: Pick<Namer, "names" | "titles"> & { children: ReactNode }) {
  const namer = useMemo(() => namerOf(names, titles), [names, titles]);
  return <NamesContext value={namer}>{children}</NamesContext>;
}

export const useNames = () => use(NamesContext);

export function CoordinatesLabel({ at }: { at: Coordinates }) {
  return displayLine(coordinatesLabel(useNames().named(at)));
}

export function SeriesLabel({ at }: { at: Coordinates }) {
  return displayLine(seriesLabel(useNames().named(at)));
}

export function ViewLabel({ view: { cell, filters } }: { view: Pick<View, "cell" | "filters"> }) {
  const { named, shown } = useNames();
  const entries = entriesOf(filters).map(
    ([name, values]) => [name, values.map((value) => shown(name, value))] as const,
  );
  return displayLine(viewLabel({ cell: cell && named(cell), filters: Object.fromEntries(entries) }));
}
