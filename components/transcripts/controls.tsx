"use client";

import { usePathname, useRouter } from "next/navigation";
import { type ComponentProps, createContext, type ReactNode, use, useOptimistic, useState, useTransition } from "react";
import { TargetField } from "@/components/studies/view-controls";
import { LoadingBar } from "@/components/ui/loading-bar";
import { ErrorText } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { tokensIn } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import {
  FACETS,
  isDate,
  LISTS,
  type TranscriptValues,
  type TranscriptView,
  withView,
} from "@/lib/transcripts/figures/params";
import type { TranscriptFigures } from "@/lib/transcripts/figures/reply";
import { Sawtooth } from "./sawtooth";

interface Steering {
  view: TranscriptView;
  go: (changes: Partial<TranscriptView>) => void;
}

const SteeringContext = createContext<Steering | null>(null);

/** The URL is the view. The controls inside show a change at once, while the server draws it. */
export function Steered({ view: shown, children }: { view: TranscriptView; children: ReactNode }) {
  const router = useRouter();
  const path = usePathname();
  const [view, expect] = useOptimistic(shown);
  const [pending, startLoading] = useTransition();
  const go = (changes: Partial<TranscriptView>) =>
    startLoading(() => {
      expect({ ...view, ...changes });
      router.push(withView(path, { ...view, ...changes }), { scroll: false });
    });
  return (
    <SteeringContext value={{ view, go }}>
      {pending && <LoadingBar />}
      {children}
    </SteeringContext>
  );
}

function useSteering(): Steering {
  const steering = use(SteeringContext);
  if (!steering) throw new Error("A control of transcripts needs Steered around it");
  return steering;
}

const FIELD = "button gap-1 outline-accent has-focus-visible:outline-2";

/** It keeps what is half typed, and goes only to a whole date or to none. */
function DateField({ name, label }: { name: "from" | "to"; label: string }) {
  const { view, go } = useSteering();
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <label className={FIELD}>
      <span className="text-muted">{label}</span>
      <input
        type="date"
        max="2999-12-31"
        className="outline-none"
        value={draft ?? view[name] ?? ""}
        onBlur={() => setDraft(null)}
        onChange={({ target: { value, validity } }) => {
          const whole = isDate(value) || (value === "" && !validity.badInput);
          setDraft(whole ? null : value);
          if (whole) go({ [name]: value || null, page: 1 });
        }}
      />
    </label>
  );
}

const FACET_NAMES = { agent: "Agent", model: "Model", project: "Project" };

export function TranscriptFilterBar({ values }: { values: TranscriptValues }) {
  const { view, go } = useSteering();
  const { agent, model, project, from, to } = view;
  const filtered = [agent, model, project, from, to].some((value) => value !== null);
  return (
    <div role="group" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      {FACETS.filter((facet) => values[facet].length > 1 || view[facet] !== null).map((facet) => (
        <Select
          key={facet}
          label={FACET_NAMES[facet]}
          options={[...new Set(["", ...values[facet], view[facet] ?? ""])]}
          value={view[facet] ?? ""}
          render={(value) => displayLine(value) || "all"}
          onChange={(value) => go({ [facet]: value || null, page: 1 })}
        />
      ))}
      <DateField name="from" label="Started from" />
      <DateField name="to" label="to" />
      {filtered && (
        <button
          className="button button-quiet"
          onClick={() => go({ agent: null, model: null, project: null, from: null, to: null, page: 1 })}
        >
          Clear filters
        </button>
      )}
    </div>
  );
}

function LengthField({ tokens, onChange }: { tokens: number | null; onChange: (tokens: number | null) => void }) {
  const [refused, setRefused] = useState(false);
  function apply(text: string) {
    const typed = tokensIn(text);
    const unreadable = typed === null && text.trim() !== "";
    setRefused(unreadable);
    if (!unreadable && typed !== tokens) onChange(typed);
  }
  return (
    <>
      <label className={FIELD}>
        <span className="text-muted">Your own length</span>
        <input
          className="w-20 outline-none"
          placeholder="e.g. 100k"
          defaultValue={tokens === null ? "" : valueLabel("length", String(tokens))}
          aria-invalid={refused}
          onBlur={({ currentTarget }) => apply(currentTarget.value)}
          onKeyDown={({ key, currentTarget }) => key === "Enter" && apply(currentTarget.value)}
        />
      </label>
      <ErrorText>{refused && "Give a whole number of tokens, such as 100k or 64,000."}</ErrorText>
    </>
  );
}

/** `studies` measured a model of these transcripts, and `used` is the one whose lengths are shown. */
export function LengthChoice({ studies, used }: { studies: string[]; used: string | null }) {
  const { view, go } = useSteering();
  const value = view.beyond === null ? (view.against ?? used ?? "") : "";
  const options = [...new Set([value, ...studies])];
  return (
    <div role="group" aria-label="The length to compare with" className="flex flex-wrap items-center gap-2">
      {options.some(Boolean) && (
        <Select
          label="Safe length from the study"
          options={options}
          value={value}
          render={(slug) => slug || "choose…"}
          onChange={(slug) => go({ against: slug || null, beyond: null })}
        />
      )}
      {value && <TargetField value={view.target} onChange={(target) => go({ target })} />}
      <LengthField key={view.beyond} tokens={view.beyond} onChange={(beyond) => go({ beyond, against: null })} />
      {studies.length === 0 && (
        <span className="text-xs text-muted">No study here has measured a safe length for these models.</span>
      )}
    </div>
  );
}

export function Pages({
  param,
  ...pager
}: { param: "page" | "lanes" } & Omit<ComponentProps<typeof Pager>, "onChange">) {
  const { go } = useSteering();
  return <Pager {...pager} onChange={(page) => go({ [param]: page })} />;
}

export function ListChoice({ list, counts }: { list: (typeof LISTS)[number]; counts: TranscriptFigures["threads"] }) {
  const { view, go } = useSteering();
  return (
    <Segmented
      label="What is listed"
      options={LISTS}
      value={view.list ?? list}
      render={(kind) => plural(counts[kind], kind === "main" ? "transcript" : "subagent")}
      onChange={(kind) => go({ list: kind, page: 1 })}
    />
  );
}

/** The sawtooth of a transcript, on which choosing a call puts it in the URL. */
export function CallChart({
  calls,
  ...chart
}: { calls: number } & Pick<ComponentProps<typeof Sawtooth>, "lanes" | "rules" | "chosen">) {
  const { view, go } = useSteering();
  const within = (call: number) => Math.min(calls, Math.max(1, call));
  return (
    <Sawtooth
      step="Call"
      {...chart}
      onChoose={(call) => go({ call: within(call) })}
      onStep={(by) => go({ call: within((view.call ?? 0) + by) })}
    />
  );
}
