const STEPS = [1, 2, 5, 10];

/**
 * The nominal length for a measured one: the nearest of 1, 2, 5, 10, 20, 50, … on a log scale. The bins do not depend
 * on the file, so that files imported apart share cells. Keep the length itself in the field `measured`.
 */
export function binLength(measured: number): number {
  if (!(measured >= 1)) return 0;
  const decade = 10 ** Math.floor(Math.log10(measured));
  const distance = (step: number) => Math.abs(Math.log(measured / (step * decade)));
  return decade * STEPS.reduce((best, step) => (distance(step) < distance(best) ? step : best));
}
