import { ArrowUp, ChevronDown } from "lucide-react";
import { Popover } from "@/components/ui/popover";
import { type Dimension, FACTORS, TRIAL_DIMENSIONS } from "@/lib/core/condition";
import { dimensionLabel } from "@/lib/core/labels";
import { type FactorValues, ownFactorsIn, valuesIn } from "@/lib/core/study";
import type { Axes } from "@/lib/core/view";

interface Props {
  axis: keyof Axes;
  axes: Axes;
  values: FactorValues;
  onChange: (axes: Axes) => void;
}

/** Chooses and orders the factors of one axis. A factor that is chosen here leaves the other axis. */
export function AxisPicker({ axis, axes, values, onChange }: Props) {
  const chosen = axes[axis];
  const offered = [...FACTORS, ...ownFactorsIn(values), ...TRIAL_DIMENSIONS].filter(
    (name) => valuesIn(values, name).length > 1 || name === "model",
  );
  const others = offered.filter((name) => !chosen.includes(name));
  const title = axis === "rows" ? "Rows" : "Columns";

  function set(next: Dimension[]) {
    const rest = (dimensions: Dimension[]) => dimensions.filter((dimension) => !next.includes(dimension));
    onChange({ rows: rest(axes.rows), columns: rest(axes.columns), [axis]: next });
  }
  const without = (dimension: Dimension) => chosen.filter((other) => other !== dimension);

  const trigger = (
    <button className="button">
      <span className="text-muted">{title}</span> {chosen.map(dimensionLabel).join(", ") || "none"}{" "}
      <ChevronDown className="text-muted" />
    </button>
  );
  return (
    <Popover label={title} trigger={trigger}>
      {[...chosen, ...others].map((dimension, index) => (
        <div key={dimension} className="flex h-7 w-52 items-center rounded hover:bg-hover">
          <label className="flex h-full flex-1 cursor-pointer items-center gap-2 px-2">
            <input
              type="checkbox"
              checked={index < chosen.length}
              onChange={({ target }) => set(target.checked ? [...chosen, dimension] : without(dimension))}
            />
            {dimensionLabel(dimension)}
          </label>
          {index > 0 && index < chosen.length && (
            <button
              aria-label={`Move ${dimensionLabel(dimension)} outwards`}
              className="button button-quiet"
              onClick={() => set(without(dimension).toSpliced(index - 1, 0, dimension))}
            >
              <ArrowUp />
            </button>
          )}
        </div>
      ))}
      <p className="mt-1 w-52 border-t px-2 pt-1.5 text-xs text-muted">
        A factor on neither axis is pooled. Controls and length units never are.
      </p>
    </Popover>
  );
}
