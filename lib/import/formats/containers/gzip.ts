import { pipeline, Readable, type Transform } from "node:stream";
import { createGunzip } from "node:zlib";
import { isUserError, messageOf, UserError } from "@/lib/core/errors";
import { MAX_UNPACKED_BYTES, MAX_UNPACKED_GB } from "../limits";
import { printable } from "../problem";
import type { SourceFile } from "../types";

export const GZIP_SIGNATURE = "\x1f\x8b";
export const ZLIB_OPTIONS = { chunkSize: 65_536 };

export function damaged(what: string, cause: unknown): UserError {
  if (isUserError(cause)) return cause;
  const message = `The ${what} is damaged or cut off (${printable(messageOf(cause))}). Copy or download it again.`;
  return new UserError("unreadable", message);
}

export function tooLargeUnpacked(): UserError {
  return new UserError("too_large", `It unpacks to more than the limit of ${MAX_UNPACKED_GB} GB for one archive.`);
}

export async function* through(source: AsyncIterable<Uint8Array> | Buffer[], zlib: Transform): AsyncGenerator<Buffer> {
  // An error at either end destroys `zlib` with it, so the loop below throws it.
  pipeline(Readable.from(source, { highWaterMark: 1 }), zlib, () => undefined);
  for await (const chunk of zlib) if (Buffer.isBuffer(chunk)) yield chunk;
}

const unpackedName = (path: string) => path.replace(/\.tgz$/i, ".tar").replace(/\.(gz|gzip)$/i, "");

/** Its `size` stays the packed one: gzip does not reliably record the other. */
export function gunzipped(file: SourceFile): SourceFile {
  async function* copies() {
    for await (const chunk of file.open()) yield Buffer.from(chunk);
  }
  async function* open() {
    let size = 0;
    try {
      for await (const chunk of through(copies(), createGunzip(ZLIB_OPTIONS))) {
        size += chunk.length;
        if (size > MAX_UNPACKED_BYTES) throw tooLargeUnpacked();
        yield chunk;
      }
    } catch (error) {
      throw damaged("gzip file", error);
    }
  }
  const { path, origin, name } = file;
  return {
    ...file,
    path: unpackedName(path),
    origin: origin && unpackedName(origin),
    name: name && unpackedName(name),
    open,
  };
}
