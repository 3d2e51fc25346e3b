import { CoordinatesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { MarkedAnswer } from "@/components/trials/trial-answer";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/lib/core/format";
import { trialLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import type { Flip } from "@/lib/scoring/comparison";
/** The first few of the answers that another scorer would move, with its evidence. */
export function FlipList({ flips, flipped }: { flips: Flip[]; flipped: number }) {
  const { slug } = useStudy();
  if (flipped === 0) return <p>The two scorers give every answer here the same outcome.</p>;
  return (
    <>
      <ul className="grid gap-x-10 gap-y-5 lg:grid-cols-2">
        {flips.map(({ id, at, before, after, reason, excerpt }) => (
          <li key={id} className="min-w-0 space-y-1.5 wrap-anywhere">
            <p className="flex flex-wrap justify-between gap-x-3">
              <Link className="link" href={trialLink(slug, id)}>
                <CoordinatesLabel at={at} />
              </Link>
              <span>
                <OutcomeMark outcome={before} /> → <OutcomeMark outcome={after} />
              </span>
            </p>
            {excerpt.spans.length === 0 && <p className="text-muted">Reason: {displayLine(reason)}.</p>}
            <MarkedAnswer {...excerpt} />
          </li>
        ))}
      </ul>
      {flipped > flips.length && (
        <p className="text-muted">
          These are {flips.length} of {formatCount(flipped)}.
        </p>
      )}
    </>
  );
}
