export interface Random {
  /** Uniform from 0 up to, but not including, 1. */
  next(): number;
  chance(probability: number): boolean;
  below(limit: number): number;
  pick<T>(choices: readonly T[]): T;
  hex(digits: number): string;
}

/** A stream that depends only on its keys, so that adding a trial changes no other. FNV-1a seeds Mulberry32. */
export function seeded(...keys: (string | number)[]): Random {
  let state = 0x811c9dc5;
  for (const char of keys.join("/")) state = Math.imul(state ^ char.charCodeAt(0), 0x01000193);

  function next(): number {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
  const below = (limit: number) => Math.floor(next() * limit);

  return {
    next,
    below,
    chance: (probability) => next() < probability,
    hex: (digits) => Array.from({ length: digits }, () => below(16).toString(16)).join(""),
    pick(choices) {
      const choice = choices[below(choices.length)];
      if (choice === undefined) throw new RangeError("there is nothing to pick from");
      return choice;
    },
  };
}
