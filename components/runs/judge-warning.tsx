import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { pageLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import type { Awaiting } from "@/lib/runs/jobs/jobs";

const MOST_NAMED = 3;

/** Stands above every page of a study, since until then a probe's figures mix the judge's grades with older verdicts. */
export function JudgeWarning({ slug, probes }: { slug: string; probes: Awaiting[] }) {
  if (probes.length === 0) return null;
  const waiting = probes.reduce((sum, each) => sum + each.waiting, 0);
  const names =
    probes.length > MOST_NAMED
      ? plural(probes.length, "probe")
      : probes.map(({ probe }) => valueLabel("probe", probe)).join(", ");
  return (
    <aside aria-label="Waiting for the judge" className="px-4 pt-2.5">
      <Notice>
        Waiting for the judge: {plural(waiting, "answer")} to {displayLine(names)}. Until it has read them, their
        earlier verdicts count.{" "}
        <Link className="font-medium underline underline-offset-2" href={pageLink(slug, "scorers")}>
          See the scorers
        </Link>
      </Notice>
    </aside>
  );
}
