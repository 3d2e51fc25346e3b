import { pipeline, Readable, type Transform } from "node:stream";
import { isUserError, messageOf, UserError } from "@/lib/core/errors";
import { MAX_UNPACKED_GB } from "../limits";
import { printable } from "../problem";
import type { SourceFile } from "../types";

export async function readHead(file: SourceFile, size: number): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let missing = size;
  for await (const chunk of file.open()) {
    // A copy, because a source may reuse its buffer.
    pieces.push(Buffer.from(chunk.subarray(0, missing)));
    missing -= chunk.length;
    if (missing <= 0) break;
  }
  return Buffer.concat(pieces);
}

/** The same file, served from bytes that were already read. */
export function inMemory(file: SourceFile, bytes: Buffer): SourceFile {
  async function* open() {
    yield await Promise.resolve(bytes);
  }
  return { ...file, open };
}

export function startsWith(bytes: Buffer, signature: string): boolean {
  return bytes.toString("latin1", 0, signature.length) === signature;
}

/** What `transform` makes of `source`. An error at either end is thrown to the reader. */
export function through<Output>(source: AsyncIterable<Uint8Array>, transform: Transform): AsyncIterable<Output> {
  return pipeline(Readable.from(source, { highWaterMark: 1 }), transform, () => undefined);
}

export function damaged(what: string, cause: unknown): UserError {
  if (isUserError(cause)) return cause;
  const message = `The ${what} is damaged or cut off (${printable(messageOf(cause))}). Copy or download it again.`;
  return new UserError("unreadable", message);
}

export function tooLargeUnpacked(): UserError {
  return new UserError("too_large", `It unpacks to more than the limit of ${MAX_UNPACKED_GB} GB for one archive.`);
}
