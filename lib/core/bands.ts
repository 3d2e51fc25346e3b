/** Each band holds the values above one edge, up to and including the next. The first also holds 0. */
export const BANDS = {
  // Lengths double, as the sizes of context windows do.
  length_band: {
    of: "length",
    edges: [0, 1, 2, 4, 8, 16, 32, 64, 125, 250, 500, 1e3, 2e3, 4e3, 8e3, 16e3, 32e3, 64e3, 128e3, 256e3, 512e3].concat(
      [1024e3, 2048e3, 4096e3, 8192e3, 16_384e3],
    ),
  },
  position_band: { of: "position", edges: [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100] },
} as const;

export type Band = keyof typeof BANDS;

export const isBand = (name: string): name is Band => Object.hasOwn(BANDS, name);

/** Every band of a kind, in order, with its value, such as "8000-16000". */
export function everyBand(band: Band): { upTo: number; value: string }[] {
  const { edges } = BANDS[band];
  return edges.slice(1).map((upTo, index) => ({ upTo, value: `${edges[index] ?? 0}-${upTo}` }));
}

/** The edges that a band's value spells. A word, and a number past the last edge, is a band by itself. */
export function edgesIn(value: string): { above: string; upTo: string } | null {
  const [, above, upTo] = /^([\d.]+[km]?)-([\d.]+[km]?)$/i.exec(value) ?? [];
  return above && upTo ? { above, upTo } : null;
}
