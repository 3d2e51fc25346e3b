import type { Dimension } from "@/lib/core/condition";
import { holdsText } from "@/lib/core/labels";
import { uiLink } from "@/lib/core/links";
import { encodeValue } from "@/lib/core/params";
import { isCut } from "@/lib/core/study";
import { useNames } from "./names";
import { useStudy } from "./study-context";
import { useLiveData } from "./use-live-data";

/** A dimension's values that hold `search`. Where the page has `listed` only some, the server finds the rest. */
export function useFoundValues(dimension: Dimension, listed: string[], search: string, study?: string): string[] {
  const { slug } = useStudy();
  const { label } = useNames();
  const asksServer = dimension === "item" || dimension === "seed" || (isCut(listed) && search !== "");
  const url = `${uiLink(study ?? slug, "values")}?of=${encodeValue(dimension)}&q=${encodeValue(search)}`;
  const { data } = useLiveData<{ values: string[] }>(asksServer ? url : null);
  return (asksServer && data ? data.values : listed).filter((value) => holdsText(label, dimension, value, search));
}
