import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { Term } from "@/components/ui/term";
import { type Level, LEVELS } from "@/lib/core/cell";
import { VERDICTS } from "@/lib/core/trial";
import type { ViewControl } from "./use-view";

export function LevelSelect({ value, onChange }: { value: Level; onChange: (level: Level) => void }) {
  return <Select label="Bounds" options={LEVELS} value={value} render={(level) => `${level}%`} onChange={onChange} />;
}

export function VerdictSwitch({ control: { view, go } }: { control: ViewControl }) {
  return (
    <div className="flex items-center gap-2">
      <span className="text-muted">
        <Term name="verdict">Verdict</Term>
      </span>
      <Segmented label="Verdict" options={VERDICTS} value={view.verdict} onChange={(verdict) => go({ verdict })} />
    </div>
  );
}
