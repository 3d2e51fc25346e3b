"use client";

import { createColumnHelper, rowSortingFeature, tableFeatures, useTable } from "@tanstack/react-table";
import { clsx } from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo } from "react";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import type { ViewControl } from "@/components/studies/use-view";
import { Link } from "@/components/ui/link";
import type { TrialSummary } from "@/lib/core/answer";
import type { Dimension } from "@/lib/core/condition";
import { formatCount } from "@/lib/core/format";
import type { Namer } from "@/lib/core/labels";
import { type FactorValues, ownFactorsIn, valuesIn } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { SORTS, type View } from "@/lib/core/view";
import { answerLink } from "@/lib/trials/origin";
import { AnswerPreview } from "./answer-list";
import { FlagMark, OutcomeMark } from "./outcome-mark";
import { leaveBy, usePlace } from "./use-place";

const features = tableFeatures({ rowSortingFeature });
const helper = createColumnHelper<typeof features, TrialSummary>();

const sortOf = (id: string) => SORTS.find((sort) => sort === id);

const rowLink = (study: string, view: View, { id }: TrialSummary) =>
  answerLink(study, id, { view, from: { page: "trials" } });

function columnsFor(study: string, view: View, values: FactorValues, label: Namer["label"]) {
  const other = view.verdict === "logged" ? "rescored" : "logged";
  const varying = ["mode", "composition", "variant", "unit", ...ownFactorsIn(values)].filter(
    (name) => valuesIn(values, name).length > 1,
  );
  const factor = (name: Dimension) =>
    helper.accessor(({ condition }) => (condition[name] ? label(name, condition[name]) : ""), {
      id: name,
      header: name.charAt(0).toUpperCase() + name.slice(1),
      enableSorting: sortOf(name) !== undefined,
    });
  return helper.columns([
    helper.accessor((trial) => trial.outcomes[view.verdict], {
      id: "outcome",
      header: "Outcome",
      cell: ({ row: { original: trial }, getValue }) => (
        <span className="flex items-center gap-2">
          <OutcomeMark outcome={getValue()} />
          {trial.outcomes[other] !== getValue() && trial.outcomes[other] !== "unscored" && (
            <span className="text-xs text-muted">{`${other} ${trial.outcomes[other]}`}</span>
          )}
          {trial.unsure && <span className="text-xs text-warn">unsure</span>}
          <FlagMark state={trial.flag} />
        </span>
      ),
    }),
    helper.display({
      id: "answer",
      header: "Answer",
      cell: ({ row: { original: trial } }) => (
        <Link
          href={rowLink(study, view, trial)}
          data-answer={rowLink(study, view, trial)}
          onClick={() => leaveBy(rowLink(study, view, trial))}
          className="block scroll-mt-12 truncate normal-nums after:absolute after:inset-0"
        >
          <AnswerPreview text={trial.excerpt ?? trial.preview} phrase={view.q} />
        </Link>
      ),
    }),
    helper.accessor((trial) => displayLine(trial.expected ?? ""), {
      id: "expected",
      header: "Expected",
      enableSorting: false,
    }),
    ...[...(["model", "probe", "length", "position"] as const), ...varying].map(factor),
    ...(values.run.length > 1
      ? [helper.accessor((trial) => trial.run, { id: "run", header: "Run", enableSorting: false })]
      : []),
    helper.accessor((trial) => trial.item ?? "", { id: "item", header: "Item" }),
    helper.accessor(({ measured }) => (measured === null ? "" : formatCount(measured)), {
      id: "measured",
      header: "Measured",
    }),
  ]);
}

const alignment = (id: string) => (id === "length" || id === "measured") && "text-right";

/** The server filters, sorts and pages; the table only draws its rows and reports a click on a header. */
export function AnswersTable({
  trials,
  values,
  control,
  growing,
}: {
  trials: TrialSummary[];
  values: FactorValues;
  control: ViewControl;
  /** A search is still adding rows. */
  growing: boolean;
}) {
  const { slug } = useStudy();
  const { label } = useNames();
  const { shown, view, go } = control;
  usePlace(
    trials.map((trial) => rowLink(slug, shown, trial)),
    { growing },
  );
  const sorting = useMemo(() => [{ id: view.sort, desc: view.order === "desc" }], [view.sort, view.order]);
  const table = useTable({
    features,
    columns: useMemo(() => columnsFor(slug, shown, values, label), [slug, shown, values, label]),
    data: trials,
    getRowId: (trial) => trial.id,
    manualSorting: true,
    enableSortingRemoval: false,
    enableMultiSort: false,
    sortDescFirst: false,
    state: { sorting },
    onSortingChange(update) {
      const [next] = typeof update === "function" ? update(sorting) : update;
      if (next) go({ sort: sortOf(next.id) ?? view.sort, order: next.desc ? "desc" : "asc" });
    },
  });

  return (
    <table className="data-table [&_tr>:first-child]:pl-4 [&_tr>:last-child]:pr-4">
      <thead className="sticky top-0 z-10 bg-page">
        <tr>
          {table.getFlatHeaders().map((header) => {
            const sorted = header.column.getIsSorted();
            return (
              <th
                key={header.id}
                className={clsx(alignment(header.id))}
                aria-sort={sorted ? `${sorted}ending` : undefined}
              >
                {header.column.getCanSort() ? (
                  <button
                    className={clsx("inline-flex items-center gap-1 hover:text-ink", sorted && "text-ink")}
                    onClick={header.column.getToggleSortingHandler()}
                  >
                    <table.FlexRender header={header} />
                    {sorted && (sorted === "asc" ? <ArrowUp /> : <ArrowDown />)}
                  </button>
                ) : (
                  <table.FlexRender header={header} />
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id} className="relative focus-within:bg-wash hover:bg-wash">
            {row.getAllCells().map((cell) => (
              <td
                key={cell.id}
                className={clsx(
                  alignment(cell.column.id),
                  cell.column.id === "answer" ? "w-full max-w-0 min-w-56" : "max-w-56 truncate text-muted normal-nums",
                )}
              >
                <table.FlexRender cell={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
