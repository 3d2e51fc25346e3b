import { isAscii } from "node:buffer";
import iconv from "iconv-lite";
import { type Line, splitLines } from "@/lib/core/lines";
import { MAX_RECORD_BYTES } from "../limits";
import type { SourceFile } from "../types";
import { readHead } from "./bytes";

/**
 * What is converted to UTF-8: jschardet's name in lower case, and iconv-lite's. Anything else is read as UTF-8.
 * UTF-16's byte order is left to iconv-lite, because jschardet takes text with many digits for byte-swapped Chinese.
 */
const CONVERTED = new Map([
  ["utf-16", "utf-16"],
  ["utf-16-le", "utf-16"],
  ["utf-16-be", "utf-16"],
  ["windows-1252", "windows-1252"],
]);
/**
 * GB18030 is offered so that Chinese and Korean are not taken for Windows-1252. Each further code page would win some
 * ordinary Western files, in which one `é` or `’` is all there is to go by.
 */
const CANDIDATES = ["utf-8", "utf-8-sig", "gb18030", ...CONVERTED.keys()];
/** So these are only offered for a word that Western text hardly has: four letters beyond ASCII, or two kana. */
const FOREIGN_WORD = /[\xa1-\xff]{4}|(?:[\x81-\x83][\x40-\xfc]){2}/;
const FOREIGN = ["windows-1251", "koi8-r", "windows-1253", "windows-1255", "windows-1256", "cp932", "cp949", "big5"];

const UTF8_MARK_BYTES = 3;
const HEAD_BYTES = 32;
const BYTES_BEFORE = 32;
const BYTES_AFTER = 1024;

/**
 * What the detector is shown: the first `place`, which may be on the last line. It stops at that
 * line's end, or one damaged line further on would turn a UTF-8 file into Windows-1252.
 */
async function tellingBytes(file: SourceFile, place: RegExp): Promise<Buffer | null> {
  const head = await readHead(file, HEAD_BYTES);
  // In UTF-16, half of each ASCII character is a zero.
  if (head.subarray(0, 4).includes(0)) return head;
  let text = "";
  let at = -1;
  for await (const chunk of file.open()) {
    const skipped = at < 0 && isAscii(chunk);
    if (at < 0) text = text.slice(-BYTES_BEFORE);
    text += Buffer.from(skipped ? chunk.subarray(-BYTES_BEFORE) : chunk).toString("latin1");
    at = text.search(place);
    if (at >= 0 && text.length >= at + BYTES_AFTER) break;
  }
  if (at < 0) return null;
  const before = text.slice(Math.max(0, at - BYTES_BEFORE), at).replace(/^.*[\0\r\n]/s, "");
  const after = text.slice(at, at + BYTES_AFTER).replace(/[\0\r\n].*/s, "\n");
  return Buffer.from(before + after, "latin1");
}

async function detectAt(file: SourceFile, place: RegExp, candidates: string[]): Promise<string | undefined> {
  const bytes = await tellingBytes(file, place);
  if (!bytes) return undefined;
  // Its models are a megabyte, which most commands never need.
  const { chardet } = await import("jschardet");
  return chardet.detect(bytes, { includeEncodings: candidates }).encoding?.toLowerCase();
}

async function detect(file: SourceFile): Promise<string> {
  const encoding = (await detectAt(file, /[\x80-\xff]/, CANDIDATES)) ?? "utf-8";
  if (encoding !== "windows-1252") return encoding;
  return (await detectAt(file, FOREIGN_WORD, [encoding, "gb18030", ...FOREIGN])) ?? encoding;
}

const detected = new WeakMap<SourceFile, string>();

/** The name of the file's encoding, in lower case. */
export async function encodingOf(file: SourceFile): Promise<string> {
  const encoding = detected.get(file) ?? (await detect(file));
  detected.set(file, encoding);
  return encoding;
}

/** The start of a file as text, whatever its bytes. */
export function decodeHead(head: Buffer, encoding: string): string {
  return iconv.decode(head, CONVERTED.get(encoding) ?? "utf-8");
}

/** The file as UTF-8 with no byte-order mark, in buffers that are safe to keep. Invalid UTF-8 is left as it is. */
export async function* utf8Chunks(file: SourceFile): AsyncGenerator<Buffer> {
  const encoding = await encodingOf(file);
  const converted = CONVERTED.get(encoding);
  if (converted) {
    const decoder = iconv.getDecoder(converted);
    const encoder = iconv.getEncoder("utf-8");
    for await (const chunk of file.open()) yield encoder.write(decoder.write(Buffer.from(chunk)));
    yield encoder.write(decoder.end() ?? "");
    return;
  }
  let skip = encoding === "utf-8-sig" ? UTF8_MARK_BYTES : 0;
  for await (const chunk of file.open()) {
    yield Buffer.from(chunk.subarray(skip));
    skip = Math.max(0, skip - chunk.length);
  }
}

/** The file's lines, in batches. */
export function readLines(file: SourceFile, maxBytes = MAX_RECORD_BYTES): AsyncGenerator<Line[]> {
  return splitLines(utf8Chunks(file), maxBytes);
}

/** Why a line that has a `fault` cannot be read. */
export function lineProblem({ fault, ended }: Line, maxBytes = MAX_RECORD_BYTES): string {
  if (fault === "too long") return `the line is longer than the limit of ${maxBytes / 2 ** 20} MB for one record`;
  const advice = ended ? "save the file as UTF-8" : "the file is cut off, or in another encoding";
  return `the line is not valid UTF-8: ${advice}`;
}
