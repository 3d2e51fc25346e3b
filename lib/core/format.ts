import { type Cell, costPerPass, type Counts, type Estimate, totalCost } from "./cell";

const grouped = new Intl.NumberFormat("en-US");

export const formatCount = (count: number) => grouped.format(count);

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** A share in percent, without the sign. Only exactly all or none prints as 100 or 0; a near miss gains digits. */
export function percent(share: number, digits = 1): string {
  if (share === 0 || share === 1) return String(share * 100);
  for (let places = digits; places <= 6; places++) {
    const text = (share * 100).toFixed(places);
    if (Number(text) !== 0 && Number(text) !== 100) return text;
  }
  return share < 0.5 ? "0.000001" : "99.999999";
}

/** A difference of shares in percentage points, with its sign. */
export function points(difference: number, digits = 1): string {
  return difference === 0 ? "0" : `${difference > 0 ? "+" : "−"}${percent(Math.abs(difference), digits)}`;
}

export const formatBounds = ({ lower, upper }: Pick<Estimate, "lower" | "upper">) =>
  `[${percent(lower)}, ${percent(upper)}]`;

/** "2 errors, 1 unscored": what stands beside the denominator. */
export function uncounted({ errors, unscored }: Pick<Counts, "errors" | "unscored">): string {
  return [errors > 0 && plural(errors, "error"), unscored > 0 && `${formatCount(unscored)} unscored`]
    .filter(Boolean)
    .join(", ");
}

/** "66.7% [44.7, 84.4], 16 of 24": an accuracy never appears without its n and bounds. */
export function formatAccuracy(
  cell: Pick<Counts, "n" | "passed" | "errors" | "unscored"> & { estimate: Estimate | null },
) {
  const beside = uncounted(cell);
  if (!cell.estimate) return beside ? `no scored trials (${beside})` : "no trials";
  const counted = `${formatCount(cell.passed)} of ${formatCount(cell.n)}`;
  return `${percent(cell.estimate.accuracy)}% ${formatBounds(cell.estimate)}, ${counted}${beside && ` (and ${beside})`}`;
}

/** In UTC, so that the server's HTML and every reader's browser agree. */
export const formatTime = (iso: string) => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;

/** One score or pass mark, to two decimals or three digits. A near miss of a whole number gains digits. */
export function scoreText(score: number): string {
  const short = Number(Math.abs(score) < 1 ? score.toPrecision(3) : score.toFixed(2));
  return String(Number.isInteger(short) ? Number(score.toFixed(6)) : short);
}

/** A mean score in three digits, or more where they would round a near miss up to full marks. */
export function formatScore({ mean, max }: { mean: number; max: number }): string {
  const short = Number(mean.toPrecision(3));
  return String(short === max ? Number(mean.toPrecision(6)) : short);
}

/** "6.42 on 1–10", or a share of full marks where the scales differ. */
export function meanScoreText(score: NonNullable<Counts["score"]>): string {
  return score.mixed ? `${percent(score.mean)}% of full marks` : `${formatScore(score)} on ${score.min}–${score.max}`;
}

const twoDigits = new Intl.NumberFormat("en-US", { minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const cents = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** "$0.0012", "$3.50", or "~$3.50" for an estimate. Only what was free prints as $0. */
export function formatDollars(dollars: number, estimated = false): string {
  const digits = dollars === 0 ? "0" : (dollars < 0.1 ? twoDigits : cents).format(dollars);
  return `${estimated ? "~" : ""}$${digits}`;
}

export function formatSeconds(seconds: number): string {
  return `${seconds >= 10 || seconds === 0 ? formatCount(Math.round(seconds)) : twoDigits.format(seconds)} s`;
}

export const ESTIMATED = "estimated from tokens";

/** "$0.012 per right answer, $0.19 in all", or why that is not known. Null where no trial has a cost. */
export function costPerPassText(cell: Counts): string | null {
  if (!cell.spend) return null;
  const { missing, estimated } = cell.spend;
  const total = totalCost(cell);
  if (total === null) return `cost unknown for ${formatCount(missing)} of ${plural(cell.n + cell.unscored, "answer")}`;
  const each = costPerPass(cell);
  const first = each === null ? "no right answer" : `${formatDollars(each, estimated)} per right answer`;
  return `${first}, ${formatDollars(total, estimated)} in all${estimated ? ` (${ESTIMATED})` : ""}`;
}

export function latencyText({ latency }: Cell): string | null {
  return latency ? `${formatSeconds(latency.median)} median of ${plural(latency.timed, "call")}` : null;
}
