import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { startTransition, useMemo, useOptimistic, useTransition } from "react";
import { encodeValue } from "@/lib/core/params";
import { parseView, printView } from "@/lib/core/url";
import type { View } from "@/lib/core/view";
import { useStudy } from "./study-context";

type OwnChanges = Record<string, string | null>;

export interface ViewControl {
  /** What the controls show: the URL's view, or the one being loaded. */
  view: View;
  /** What the page's data is of. */
  shown: View;
  pending: boolean;
  /** Goes to a changed view, which the server draws. In `own`, the page's own parameters, null removes one. */
  go: (changes: Partial<View>, own?: OwnChanges) => void;
  /** Changes the URL alone, for what the browser can draw by itself. */
  note: (changes: Partial<View>) => void;
}

/** The URL is the view. `ownParams` are the page's own, and are kept as they are. */
export function useView(ownParams?: readonly string[]): ViewControl {
  const study = useStudy();
  const router = useRouter();
  const path = usePathname();
  const query = useSearchParams();
  const [shown, show] = useOptimistic(
    useMemo(() => parseView(query, study, ownParams).view, [query, study, ownParams]),
  );
  const [view, expect] = useOptimistic(shown);
  const [pending, startLoading] = useTransition();

  const changed = (changes: Partial<View>) => ({ ...view, cursor: null, ...changes });
  function linkTo(next: View, ownChanges: OwnChanges = {}): string {
    const own = new URLSearchParams([...query].filter(([name]) => ownParams?.includes(name)));
    for (const [name, value] of Object.entries(ownChanges)) {
      if (value === null) own.delete(name);
      else own.set(name, value);
    }
    const ownText = [...own].map(([name, value]) => `${name}=${encodeValue(value)}`).join("&");
    const text = [printView(next), ownText].filter(Boolean).join("&");
    return text ? `${path}?${text}` : path;
  }
  const go = (changes: Partial<View>, own?: OwnChanges) =>
    startLoading(() => {
      expect(changed(changes));
      router.push(linkTo(changed(changes), own), { scroll: false });
    });
  function note(changes: Partial<View>) {
    const next = changed(changes);
    // Touching the history would drop a navigation that is under way.
    if (pending) go(changes);
    else if (linkTo(next) !== linkTo(view))
      startTransition(() => {
        // The router takes several frames to report a new URL, and a click must show in the next one.
        show(next);
        window.history.pushState(null, "", linkTo(next));
      });
  }
  return { view, shown, pending, go, note };
}
