"use client";

import { createContext, type ReactNode, use, useMemo } from "react";
import type { Coordinates } from "@/lib/core/condition";
import { coordinatesLabel, namedView, type Namer, namerOf, seriesLabel, viewLabel } from "@/lib/core/labels";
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

/** "gpt-5.5 · B2 counting", under the study's display names. */
export function SeriesLabel({ at }: { at: Coordinates }) {
  return displayLine(seriesLabel(useNames().titled(at)));
}

export function ViewLabel({ view }: { view: Pick<View, "cell" | "filters"> }) {
  return displayLine(viewLabel(namedView(view, useNames())));
}
