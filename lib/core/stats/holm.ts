/** Holm's (1979) step-down adjustment, in the order given. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let floor = 0;
  [...ps.entries()]
    .sort(([, a], [, b]) => a - b)
    .forEach(([index, p], rank) => {
      floor = Math.min(1, Math.max(floor, p * (ps.length - rank)));
      adjusted[index] = floor;
    });
  return adjusted;
}
