import { oneOf, ownParams, wholeNumber } from "@/lib/core/params";
import { CURVE_KINDS, type CurveKind } from "./curve";

export const CURVES_PER_PAGE = 24;

export const CURVE_PARAMS = ownParams<{ curve: CurveKind; page: number }>({
  curve: [oneOf(CURVE_KINDS), "length"],
  page: [wholeNumber(1, 1e6), 1],
});
