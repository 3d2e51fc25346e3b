export const LENGTHS = [10_000, 50_000, 100_000];
export const HEALTHY = [57, 57, 57];

/** Sixty made-up trials at each length, of which `passes` says how many pass. */
export function nightRows(passes, more = {}) {
  return LENGTHS.flatMap((length, place) =>
    Array.from({ length: 60 }, (_, item) => ({
      model: "m",
      probe: "recall",
      length,
      position: "end",
      item,
      outcome: item < passes[place] ? "pass" : "fail",
      ...more,
    })),
  );
}

export const dayOf = (night) => `2026-03-${String(night).padStart(2, "0")}`;

export function importNight(study, night, passes, more = {}) {
  const rows = nightRows(passes, { collected_at: `${dayOf(night)}T02:00:00Z`, ...more });
  return study.importRows(rows, { run: `night-${night}`, runAt: dayOf(night) }, `night-${night}.jsonl`);
}
