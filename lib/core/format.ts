import type { Counts, Estimate } from "./cell";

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

/** A mean score in three digits, or more where they would round a near miss up to full marks. */
export function formatScore({ mean, max }: { mean: number; max: number }): string {
  const short = Number(mean.toPrecision(3));
  return String(short === max ? Number(mean.toPrecision(6)) : short);
}

/** "6.42 on 1–10", or a share of full marks where the scales differ. */
export function meanScoreText(score: NonNullable<Counts["score"]>): string {
  return score.mixed ? `${percent(score.mean)}% of full marks` : `${formatScore(score)} on ${score.min}–${score.max}`;
}
