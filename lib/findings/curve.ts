import type { Cell, Estimate } from "@/lib/core/cell";
import { type Coordinates, type Dimension, isOwnFactor } from "@/lib/core/condition";
import type { FactorValues } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import type { SeriesKey } from "./types";

export const CURVE_KINDS = ["length", "position", "composition"] as const;
export type CurveKind = (typeof CURVE_KINDS)[number];

export interface CurvePoint extends Pick<Cell, "n" | "passed" | "errors" | "unscored"> {
  x: number;
  estimate: Estimate;
  /** What the point fixes beyond its series. */
  at: Coordinates;
  /** The positions that it pools, where its line is an arm. */
  positions?: string[];
}

export interface CurveLine {
  name: string;
  /** Which colour, dash and marker it takes. */
  look: "stressed" | number;
  points: CurvePoint[];
}

export interface Curve {
  axis: string;
  ticks: { x: number; label: string }[];
  lines: CurveLine[];
}

/** A curve, or why the series has none of that kind. */
export type Drawn = Curve | { missing: string };

/** The heatmap on which a point is a cell. It names a variant or unit only where the study has several. */
export function pointView(
  { variant, unit, ...series }: SeriesKey,
  point: CurvePoint,
  values: FactorValues,
): Partial<View> {
  const variants: Dimension[] = values.variant.length > 1 ? ["variant"] : [];
  return {
    cell: { ...series, ...(variants.length > 0 && { variant }), ...(values.unit.length > 1 && { unit }), ...point.at },
    filters: point.positions ? { position: point.positions } : {},
    rows:
      point.at.composition === undefined
        ? null
        : ["probe", ...variants, ...Object.keys(series).filter(isOwnFactor), "composition"],
  };
}
