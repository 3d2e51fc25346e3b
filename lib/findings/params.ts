import * as param from "@/lib/core/params";
import { ownParams } from "@/lib/core/params";
import { CURVE_KINDS, type CurveKind } from "./curve";
import { DEFAULT_MARGIN } from "./types";

/** In percentage points. */
export const marginPoints = param.single(
  (text) => {
    const fits = /^\d+(\.\d+)?$/.test(text) && Number(text) >= 0.1 && Number(text) < 100;
    return fits ? Number(text) : param.refuse(`"${text}" is not a number of points from 0.1 to under 100`);
  },
  String,
  { type: "number", minimum: 0.1, exclusiveMaximum: 100 },
);

export const evidenceParams = ownParams<{ margin: number; curve: CurveKind; page: number }>({
  margin: [marginPoints, DEFAULT_MARGIN * 100],
  curve: [param.oneOf(CURVE_KINDS), "length"],
  page: [param.wholeNumber(1, 1e6), 1],
});

export const findingsParams = ownParams({ margin: [marginPoints, DEFAULT_MARGIN * 100] });
