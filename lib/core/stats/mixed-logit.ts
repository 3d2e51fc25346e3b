import type { Proportion } from "./difference";

/** Trials at one x and one level of a factor, the levels being numbered from 0. */
export interface LogitPoint extends Proportion {
  x: number;
  level: number;
}

export interface MixedLogit {
  /** The change in log odds for each unit of x, within a group. */
  slope: number;
  standardError: number;
  /** The standard deviation of the groups' intercepts. */
  deviation: number;
}

const NODES = 21;
const MOST_STEPS = 60;
const CONVERGED = 1e-5;
/** Log odds beyond this are a fit running off to infinity. */
const DIVERGED = 25;

const zeros = (size: number) => new Float64Array(size);
const entry = (values: Float64Array, index: number) => values[index] ?? 0;

function add(values: Float64Array, index: number, amount: number): void {
  values[index] = entry(values, index) + amount;
}

/** The orthonormal Hermite polynomial for the standard normal. */
function hermite(degree: number, x: number): number {
  let before = 0;
  let value = 1;
  for (let k = 0; k < degree; k++) {
    const next = (x * value - Math.sqrt(k) * before) / Math.sqrt(k + 1);
    before = value;
    value = next;
  }
  return value;
}

/** The Gauss–Hermite rule. Each weight is divided by the normal density, so that the rule can be moved and scaled. */
function quadratureRule(): { node: number; logWeight: number }[] {
  const rule = [];
  const stride = 0.07;
  for (let x = -2 * Math.sqrt(NODES); x < 2 * Math.sqrt(NODES); x += stride) {
    if (hermite(NODES, x) * hermite(NODES, x + stride) > 0) continue;
    let node = x;
    for (let step = 0; step < 8; step++) node -= hermite(NODES, node) / (Math.sqrt(NODES) * hermite(NODES - 1, node));
    rule.push({ node, logWeight: node ** 2 / 2 - Math.log(NODES * hermite(NODES - 1, node) ** 2) });
  }
  return rule;
}

const RULE = quadratureRule();

/** Solves matrix · x = right by elimination. Null unless the symmetric, row-major matrix is positive definite. */
function solve(matrix: Float64Array, right: Float64Array): Float64Array | null {
  const size = right.length;
  const left = matrix.slice();
  const x = right.slice();
  for (let pivot = 0; pivot < size; pivot++) {
    const diagonal = entry(left, pivot * size + pivot);
    if (!(diagonal > 1e-9 * Math.abs(entry(matrix, pivot * size + pivot)))) return null;
    for (let row = 0; row < size; row++) {
      if (row === pivot) continue;
      const factor = entry(left, row * size + pivot) / diagonal;
      for (let k = pivot; k < size; k++) add(left, row * size + k, -factor * entry(left, pivot * size + k));
      add(x, row, -factor * entry(x, pivot));
    }
  }
  return x.map((value, index) => value / entry(left, index * size + index));
}

// The parameters are the slope, the deviation, and then an intercept for each level.
const SLOPE = 0;
const DEVIATION = 1;
const LEVELS = 2;

/** Groups with the same counts add the same terms, so they are worked out once. */
interface Pattern {
  points: LogitPoint[];
  groups: number;
}

const logOdds = (parameters: Float64Array, { x, level }: LogitPoint, z: number) =>
  entry(parameters, SLOPE) * x + entry(parameters, DEVIATION) * z + entry(parameters, LEVELS + level);

/** The most likely standardised intercept of a group, and how widely it could vary. */
function peakOf(points: LogitPoint[], parameters: Float64Array): { mode: number; spread: number } {
  const deviation = entry(parameters, DEVIATION);
  const longest = 1 / Math.max(1, deviation);
  let mode = 0;
  let curvature = 1;
  for (let step = 0; step < MOST_STEPS; step++) {
    let gradient = -mode;
    curvature = 1;
    for (const point of points) {
      const chance = 1 / (1 + Math.exp(-logOdds(parameters, point, mode)));
      gradient += deviation * (point.passed - point.n * chance);
      curvature += deviation ** 2 * point.n * chance * (1 - chance);
    }
    mode += Math.max(-longest, Math.min(longest, gradient / curvature));
    if (Math.abs(gradient / curvature) < 1e-4) break;
  }
  return { mode, spread: 1 / Math.sqrt(curvature) };
}

/** The gradient of the marginal log likelihood, and its observed information (Louis, 1982). */
function derivatives(patterns: Pattern[], parameters: Float64Array) {
  const size = parameters.length;
  const gradient = zeros(size);
  const information = zeros(size * size);
  const mean = zeros(size);
  const nodes = RULE.map((rule) => ({ ...rule, log: 0, score: zeros(size), curvature: zeros(size * size) }));
  for (const { points, groups } of patterns) {
    const { mode, spread } = peakOf(points, parameters);
    let highest = -Infinity;
    for (const at of nodes) {
      const z = mode + spread * at.node;
      const score = at.score.fill(0);
      const curvature = at.curvature.fill(0);
      at.log = at.logWeight - z ** 2 / 2;
      for (const point of points) {
        const { x, passed, n } = point;
        const level = LEVELS + point.level;
        const eta = logOdds(parameters, point, z);
        const odds = Math.exp(-Math.abs(eta));
        const residual = passed - (n * (eta > 0 ? 1 : odds)) / (1 + odds);
        const weight = (n * odds) / (1 + odds) ** 2;
        at.log += passed * eta - n * (Math.max(eta, 0) + Math.log(1 + odds));
        add(score, SLOPE, residual * x);
        add(score, DEVIATION, residual * z);
        add(score, level, residual);
        // Only the upper triangle.
        add(curvature, SLOPE * size + SLOPE, weight * x * x);
        add(curvature, SLOPE * size + DEVIATION, weight * x * z);
        add(curvature, SLOPE * size + level, weight * x);
        add(curvature, DEVIATION * size + DEVIATION, weight * z * z);
        add(curvature, DEVIATION * size + level, weight * z);
        add(curvature, level * size + level, weight);
      }
      highest = Math.max(highest, at.log);
    }
    const total = nodes.reduce((sum, { log }) => sum + Math.exp(log - highest), 0);
    mean.fill(0);
    for (const { log, score, curvature } of nodes) {
      const share = Math.exp(log - highest) / total;
      for (let i = 0; i < size; i++) {
        add(mean, i, share * entry(score, i));
        for (let j = i; j < size; j++) {
          const term = entry(curvature, i * size + j) - entry(score, i) * entry(score, j);
          add(information, i * size + j, groups * share * term);
        }
      }
    }
    for (let i = 0; i < size; i++) {
      add(gradient, i, groups * entry(mean, i));
      for (let j = i; j < size; j++) add(information, i * size + j, groups * entry(mean, i) * entry(mean, j));
    }
  }
  for (let i = 0; i < size; i++)
    for (let j = 0; j < i; j++) information[i * size + j] = entry(information, j * size + i);
  return { gradient, information };
}

function patternsOf(groups: readonly LogitPoint[][], centre: number): Pattern[] {
  const patterns = new Map<string, Pattern>();
  for (const points of groups) {
    const key = points
      .map(({ x, level, passed, n }) => `${x} ${level} ${passed} ${n}`)
      .sort()
      .join();
    const known = patterns.get(key);
    if (known) known.groups++;
    else patterns.set(key, { points: points.map((point) => ({ ...point, x: point.x - centre })), groups: 1 });
  }
  return [...patterns.values()];
}

function varies(points: readonly Proportion[]): boolean {
  return points.some(({ passed }) => passed > 0) && points.some(({ passed, n }) => passed < n);
}

/** Newton's step, or where the likelihood is not yet concave, a shorter one nearer to the gradient (Marquardt, 1963). */
function stepOf({ gradient, information }: ReturnType<typeof derivatives>): Float64Array | null {
  const size = gradient.length;
  let step = solve(information, gradient);
  for (let ridge = 0.01; !step && ridge < 1e9; ridge *= 4) {
    const ridged = information.map((value, index) => (index % (size + 1) === 0 ? value + ridge : value));
    step = solve(ridged, gradient);
  }
  return step;
}

/**
 * Logistic regression on x and a factor, with a normal random intercept for each group, by adaptive Gauss–Hermite
 * quadrature (Liu and Pierce, 1994). Null when the likelihood has no single finite maximum.
 */
export function mixedLogit(groups: readonly LogitPoint[][]): MixedLogit | null {
  const all = groups.flat();
  const levels = 1 + all.reduce((most, { level }) => Math.max(most, level), 0);
  const byLevel = Array.from({ length: levels }, (_, own) => all.filter(({ level }) => level === own));
  if (!byLevel.every(varies) || !groups.some(varies)) return null;
  const patterns = patternsOf(groups, all.reduce((sum, { x }) => sum + x, 0) / all.length);
  const start = byLevel.map((points) => {
    const passed = points.reduce((sum, point) => sum + point.passed, 0);
    return Math.log(passed / points.reduce((sum, point) => sum + point.n - point.passed, 0));
  });
  const parameters = Float64Array.from([0, 1, ...start]);
  let reach = 1;
  let before = zeros(parameters.length);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const here = derivatives(patterns, parameters);
    const step = stepOf(here);
    if (!step) return null;
    const longest = Math.max(...step.map(Math.abs));
    if (longest < CONVERGED) {
      const ofSlope = parameters.map((_, index) => Number(index === SLOPE));
      const covariance = solve(here.information, ofSlope);
      return (
        covariance && {
          slope: entry(parameters, SLOPE),
          standardError: Math.sqrt(entry(covariance, SLOPE)),
          deviation: entry(parameters, DEVIATION),
        }
      );
    }
    // A step that turns back has overshot.
    const turned = step.reduce((sum, value, index) => sum + value * entry(before, index), 0) < 0;
    reach = turned ? reach / 2 : Math.min(1, reach * 1.5);
    // The gradient is 0 at a deviation of 0 even where that is no maximum, so it is only ever approached.
    const least = entry(parameters, DEVIATION) / 4;
    step.forEach((value, index) => add(parameters, index, value * Math.min(1, reach / longest)));
    parameters[DEVIATION] = Math.max(least, entry(parameters, DEVIATION));
    if (parameters.some((value) => Math.abs(value) > DIVERGED)) return null;
    before = step.slice();
  }
  return null;
}
