import { useEffect, useRef } from "react";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { Term } from "@/components/ui/term";
import { type Level, LEVELS } from "@/lib/core/cell";
import { DEFAULT_VERDICT, VERDICTS } from "@/lib/core/trial";
import { useStudy } from "./study-context";
import type { ViewControl } from "./use-view";

export function LevelSelect({ value, onChange }: { value: Level; onChange: (level: Level) => void }) {
  return <Select label="Bounds" options={LEVELS} value={value} render={(level) => `${level}%`} onChange={onChange} />;
}

/** The accuracy that the reader needs, in percent. It applies on Enter, and when the field is left. */
export function TargetField({ value, onChange }: { value: number; onChange: (target: number) => void }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (field.current) field.current.value = String(value);
  }, [value]);
  function apply(input: HTMLInputElement) {
    if (input.reportValidity() && input.valueAsNumber !== value) onChange(input.valueAsNumber);
  }
  return (
    <label className="button gap-1 outline-accent has-focus-visible:outline-2">
      <span className="text-muted">Target</span>
      <input
        ref={field}
        type="number"
        required
        min={0.01}
        max={100}
        step={0.01}
        defaultValue={value}
        className="field-sizing-content max-w-12 [appearance:textfield] text-right outline-none [&::-webkit-inner-spin-button]:appearance-none"
        onKeyDown={({ key, currentTarget }) => key === "Enter" && apply(currentTarget)}
        onBlur={({ currentTarget }) => {
          if (currentTarget.validity.valid) apply(currentTarget);
          else currentTarget.value = String(value);
        }}
      />
      %
    </label>
  );
}

/** Shown only where it would change a number, or the URL has chosen another verdict. */
export function VerdictSwitch({ control: { view, go } }: { control: ViewControl }) {
  const { verdictsDiffer } = useStudy();
  if (!verdictsDiffer && view.verdict === DEFAULT_VERDICT) return null;
  return (
    <div className="flex items-center gap-2">
      <span className="text-muted">
        <Term name="verdict">Verdict</Term>
      </span>
      <Segmented label="Verdict" options={VERDICTS} value={view.verdict} onChange={(verdict) => go({ verdict })} />
    </div>
  );
}
