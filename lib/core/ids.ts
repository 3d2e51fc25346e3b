import { hash, randomBytes } from "node:crypto";

/** Crockford's base32, which leaves out the letters that are misread: i, l, o and u. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const BITS_PER_CHAR = 5;

export function sha256(text: string): Buffer {
  return hash("sha256", text, "buffer");
}

/** The leading bits of `bytes`, five to a character. */
export function base32(bytes: Uint8Array, chars: number): string {
  if (!Number.isInteger(chars) || chars < 1 || chars * BITS_PER_CHAR > bytes.length * 8) {
    throw new RangeError(`${bytes.length} bytes do not make ${chars} characters`);
  }
  const letters: string[] = [];
  for (let bit = 0; letters.length < chars; bit += BITS_PER_CHAR) {
    const pair = ((bytes[bit >> 3] ?? 0) << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    letters.push(ALPHABET.charAt((pair >> (16 - BITS_PER_CHAR - (bit & 7))) & 31));
  }
  return letters.join("");
}

/** The start of the text's SHA-256, in lower-case Crockford base32. */
export function contentId(text: string, chars: number): string {
  return base32(sha256(text), chars);
}

export function randomId(chars: number): string {
  return base32(randomBytes(chars), chars);
}

/** What a stored text is known by. */
export const textHash = (text: string) => hash("sha256", text, "hex");

/** The start of the id below which this share of all hashed ids lie. `share` is at least 0, and under 1. */
export function idAtShare(share: number): string {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(Math.floor(share * 2 ** 32));
  return base32(bytes, 6);
}
