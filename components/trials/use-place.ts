import { useEffect, useEffectEvent } from "react";

/** Where a reader was in a list. The URL holds the list's filters and page, and this holds the rest. */
interface Place {
  /** The answer that was opened, and the one that was read last. */
  opened: string;
  read: string;
  /** The opened answer's place among the page's answers, for when neither is listed any more. */
  index: number;
  /** The left and top of each scroller. */
  scrolls: [number, number][];
  /** Where the reader went from the answer page. Only a list at that address is one that they came back to. */
  wentTo?: string;
}

/** By what the links to a list's answers share: all but the id. */
const places = new Map<string, Place>();

const MARK = "data-answer";
const listOf = (link: string) => link.replace(/\/trials\/\w+/, "");
const linkOf = (row: Element) => row.getAttribute(MARK) ?? "";
const allRows = () => [...document.querySelectorAll<HTMLElement>(`[${MARK}]`)];
const scrollers = () => [document.documentElement, ...document.querySelectorAll("main .overflow-auto")];

/** Notes the reader's place, as they leave by `link`. */
export function leaveBy(link: string): void {
  places.set(listOf(link), {
    opened: link,
    read: link,
    index: allRows().findIndex((row) => linkOf(row) === link),
    scrolls: scrollers().map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
  });
}

/** For the answer page. `link` is the answer's own, in its list. */
export function useVisit(link: string): void {
  useEffect(() => {
    // By the time that the page is taken down, the address is the next page's.
    return () => {
      const place = places.get(listOf(link)) ?? { opened: link, index: -1, scrolls: [] };
      places.set(listOf(link), { ...place, read: link, wentTo: window.location.href });
    };
  }, [link]);
}

/**
 * Gives a reader who comes back from an answer their scroll and focus. `links` are those of the list's rows, each of
 * which bears its own as `data-answer`. While a list is `growing`, it waits for the answer's row.
 */
export function usePlace(
  links: string[],
  { growing = false, onReturn }: { growing?: boolean; onReturn?: (link: string) => void } = {},
): void {
  const restore = useEffectEvent(() => {
    const [first] = links;
    const place = first === undefined ? undefined : places.get(listOf(first));
    if (place?.wentTo !== window.location.href || (growing && !links.includes(place.opened))) return;
    place.wentTo = undefined;
    const rows = allRows();
    const rowOf = (link: string) => rows.find((row) => linkOf(row) === link);
    const row = rowOf(place.read) ?? rowOf(place.opened) ?? rows[Math.min(place.index, rows.length - 1)];
    const all = scrollers();
    place.scrolls.forEach(([left, top], index) => all[index]?.scrollTo(left, top));
    if (!row) return;
    row.focus({ preventScroll: true });
    if (linkOf(row) !== place.opened || place.scrolls.length === 0) row.scrollIntoView({ block: "nearest" });
    onReturn?.(linkOf(row));
  });
  useEffect(() => restore(), [links.length, growing]);
}
