const DAY = 24 * 60 * 60 * 1000;

/**
 * Sums are kept for blocks of this many days, each starting at a multiple of its span since 1970. Any stretch of a
 * year is then a few dozen blocks at most, however many transcripts it holds.
 */
const SPANS = [64, 8, 1];

export interface Period {
  span: number;
  start: number;
}

/** Also holds the threads that have no date. */
export const ALL_TIME: Period = { span: 0, start: 0 };

/** In UTC. */
export const dayOf = (time: number) => Math.floor(time / DAY);
export const startOfDay = (day: number) => new Date(day * DAY);

export function periodsHolding(day: number | null): Period[] {
  return day === null ? [ALL_TIME] : [ALL_TIME, ...SPANS.map((span) => ({ span, start: day - (day % span) }))];
}

/** For each span, the ranges of starts whose blocks together hold each day from `from` up to, not including, `until`, once. */
export function periodsCovering(from: number, until: number, spans = SPANS): (Period & { until: number })[] {
  const [span, ...shorter] = spans;
  if (span === undefined || from >= until) return [];
  const start = Math.ceil(from / span) * span;
  const end = Math.floor(until / span) * span;
  if (start >= end) return periodsCovering(from, until, shorter);
  return [
    ...periodsCovering(from, start, shorter),
    { span, start, until: end },
    ...periodsCovering(end, until, shorter),
  ];
}
