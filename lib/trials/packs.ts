import { levelled } from "./phrase";

// A pack is some answers of one bucket as lines of one text, so that a search reads them without visiting each trial.
// Its grams are a Bloom filter of every four characters in it, which lets a search skip most packs that lack a phrase.

const PACK_CHARS = 30_000;
const GRAM_CHARS = 4;
/** Two rows of this size fit in a page of Postgres. */
const MOST_GRAM_BYTES = 3800;
const MOST_GRAMS_TESTED = 24;
/** In stored text this is always followed by four hex digits, so no phrase holds it alone. */
const BETWEEN_TEXTS = "\uFDD0";

/** FNV-1a, blind to the case of ASCII letters. It is stored, so it must never change. */
function gramAt(text: string, start: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < start + GRAM_CHARS; at++) hash = Math.imul(hash ^ (text.charCodeAt(at) | 0x20), 0x01000193);
  return hash >>> 1;
}

/** About a bit for each character, numbered as Postgres's `get_bit` does. */
function gramsOf(text: string): Uint8Array {
  const grams = new Uint8Array(Math.min(MOST_GRAM_BYTES, 8 + (text.length >> 3)));
  for (let start = 0; start + GRAM_CHARS <= text.length; start++) {
    const bit = gramAt(text, start) % (8 * grams.length);
    grams[bit >> 3] = (grams[bit >> 3] ?? 0) | (1 << (bit & 7));
  }
  return grams;
}

/** Its texts are as stored. */
export type Packable = {
  id: string;
  bucket: string;
  answer: string | null;
  error: string | null;
};

/** Packs trials, given bucket by bucket. */
export function packsOf(trials: Packable[]) {
  const packs: { bucket: string; ids: string[]; lines: string[]; size: number }[] = [];
  for (const { id, bucket, answer, error } of trials) {
    let pack = packs.at(-1);
    if (pack?.bucket !== bucket || pack.size >= PACK_CHARS)
      packs.push((pack = { bucket, ids: [], lines: [], size: 0 }));
    const line = levelled([answer, error].filter((text) => text !== null).join(BETWEEN_TEXTS));
    pack.ids.push(id);
    pack.lines.push(line);
    pack.size += line.length + 1;
  }
  return packs.map(({ bucket, ids, lines }) => {
    const texts = lines.join("\n");
    return { bucket, trials: ids.length, grams: gramsOf(texts), ids: ids.join("\n"), texts };
  });
}

/** Which of these are the same letter depends on the database's locale. */
const LOCALLY_CASED = /(?![a-zA-Z])\p{Cased}/gu;

/** How to look in packs for a phrase, given as stored. */
export function soughtOf(phrase: string) {
  const text = levelled(phrase);
  const certain = text.split(LOCALLY_CASED);
  const grams = certain.flatMap((part) =>
    Array.from({ length: part.length - GRAM_CHARS + 1 }, (_, at) => gramAt(part, at)),
  );
  return {
    /** A pack that holds the phrase has the bit of each, modulo its size. */
    grams: [...new Set(grams)].slice(0, MOST_GRAMS_TESTED),
    /** What to find in a line whose ASCII letters are lowered. Null where only the phrase's pattern will do. */
    plain: certain.length === 1 ? text.toLowerCase() : null,
  };
}
