import useSWR from "swr";
import { useStudy } from "@/components/studies/study-context";
import { ErrorText, Notice } from "@/components/ui/notice";
import { getJson } from "@/components/ui/request";
import { useDraft } from "@/components/ui/use-draft";
import { formatCount } from "@/lib/core/format";
import type { Fold } from "@/lib/heatmap/fold";

/**
 * What a page left out, once the reader has asked for it, and until then the notice that offers it. The wish holds for
 * the study's other maps, in this tab. `version` is whatever the cells depend on besides this study.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as for `getJson`, the caller knows its route's type
export function useUnfolded<Whole>(fold: Fold | null, version = 0) {
  const { slug, sequence } = useStudy();
  const [wanted, want] = useDraft(`every cell of ${slug}`);
  const { data, error } = useSWR<{ url: string; whole: Whole }, Error>(
    fold && wanted ? ["unfolded", fold.url, sequence, version] : null,
    async ([, url]: [string, string]) => ({ url, whole: await getJson<Whole>(url) }),
    { keepPreviousData: true, revalidateIfStale: false, revalidateOnFocus: false },
  );
  const whole = fold && data?.url === fold.url && !error ? data.whole : null;
  const notice = fold && !whole && (
    <>
      <Notice>
        {fold.shown > 0
          ? `This map has ${formatCount(fold.of)} cells, and only the first ${formatCount(fold.shown)} are drawn.`
          : `Its ${formatCount(fold.of)} cells are not shown.`}{" "}
        <button
          className="font-medium underline underline-offset-2"
          disabled={wanted !== null}
          onClick={() => want("yes")}
        >
          {wanted ? "Loading them all…" : "Show them all"}
        </button>
      </Notice>
      <ErrorText>{error?.message}</ErrorText>
    </>
  );
  return { whole, notice };
}
