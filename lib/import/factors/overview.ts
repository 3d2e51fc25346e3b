import { z } from "zod";
import type { OwnFactor } from "@/lib/core/factors";
import { formatCount } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";

export const factorsOverviewSchema = z.object({
  /** The study's own factors, with the values that its counted trials have. */
  factors: z.array(z.object({ name: z.string(), column: z.string().nullable(), values: z.array(z.string()) })),
  /** Columns and logged settings that take a few values, and are not factors, as they are to be asked for. */
  candidates: z.array(z.string()),
});
export type FactorsOverview = z.infer<typeof factorsOverviewSchema>;

const VALUES_LISTED = 6;
const VALUE_CHARS = 30;

export const sourceText = ({ column }: OwnFactor) =>
  column === null ? "a setting" : `the column ${displayLine(column)}`;

export function valuesText(values: string[]): string {
  const listed = values
    .slice(0, VALUES_LISTED)
    .map((value) => displayLine(value.length > VALUE_CHARS ? `${value.slice(0, VALUE_CHARS)}…` : value));
  const more = values.length - listed.length;
  return (listed.join(", ") || "none") + (more > 0 ? ` and ${formatCount(more)} more` : "");
}
