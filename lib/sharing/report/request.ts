import { z } from "zod";
import { COMMON_DIMENSIONS, isOwnFactor } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { oneOf, ownParams } from "@/lib/core/params";
import { type Factored, printView, requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { DEFAULT_VIEW, SERIES_DIMENSIONS, type View } from "@/lib/core/view";
import { marginPoints } from "@/lib/findings/params";
import { appliesToSeries, type SeriesView } from "@/lib/findings/series";
import { DEFAULT_MARGIN } from "@/lib/findings/types";
import { FORMAT_NAMES, type FormatName } from "./formats";

export interface ReportRequest extends SeriesView, Pick<View, "target"> {
  format: FormatName;
  /** As a share, though it is given in points. */
  margin: number;
  conclusion: string;
}

export const MAX_CONCLUSION_LENGTH = 10_000;

/** A conclusion is posted, since it may not fit in a URL, and a link should not put words into a report. */
export const reportBodySchema = z.strictObject({ conclusion: z.string().max(MAX_CONCLUSION_LENGTH) });

const OWN = ownParams<Pick<ReportRequest, "format" | "margin">>({
  format: [oneOf(FORMAT_NAMES), "markdown"],
  margin: [marginPoints, DEFAULT_MARGIN * 100],
});

const usable = ["pool", "target", ...COMMON_DIMENSIONS.filter(appliesToSeries)];

export const REPORT_PARAMETERS = [
  ...VIEW_PARAMETERS.filter(({ name }) => name === "verdict" || usable.includes(name)),
  ...OWN.parameters,
];

/** Refuses whatever a report would have to ignore, since its reader would take it to apply. */
export function reportRequest(query: URLSearchParams, study: Factored, conclusion = ""): ReportRequest {
  const view = requireView(query, study, OWN.names);
  const asked = new URLSearchParams(printView({ ...view, verdict: DEFAULT_VIEW.verdict }));
  const problems = [...new Set(asked.keys())]
    .filter((name) => !usable.includes(name) && !(isOwnFactor(name) && name in view.filters))
    .map(
      (name) =>
        `Cannot use "${name}": a report covers whole series, chosen by ${SERIES_DIMENSIONS.join(", ")}, run, item, seed or an own factor.`,
    );
  const own = { format: OWN.read(query, "format", problems), margin: OWN.read(query, "margin", problems) / 100 };
  if (problems.length > 0) throw new UserError("invalid", problems.join(" "));
  return {
    verdict: view.verdict,
    filters: view.filters,
    pool: view.pool,
    target: view.target,
    conclusion: conclusion.replace(/\r\n?/g, "\n").trim(),
    ...own,
  };
}
