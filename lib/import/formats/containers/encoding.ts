import { isAscii, isUtf8 } from "node:buffer";
import type { SourceFile } from "../types";
import { readHead, startsWith } from "./bytes";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

const UTF8_BOM = "\xef\xbb\xbf";

/** Bytes 0x80 to 0x9f. Node 20's `TextDecoder` reads Windows-1252 as Latin-1, which loses curly quotes. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Windows-1252 spells valid UTF-8 only by rare chance, as in `ß“`. */
const INVALID_PER_CHANCE = 20;
const CERTAINLY_UTF8 = 1000;

/** Western text has accents here and there. Runs this long are another script's, such as GBK or Windows-1251. */
const FOREIGN_RUN = 4;
const LONGEST_RUN = 2 ** 20;

/** By the byte-order mark, or without one by the zero halves of two opening ASCII characters. */
export function encodingOf([a, b, c, d]: Uint8Array): Encoding {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return "utf-8";
}

const detected = new WeakMap<SourceFile, Encoding>();

/** Decided on the whole file, because its one accent may be on the last line. */
export async function detectEncoding(file: SourceFile): Promise<Encoding> {
  let encoding = detected.get(file);
  if (encoding) return encoding;
  const head = await readHead(file, 4);
  encoding = encodingOf(head);
  if (encoding === "utf-8" && !startsWith(head, UTF8_BOM) && (await isWindows1252(file))) encoding = "windows-1252";
  detected.set(file, encoding);
  return encoding;
}

async function isWindows1252(file: SourceFile): Promise<boolean> {
  let [valid, invalid, foreign] = [0, 0, 0];
  let unfinished = "";
  for await (const chunk of file.open()) {
    if (unfinished === "" && isAscii(chunk)) continue;
    const text = unfinished + Buffer.from(chunk).toString("latin1");
    unfinished = "";
    for (const { 0: run, index } of text.matchAll(/[\x80-\xff]+/g)) {
      if (index + run.length === text.length) unfinished = run;
      else if (isUtf8(Buffer.from(run, "latin1"))) valid++;
      else if (run.length >= FOREIGN_RUN) foreign++;
      else invalid++;
    }
    if (valid >= CERTAINLY_UTF8 + invalid || unfinished.length > LONGEST_RUN) return false;
  }
  // What is unfinished at the end may be UTF-8 that was cut off, so it is no evidence.
  return invalid > 0 && (valid + foreign) * INVALID_PER_CHANCE <= invalid;
}

function fromWindows1252(chunk: Uint8Array): string {
  const text = Buffer.from(chunk).toString("latin1");
  return text.replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80));
}

/** The file as UTF-8 with no byte-order mark, in buffers that are safe to keep. Invalid UTF-8 is left as it is. */
export async function* utf8Chunks(file: SourceFile): AsyncGenerator<Buffer> {
  const encoding = await detectEncoding(file);
  if (encoding === "windows-1252") {
    for await (const chunk of file.open()) yield Buffer.from(fromWindows1252(chunk));
  } else if (encoding === "utf-8") {
    let skip = startsWith(await readHead(file, UTF8_BOM.length), UTF8_BOM) ? UTF8_BOM.length : 0;
    for await (const chunk of file.open()) {
      yield Buffer.from(chunk.subarray(skip));
      skip = Math.max(0, skip - chunk.length);
    }
  } else {
    const decoder = new TextDecoder(encoding);
    for await (const chunk of file.open()) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  }
}
