"use client";

import { ChevronDown, Search } from "lucide-react";
import { Chip } from "@/components/studies/filters";
import { CoordinatesLabel } from "@/components/studies/names";
import type { ViewControl } from "@/components/studies/use-view";
import { Popover } from "@/components/ui/popover";
import { OUTCOMES, VERDICTS } from "@/lib/core/trial";
import { type Mark, MARKS } from "@/lib/core/view";

const MARK_NAMES: Record<Mark, string> = {
  flagged: "flagged",
  changed: "logged and rescored differ",
  unsure: "scorer unsure",
  empty: "empty answer",
};

const CHIPS = [...VERDICTS, "rule", "text"] as const;

interface CheckListProps<T> {
  label: string;
  none: string;
  options: readonly T[];
  chosen: T[];
  name?: (option: T) => string;
  onChange: (chosen: T[]) => void;
}

function CheckList<T extends string>({ label, none, options, chosen, name = String, onChange }: CheckListProps<T>) {
  const trigger = (
    <button className="button">
      <span className="text-muted">{label}</span> {chosen.map(name).join(", ") || none}{" "}
      <ChevronDown className="text-muted" />
    </button>
  );
  return (
    <Popover label={label} trigger={trigger}>
      {options.map((option) => (
        <label key={option} className="flex h-7 cursor-pointer items-center gap-2 rounded px-2 hover:bg-hover">
          <input
            type="checkbox"
            checked={chosen.includes(option)}
            onChange={({ target }) =>
              onChange(options.filter((each) => (each === option ? target.checked : chosen.includes(each))))
            }
          />
          {name(option)}
        </label>
      ))}
    </Popover>
  );
}

export function SearchBox({ control: { view, go } }: { control: ViewControl }) {
  function search(form: FormData) {
    const q = form.get("q");
    if (typeof q === "string") go({ q });
  }
  return (
    <form role="search" action={search} className="relative flex items-center">
      <Search className="pointer-events-none absolute left-2 text-muted" />
      <input
        id="search"
        name="q"
        type="search"
        aria-label="Search the answers"
        placeholder="Search the answers"
        defaultValue={view.q}
        onInput={({ currentTarget }) => {
          if (currentTarget.value === "" && view.q !== "") go({ q: "" });
        }}
        className="field h-7 w-56 pl-7"
      />
    </form>
  );
}

/** What narrows a list beyond the factors. */
export function ListFilters({ control: { view, go } }: { control: ViewControl }) {
  return (
    <>
      <CheckList
        label="Outcome"
        none="any"
        options={OUTCOMES}
        chosen={view.outcome}
        onChange={(outcome) => go({ outcome })}
      />
      <CheckList
        label="Show"
        none="all"
        options={MARKS}
        chosen={view.only}
        name={(mark) => MARK_NAMES[mark]}
        onChange={(only) => go({ only })}
      />
      {view.cell && (
        <Chip name="cell" onRemove={() => go({ cell: null })}>
          <span className="text-muted">cell</span> <CoordinatesLabel at={view.cell} />
        </Chip>
      )}
      {CHIPS.filter((name) => view[name].length > 0).map((name) => (
        <Chip key={name} name={name} onRemove={() => go({ [name]: [] })}>
          <span className="text-muted">{name}</span> {name === "text" ? "one answer" : view[name].join(", ")}
        </Chip>
      ))}
    </>
  );
}
