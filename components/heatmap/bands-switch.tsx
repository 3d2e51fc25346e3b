import type { FactorValues } from "@/lib/core/study";
import type { Axes } from "@/lib/core/view";
import { toggleBands } from "@/lib/heatmap/axes";

interface Props {
  axes: Axes;
  values: FactorValues;
  onChange: (axes: Axes) => void;
}

export function BandsSwitch({ axes, values, onChange }: Props) {
  const bands = toggleBands(axes, values);
  if (!bands) return null;
  return (
    <label className="button cursor-pointer" title="Pool nearby lengths and depths, so that different grids line up">
      <input type="checkbox" checked={bands.banded} onChange={() => onChange(bands.toggled)} /> Bands
    </label>
  );
}
