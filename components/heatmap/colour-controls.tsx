import { useStudy } from "@/components/studies/study-context";
import type { ViewControl } from "@/components/studies/use-view";
import { LevelSelect, TargetField } from "@/components/studies/view-controls";
import { Select } from "@/components/ui/select";
import { VERDICTS } from "@/lib/core/trial";
import { type Colouring, COLOURINGS } from "@/lib/core/view";
import { detailOf } from "@/lib/heatmap/cell-text";
import { isDetailed } from "@/lib/heatmap/grid-layout";
import type { ShownHeatmap } from "@/lib/heatmap/heatmap";
import { isUsage } from "@/lib/heatmap/usage";

const COLOURING_NAMES: Record<Colouring, string> = {
  accuracy: "accuracy",
  lower: "lower bound",
  change: "verdict change",
  score: "mean score",
  cost: "cost per right answer",
  latency: "latency",
};

/** How the cells are drawn. It offers only what would change something in this study. */
export function ColourControls({ heatmap, control }: { heatmap: ShownHeatmap; control: ViewControl }) {
  const { verdictsDiffer } = useStudy();
  const { view, go, note } = control;
  const { grid, totals, timed } = heatmap;
  const offered: Record<Colouring, boolean> = {
    accuracy: true,
    lower: true,
    change: verdictsDiffer,
    score: totals.some(({ score }) => score),
    cost: totals.some(({ spend }) => spend),
    latency: timed,
  };
  const printed = view.bounds === "printed";
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Select
        label="Colour"
        options={COLOURINGS.filter((name) => offered[name] || name === view.color)}
        value={view.color}
        render={(name) => COLOURING_NAMES[name]}
        onChange={(color) => go({ color })}
      />
      {view.color === "change" ? (
        <Select label="From" options={VERDICTS} value={view.against} onChange={(against) => go({ against })} />
      ) : (
        !isUsage(view.color) && <TargetField value={view.target} onChange={(target) => note({ target })} />
      )}
      <LevelSelect value={view.level} onChange={(level) => go({ level })} />
      {"cells" in grid && (printed || !isDetailed(grid, detailOf(view))) && (
        <label className="button cursor-pointer">
          <input type="checkbox" checked={printed} onChange={() => note({ bounds: printed ? "drawn" : "printed" })} />
          Print bounds and n
        </label>
      )}
    </div>
  );
}
