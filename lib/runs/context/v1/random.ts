import { createHash } from "node:crypto";

type Key = string | number;

export interface Random {
  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number;
  pick<T>(choices: readonly T[]): T;
  shuffle<T>(items: readonly T[]): T[];
}

export function at<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`a list of ${items.length} has no item ${index}`);
  return item;
}

export function digest(...keys: Key[]): Buffer {
  return createHash("sha256").update(keys.join("/")).digest();
}

/** SHA-256 of the keys seeds sfc32. It uses only integer arithmetic, which every machine does alike. */
export function stream(...keys: Key[]): Random {
  const seed = digest(...keys);
  let a = seed.readInt32BE(0);
  let b = seed.readInt32BE(4);
  let c = seed.readInt32BE(8);
  let counter = seed.readInt32BE(12);

  function below(limit: number): number {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 1) % limit;
  }

  return {
    between: (low, high) => low + below(high - low + 1),
    pick: (choices) => at(choices, below(choices.length)),
    shuffle(items) {
      const left = [...items];
      return items.flatMap(() => left.splice(below(left.length), 1));
    },
  };
}
