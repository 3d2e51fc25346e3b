"use client";

import { clsx } from "clsx";
import { ArrowUpDown, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useMemo, useTransition } from "react";
import useSWR from "swr";
import { AxisPicker } from "@/components/heatmap/axis-picker";
import { BandsSwitch } from "@/components/heatmap/bands-switch";
import { type CellDrawing, HeatmapGrid } from "@/components/heatmap/heatmap-grid";
import { ChangeScale, LegendEntry, paintStyle } from "@/components/heatmap/legend";
import { useUnfolded } from "@/components/heatmap/use-unfolded";
import { useNames } from "@/components/studies/names";
import { useView } from "@/components/studies/use-view";
import { ValueSelect } from "@/components/studies/value-select";
import { LevelSelect } from "@/components/studies/view-controls";
import { CopyLink } from "@/components/ui/copy-button";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Popover } from "@/components/ui/popover";
import { getJson } from "@/components/ui/request";
import { Select } from "@/components/ui/select";
import { Shortcuts } from "@/components/ui/shortcuts";
import { Term } from "@/components/ui/term";
import { isBand } from "@/lib/core/bands";
import { type AskedSides, COMPARE_PARAMS, compareLink } from "@/lib/core/compare-url";
import { coordinateEntries, type Coordinates, type Dimension, entriesOf } from "@/lib/core/condition";
import { formatCount, plural, points } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { uiLink } from "@/lib/core/links";
import { valuesIn } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import type { ShownComparison, WholeMap } from "@/lib/findings/compare/shown";
import { valuesBy } from "@/lib/findings/compare/sides";
import { describeContrast, gapOf, isSignificant } from "@/lib/findings/compare/text";
import { both, type Both, type Comparison, type Contrast, type SideName, SIDES } from "@/lib/findings/compare/types";
import { paintChange } from "@/lib/heatmap/colour";
import { pivot } from "@/lib/heatmap/pivot";
import { ComparePanel } from "./compare-panel";
import { FindingsFrame } from "./findings-frame";

/** No stored value holds a control character. */
const FREE = "\n";

interface SidePickersProps {
  comparison: Comparison;
  studies: string[];
  onChange: (study: string, sides: AskedSides) => void;
}

function SidePickers({ comparison, studies, onChange }: SidePickersProps) {
  const { a, b } = comparison;
  const { titled } = useNames();
  const fixed = coordinateEntries(a.at).map(([name]) => name);
  const open = entriesOf(comparison.values)
    .filter(([name, all]) => !fixed.includes(name) && !isBand(name) && all.length > 1)
    .map(([name]) => name);
  const setSides = (at: Both<Coordinates>) => onChange(a.study, { ...at, with: b.study });

  function setValue(side: SideName, dimension: Dimension, value: string) {
    const change = (each: SideName) => {
      const { [dimension]: kept, ...rest } = comparison[each].at;
      return value === FREE ? rest : { ...rest, [dimension]: each === side ? value : kept };
    };
    setSides(both(change));
  }
  function fix(dimension: Dimension) {
    const first = a.scope[dimension]?.[0] ?? valuesIn(a.values, dimension)[0] ?? "";
    // Sides that are still the same get something to differ in.
    const others = valuesIn(b.values, dimension);
    const second =
      comparison.identical || !others.includes(first) ? others.findLast((value) => value !== first) : first;
    setSides({ a: { ...a.at, [dimension]: first }, b: { ...b.at, [dimension]: second ?? first } });
  }
  const setStudy = (side: SideName, slug: string) =>
    onChange(side === "a" ? slug : a.study, { a: null, b: null, with: side === "b" ? slug : b.study });

  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <div className="min-w-0 space-y-1.5">
        {SIDES.map((side) => {
          const { study, at, values, simulated } = comparison[side];
          return (
            <div
              key={side}
              role="group"
              aria-label={`Side ${side.toUpperCase()}`}
              className="flex flex-wrap items-center gap-1.5"
            >
              <b className="w-4">{side.toUpperCase()}</b>
              <Select label="study" options={studies} value={study} onChange={(slug) => setStudy(side, slug)} />
              {fixed.map((name) => (
                <ValueSelect
                  key={name}
                  study={study}
                  dimension={name}
                  listed={valuesIn(values, name)}
                  others={[FREE]}
                  value={at[name] ?? FREE}
                  render={(value) =>
                    value === FREE
                      ? "(not fixed)"
                      : displayLine(valueLabel(name, titled({ [name]: value })[name] ?? value))
                  }
                  onChange={(value) => setValue(side, name, value)}
                />
              ))}
              {simulated && (
                <span className="rounded bg-warn-wash px-1.5 py-0.5 text-xs font-medium text-warn">
                  <Term name="simulated">Simulated data</Term>
                </span>
              )}
            </div>
          );
        })}
      </div>
      <div className="flex gap-2">
        {open.length > 0 && (
          <Popover
            key={fixed.join()}
            label="Fix a factor"
            trigger={
              <button className="button">
                <Plus /> Fix a factor
              </button>
            }
          >
            {open.map((name) => (
              <button
                key={name}
                className="block h-7 w-40 rounded px-2 text-left hover:bg-hover"
                onClick={() => fix(name)}
              >
                {name}
              </button>
            ))}
          </Popover>
        )}
        <button className="button" onClick={() => onChange(b.study, { a: b.at, b: a.at, with: a.study })}>
          <ArrowUpDown /> Swap
        </button>
      </div>
    </div>
  );
}

function Face({ cell, dense }: { cell: Contrast; dense: boolean }) {
  const { a, b, test } = cell;
  if (!test) return dense ? gapOf(cell).replace(" only", "").replace("no match", "") : gapOf(cell);
  const star = isSignificant(cell) ? "★" : "";
  if (cell.unlike.length > 0) return dense ? "≠" : "not alike";
  if (dense) return star;
  const { estimate, lower, upper } = test.difference;
  return (
    <>
      <div className={clsx("cell-figure", star && "failing")}>{points(estimate, 0) + star}</div>
      <div>{`${points(lower, 0)}, ${points(upper, 0)}`}</div>
      <div>{a.n === b.n ? formatCount(a.n) : `${formatCount(a.n)} | ${formatCount(b.n)}`}</div>
    </>
  );
}

const DRAWING: CellDrawing<Contrast> = {
  paint: ({ test, unlike }) =>
    paintStyle((theme) => (test && unlike.length === 0 ? paintChange(test.difference.estimate, theme) : null)),
  face: (cell, dense) => <Face cell={cell} dense={dense} />,
  describe: describeContrast,
  // Room for two signed bounds.
  narrowest: 62,
};

interface DifferenceMapProps {
  comparison: ShownComparison;
  view: View;
  onSelect: (at: Coordinates) => void;
}

function DifferenceMap({ comparison, view, onSelect }: DifferenceMapProps) {
  const { axes, tally, tooLarge, fold } = comparison;
  const { whole, notice } = useUnfolded<WholeMap>(fold, comparison.b.sequence);
  const { cells, runs } = whole ?? { cells: comparison.cells, runs: comparison.values.run };
  const grid = useMemo(() => pivot(cells, axes, runs), [cells, axes, runs]);
  const { titles } = useNames();
  if (tooLarge || "tooLarge" in grid) {
    return (
      <EmptyState title="This map is too large to draw">
        <p>Add a filter, or take a factor off the rows or columns.</p>
      </EmptyState>
    );
  }
  const { tested, differing: found } = tally;
  return (
    <>
      <p>
        <b className="font-semibold">
          {tested === 0
            ? "No cell is like for like on both sides."
            : `${formatCount(found)} of ${plural(tested, "cell")} ${found === 1 ? "differs" : "differ"} by more than chance on ${found === 1 ? "its" : "their"} own.`}
        </b>{" "}
        <span className="text-muted">
          {tested > 0 && tested < tally.cells && `${formatCount(tally.cells - tested)} more cannot be compared.`}
        </span>
      </p>
      {notice}
      <div className="isolate min-h-0 overflow-auto max-lg:max-h-[80dvh]">
        <HeatmapGrid
          grid={grid}
          label="Accuracy of A less that of B"
          titles={titles}
          drawing={DRAWING}
          selected={view.cell}
          onSelect={onSelect}
        />
      </div>
      <ul aria-label="Legend" className="flex flex-wrap items-center gap-x-4 gap-y-1.5 text-xs text-muted">
        <LegendEntry>
          B better <ChangeScale /> A better
        </LegendEntry>
        <LegendEntry>In a cell: A − B in points, {view.level}% bounds, n</LegendEntry>
        <LegendEntry>★ more than chance</LegendEntry>
        <LegendEntry>
          <span aria-hidden className="hatched size-3.5 border" /> not compared
        </LegendEntry>
        <LegendEntry>
          <span aria-hidden>·</span> not run
        </LegendEntry>
      </ul>
    </>
  );
}

const POLL_MS = 2000;

interface Props {
  comparison: ShownComparison;
  studies: string[];
  problems: string[];
}

export function CompareScreen({ comparison, studies, problems }: Props) {
  const { a, b, axes, values, tally } = comparison;
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const { shown: view } = useView(COMPARE_PARAMS);

  // The layout watches side A's study alone.
  useSWR<{ sequence: number }>(b.study === a.study ? null : uiLink(b.study, "sequence"), getJson, {
    refreshInterval: POLL_MS,
    onSuccess: ({ sequence }) => {
      if (sequence > b.sequence) router.refresh();
    },
  });

  const sides = { a: a.at, b: b.at, with: b.study };
  const open = (link: string) => startTransition(() => router.push(link, { scroll: false }));
  const go = (changes: Partial<View>) => open(compareLink(a.study, sides, { ...view, ...changes }));
  const setSides = (study: string, next: AskedSides) => open(compareLink(study, next, { ...view, cell: null }));
  const select = (cell: Coordinates | null) => go({ cell });
  const picker = {
    axes,
    values: valuesBy(Object.keys(values), (name) => (name in a.at ? [] : valuesIn(values, name)), values.run),
    onChange: (next: Partial<View>) => go({ ...next, by: null, cell: null }),
  };
  const hasMap = tally.cells > 1;
  return (
    <FindingsFrame
      title="Compare"
      values={values}
      problems={[...problems, ...comparison.notices]}
      ofSeries={false}
      ownParams={COMPARE_PARAMS}
      tools={
        <>
          <CopyLink path={compareLink(a.study, sides, view)} />
          <Shortcuts keys={[{ key: "Escape", does: "Close the cell", run: () => view.cell && select(null) }]} />
        </>
      }
    >
      {pending && <LoadingBar />}
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 border-b px-4 py-2.5">
        <SidePickers comparison={comparison} studies={studies} onChange={setSides} />
        <div className="flex min-w-0 flex-wrap gap-2 *:max-w-full *:overflow-hidden">
          <AxisPicker axis="rows" {...picker} />
          <AxisPicker axis="columns" {...picker} />
          <BandsSwitch {...picker} />
          <LevelSelect value={view.level} onChange={(level) => go({ level })} />
        </div>
      </div>
      {tally.cells === 0 ? (
        <EmptyState title={comparison.identical ? "Choose two sides that differ" : "Neither side has trials"}>
          <p>
            {comparison.identical
              ? "Fix a factor and give it a different value on each side, or choose another study for B."
              : "Change a side, or take a filter away."}
          </p>
        </EmptyState>
      ) : (
        <div data-fills-screen={hasMap || undefined} className="flex min-h-0 flex-1 max-lg:flex-col">
          {hasMap && (
            <div className={clsx("flex min-w-0 flex-1 flex-col gap-2 px-4 py-3", view.cell && "max-lg:pb-[62dvh]")}>
              <DifferenceMap comparison={comparison} view={view} onSelect={select} />
            </div>
          )}
          <div
            className={clsx(
              hasMap ? "shrink-0 overflow-auto bg-page max-lg:border-t lg:w-120 lg:border-l" : "w-full max-w-3xl",
              hasMap &&
                view.cell &&
                "max-lg:fixed max-lg:inset-x-0 max-lg:bottom-0 max-lg:z-20 max-lg:h-[60dvh] max-lg:border-edge",
              hasMap && !view.cell && "max-lg:order-first",
              pending && "*:opacity-60",
            )}
          >
            <ComparePanel comparison={comparison} view={view} onSelect={select} />
          </div>
        </div>
      )}
    </FindingsFrame>
  );
}
