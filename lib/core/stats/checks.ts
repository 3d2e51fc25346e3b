export function checkTrials(n: number): void {
  if (!Number.isSafeInteger(n) || n < 1) throw new RangeError(`n must be a whole number of at least 1, not ${n}`);
}

export function checkCount(name: string, count: number, n: number): void {
  checkTrials(n);
  if (!Number.isInteger(count) || count < 0 || count > n) {
    throw new RangeError(`${name} must be a whole number from 0 to ${n}, not ${count}`);
  }
}

export function checkProbability(name: string, value: number): void {
  if (!(value > 0 && value < 1)) throw new RangeError(`${name} must be above 0 and below 1, not ${value}`);
}
