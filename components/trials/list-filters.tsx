"use client";

import { ChevronDown, Search } from "lucide-react";
import { useState } from "react";
import { Chip } from "@/components/studies/filters";
import { CoordinatesLabel } from "@/components/studies/names";
import type { ViewControl } from "@/components/studies/use-view";
import { Popover } from "@/components/ui/popover";
import { displayLine } from "@/lib/core/text";
import { OUTCOMES, VERDICTS } from "@/lib/core/trial";
import { DEFAULT_VIEW, type Mark, MARKS, type View } from "@/lib/core/view";

const MARK_NAMES: Record<Mark, string> = {
  flagged: "flagged",
  changed: "logged and rescored differ",
  unsure: "scorer unsure",
  empty: "empty answer",
};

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
  // What is typed belongs to the phrase that was applied then, so the box follows Back and links.
  const [draft, setDraft] = useState({ over: view.q, text: view.q });
  if (draft.over !== view.q) setDraft({ over: view.q, text: view.q });
  const waiting = draft.text.trim() !== view.q.trim();
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        go({ q: draft.text.trim() });
      }}
      className="relative flex items-center gap-2"
    >
      <Search className="pointer-events-none absolute left-2 text-muted" />
      <input
        id="search"
        type="search"
        aria-label="Search the answers"
        placeholder="Search the answers"
        value={draft.text}
        onChange={({ target }) => {
          setDraft({ over: view.q, text: target.value });
          if (target.value === "" && view.q !== "") go({ q: "" });
        }}
        className="field h-7 w-56 pl-7"
      />
      <span aria-live="polite" className="text-xs text-warn empty:hidden">
        {waiting && "Not applied: press Enter"}
      </span>
    </form>
  );
}

const CHIPS = {
  q: ({ q }) => q && `contains “${displayLine(q)}”`,
  outcome: ({ outcome }) => outcome.join(" or "),
  only: ({ only }) => only.map((mark) => MARK_NAMES[mark]).join(", "),
  logged: ({ logged }) => logged.length > 0 && `logged ${logged.join(" or ")}`,
  rescored: ({ rescored }) => rescored.length > 0 && `rescored ${rescored.join(" or ")}`,
  reviewed: ({ reviewed }) => reviewed.length > 0 && `reviewed ${reviewed.join(" or ")}`,
  rule: ({ rule }) => rule.length > 0 && `rule ${displayLine(rule.join(", "))}`,
  text: ({ text }) => text.length > 0 && `the same answer${text.length > 1 ? "s" : ""}`,
} satisfies Partial<Record<keyof View, (view: View) => string | false>>;

const CHIP_NAMES = ["q", "outcome", "only", ...VERDICTS, "rule", "text"] as const;

interface ChipsProps {
  view: View;
  onChange: ViewControl["go"];
  /** The filters that another control shows. */
  except: (keyof typeof CHIPS)[];
}

/** A chip for each filter of a list, so that none applies unseen. */
export function ListChips({ view, onChange, except }: ChipsProps) {
  return CHIP_NAMES.filter((name) => !except.includes(name) && CHIPS[name](view)).map((name) => (
    <Chip key={name} name={name === "q" ? "search" : name} onRemove={() => onChange({ [name]: DEFAULT_VIEW[name] })}>
      {CHIPS[name](view)}
    </Chip>
  ));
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
      <ListChips view={view} onChange={go} except={["q", "outcome", "only"]} />
    </>
  );
}
