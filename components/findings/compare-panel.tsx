import { X } from "lucide-react";
import { useNames } from "@/components/studies/names";
import { AnswerPreview } from "@/components/trials/answer-list";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { Fact, Facts, Section } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notice, Notices } from "@/components/ui/notice";
import type { TrialSummary } from "@/lib/core/answer";
import type { Level } from "@/lib/core/cell";
import { BLANK_CONDITION, coordinateEntries, type Coordinates } from "@/lib/core/condition";
import { formatAccuracy, formatCount, plural, points } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import { answersLink, trialLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { scopeOf, type View } from "@/lib/core/view";
import { conclusionOf, intervalText, METHOD_NAMES, pText, shortLabels, sideLabels } from "@/lib/findings/compare/text";
import { type Both, type Chosen, type Comparison, type Contrast, SIDES } from "@/lib/findings/compare/types";
import { trialCoordinates } from "@/lib/trials/trial";

function caveats({ pairs, leftOut }: Contrast, pairedBy: Comparison["pairedBy"]): string[] {
  const repeats = pairs.coveredA + pairs.coveredB - 2 * pairs.pairs;
  const unhashed = pairs.pairs - pairs.hashed;
  return [
    leftOut.a + leftOut.b > 0 &&
      `Left out, as the other side scored nothing there: ${plural(leftOut.a, "trial")} of A and ${formatCount(leftOut.b)} of B.`,
    repeats > 0 && `Each ${pairedBy} counts once in the pairs, which leaves out ${plural(repeats, "repeat")}.`,
    unhashed > 0 && pairedBy === "context" && `No context hash confirms ${plural(unhashed, "pair")}.`,
    pairs.conflicts > 0 &&
      `Not paired: ${plural(pairs.conflicts, "trial")} whose item and seed match, but whose context hash or expected answer does not.`,
  ].filter((text) => text !== false);
}

function Method({ contrast, pairedBy }: { contrast: Contrast; pairedBy: Comparison["pairedBy"] }) {
  const { test, pairs } = contrast;
  if (!test) return null;
  return (
    <details className="open:space-y-2">
      <summary className="w-fit text-muted hover:text-ink">Tests and method</summary>
      <Facts>
        <Fact name="Fisher">
          p {pText(test.fisher)} <span className="text-muted">unpaired</span>
        </Fact>
        <Fact name="McNemar">
          {test.mcnemar === null ? (
            <span className="text-muted">No {pairedBy} is known to be the same on both sides.</span>
          ) : (
            <>
              p {pText(test.mcnemar)}{" "}
              <span className="text-muted">
                on {plural(pairs.pairs, "pair")} with the same {pairedBy}: only A passed {formatCount(pairs.onlyA)},
                only B {formatCount(pairs.onlyB)}
              </span>
            </>
          )}
        </Fact>
        <Fact name="Adjusted">
          {test.adjusted !== null && `p ${pText(test.adjusted)} (${METHOD_NAMES[test.method]}, Holm)`}
        </Fact>
      </Facts>
      {caveats(contrast, pairedBy).map((text) => (
        <p key={text} className="text-xs text-muted">
          {text}
        </p>
      ))}
    </details>
  );
}

function ContrastFigures({
  contrast,
  comparison,
  level,
}: {
  contrast: Contrast;
  comparison: Comparison;
  level: Level;
}) {
  const { titled } = useNames();
  const labels = sideLabels(comparison, titled);
  const { pairedBy } = comparison;
  const { a, b, test, pairs, leftOut, unlike } = contrast;
  const partlyPaired = pairs.pairs > 0 && test?.method === "fisher";
  return (
    <div className="space-y-2 tabular-nums">
      {test && (
        <p className="flex flex-wrap items-baseline gap-x-2.5">
          <span className={unlike.length > 0 ? "text-muted" : "text-2xl font-semibold tracking-tight"}>
            {points(test.difference.estimate)} points
          </span>
          <span className="text-muted">
            A − B, {level}% bounds {intervalText(test.difference)}
          </span>
        </p>
      )}
      <Notices texts={unlike} />
      <Facts>
        {SIDES.map((side) => (
          <Fact key={side} name={side.toUpperCase()}>
            <span className="block font-medium">{labels[side]}</span>
            {formatAccuracy(contrast[side])}
          </Fact>
        ))}
      </Facts>
      {test && leftOut.a + leftOut.b > a.n + b.n && (
        <Notice>
          This rests on {formatCount(a.n + b.n)} of {plural(a.n + b.n + leftOut.a + leftOut.b, "trial")}. The rest were
          run under conditions that the other side lacks.
        </Notice>
      )}
      {partlyPaired && (
        <Notice>
          Only {formatCount(pairs.coveredA)} of A’s {plural(contrast.a.n, "trial")} and {formatCount(pairs.coveredB)} of
          B’s {formatCount(contrast.b.n)} are on the same {pairedBy}s. The difference counts them all, so it may reflect
          which items each side was given.
        </Notice>
      )}
      {contrast.uneven && !partlyPaired && (
        <Notice>
          The sides spread their trials differently over these conditions, which can make a difference by itself.
        </Notice>
      )}
      <p className="text-base font-semibold">{conclusionOf(contrast, shortLabels(comparison, titled))}</p>
      {unlike.length === 0 && <Method contrast={contrast} pairedBy={pairedBy} />}
    </div>
  );
}

/** What the two trials of a pair have in common. */
function About({ a, b }: Both<TrialSummary>) {
  const { titled } = useNames();
  const { item, expected } = a;
  const at = Object.fromEntries(
    coordinateEntries(trialCoordinates(a.condition)).filter(
      ([name, value]) => name !== "model" && value !== BLANK_CONDITION[name] && b.condition[name] === value,
    ),
  );
  const parts = [
    Object.keys(at).length > 0 && coordinatesLabel(titled(at)),
    item !== null && `item ${item}`,
    expected !== null && `expected ${expected}`,
  ];
  return displayLine(parts.filter(Boolean).join(" · "));
}

function Answer({ study, trial, view: { verdict } }: { study: string; trial: TrialSummary; view: View }) {
  return (
    <Link
      href={trialLink(study, trial.id, { verdict })}
      className="flex min-w-0 items-start gap-1.5 rounded py-1 hover:bg-wash"
    >
      <span className="flex pt-0.5">
        <OutcomeMark outcome={trial.outcomes[verdict]} iconOnly />
      </span>
      <span className="line-clamp-4 wrap-anywhere">
        <AnswerPreview text={trial.preview} />
      </span>
    </Link>
  );
}

function DifferingAnswers({ comparison, chosen, view }: { comparison: Comparison; chosen: Chosen; view: View }) {
  const { contrasts, differing, failures } = chosen;
  const paired = contrasts.some(({ pairs }) => pairs.pairs > 0);
  const total = contrasts.reduce((sum, { pairs }) => sum + pairs.onlyA + pairs.onlyB, 0);
  const pairsTellAll = contrasts.every(({ test }) => test?.method === "mcnemar");
  return (
    <>
      {paired && (
        <Section title={`Answers that differ (${formatCount(total)})`}>
          {total === 0 ? (
            <p className="text-muted">The two sides have the same outcome in every pair.</p>
          ) : (
            <div aria-hidden className="grid grid-cols-2 gap-3 font-semibold">
              <span>A</span>
              <span>B</span>
            </div>
          )}
          <ul aria-label="Answers that differ">
            {differing.map((pair) => (
              <li key={pair.a.id} className="grid grid-cols-2 gap-x-3 border-t py-1.5">
                <p className="col-span-2 truncate text-xs text-muted">
                  <About a={pair.a} b={pair.b} />
                </p>
                {SIDES.map((side) => (
                  <Answer key={side} study={comparison[side].study} trial={pair[side]} view={view} />
                ))}
              </li>
            ))}
          </ul>
          {total > differing.length && (
            <p className="text-muted">
              These are {formatCount(differing.length)} of them. Narrow the cell for the rest.
            </p>
          )}
        </Section>
      )}
      <div className="grid grid-cols-2 gap-3">
        {SIDES.map((side) => {
          const { study, scope } = comparison[side];
          const { trials, total: failed } = failures[side];
          const filters = scopeOf({ filters: scope, cell: view.cell });
          return (
            <Section key={side} title={`All failures of ${side.toUpperCase()}`}>
              {failed === 0 ? (
                <p className="text-muted">None.</p>
              ) : (
                <Link
                  className="link block"
                  href={answersLink(study, { filters, verdict: view.verdict, outcome: ["fail"] })}
                >
                  {plural(failed, "failure")} in the table
                </Link>
              )}
              {!pairsTellAll && (
                <ul>
                  {trials.map((trial) => (
                    <li key={trial.id} className="border-t py-1.5">
                      <p className="truncate text-xs text-muted">
                        <About a={trial} b={trial} />
                      </p>
                      <Answer study={study} trial={trial} view={view} />
                    </li>
                  ))}
                </ul>
              )}
            </Section>
          );
        })}
      </div>
    </>
  );
}

interface Props {
  comparison: Comparison;
  view: View;
  onSelect: (cell: Coordinates | null) => void;
}

/** The chosen cell, or else the whole comparison. */
export function ComparePanel({ comparison, view, onSelect }: Props) {
  const { chosen, overall } = comparison;
  const contrasts = chosen?.contrasts ?? overall;
  const { titled } = useNames();
  const place = view.cell && Object.keys(view.cell).length > 0 ? coordinatesLabel(titled(view.cell)) : null;
  return (
    <section aria-label="Difference" className="space-y-4 px-4 py-3">
      <div className="flex min-h-7 items-center justify-between gap-2">
        <h2 className="font-semibold wrap-anywhere">{displayLine(place ?? "Overall, on what both sides ran")}</h2>
        {view.cell && (
          <button aria-label="Close the cell" className="button button-quiet" onClick={() => onSelect(null)}>
            <X />
          </button>
        )}
      </div>
      {contrasts.length === 0 && <p className="text-muted">This cell is not on the map.</p>}
      {contrasts.map((contrast) => (
        <div key={JSON.stringify(contrast.at)}>
          {contrasts.length > 1 && (
            <h3 className="caption">{Object.values(contrast.at).filter(Boolean).join(" · ")}</h3>
          )}
          <ContrastFigures contrast={contrast} comparison={comparison} level={view.level} />
        </div>
      ))}
      {chosen && contrasts.length > 0 && <DifferingAnswers comparison={comparison} chosen={chosen} view={view} />}
      {!chosen && (
        <p className="text-muted">
          Choose a cell for its answers, or{" "}
          <button className="link" onClick={() => onSelect({})}>
            open them for the whole map
          </button>
          .
        </p>
      )}
    </section>
  );
}
