import { isUtf8 } from "node:buffer";
import { crc32, createInflateRaw } from "node:zlib";
import { Decompress } from "fzstd";
import { type Entry, fromBuffer, getFileNameLowLevel } from "yauzl";
import { UserError } from "@/lib/core/errors";
import { MAX_UNPACKED_BYTES, MAX_ZIP_MB, MAX_ZIP_MEMBERS } from "../limits";
import type { SourceFile } from "../types";
import { readHead } from "./bytes";
import { damaged, through, tooLargeUnpacked, ZLIB_OPTIONS } from "./gzip";

export const ZIP_SIGNATURE = "PK\x03\x04";

const [STORED, DEFLATE, ZSTD] = [0, 8, 93];
const MAX_ZIP_BYTES = MAX_ZIP_MB * 2 ** 20;
const LOCAL_HEADER_BYTES = 30;
/** Four bytes of zstd can stand for 128 KB, so it is fed in small steps. */
const ZSTD_STEP = 4096;

function listEntries(archive: Buffer): Promise<Entry[]> {
  return new Promise((resolve, reject) => {
    // Names are only labels here, so yauzl need not refuse those that would be unsafe on a disk.
    fromBuffer(archive, { lazyEntries: true, decodeStrings: false }, (error, zip) => {
      const tooMany = `It holds more than the limit of ${MAX_ZIP_MEMBERS} files for one zip.`;
      const refusal = error ?? (zip.entryCount > MAX_ZIP_MEMBERS ? new UserError("too_large", tooMany) : null);
      if (refusal) {
        reject(refusal);
        return;
      }
      const entries: Entry[] = [];
      zip.on("error", reject).on("end", () => resolve(entries));
      zip.on("entry", (entry: Entry) => {
        entries.push(entry);
        zip.readEntry();
      });
      zip.readEntry();
    });
  });
}

function* slices(bytes: Buffer, step: number): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
}

function* unzstd(packed: Buffer): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const stream = new Decompress((chunk) => ready.push(chunk));
  for (let at = 0; at < packed.length; at += ZSTD_STEP) {
    stream.push(packed.subarray(at, at + ZSTD_STEP), at + ZSTD_STEP >= packed.length);
    yield* ready.splice(0);
  }
}

function unpack(archive: Buffer, entry: Entry): AsyncIterable<Uint8Array> | Iterable<Uint8Array> {
  if (entry.isEncrypted()) throw new UserError("unreadable", "It is protected by a password. Unpack it first.");
  const header = entry.relativeOffsetOfLocalHeader;
  const start = header + LOCAL_HEADER_BYTES + archive.readUInt16LE(header + 26) + archive.readUInt16LE(header + 28);
  const packed = archive.subarray(start, start + entry.compressedSize);
  const method = entry.compressionMethod;
  if (method === STORED) return slices(packed, ZLIB_OPTIONS.chunkSize);
  if (method === DEFLATE) return through([packed], createInflateRaw(ZLIB_OPTIONS));
  if (method === ZSTD) return unzstd(packed);
  throw new UserError("unreadable", `It is packed by zip method ${method}, not deflate or zstd. Unpack it first.`);
}

async function* readMember(archive: Buffer, entry: Entry): AsyncGenerator<Uint8Array> {
  let [size, checksum] = [0, 0];
  try {
    for await (const chunk of unpack(archive, entry)) {
      size += chunk.length;
      if (size > entry.uncompressedSize) throw new Error("a member is larger than its index says");
      if (chunk.length === 0) continue;
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (size < entry.uncompressedSize || checksum !== entry.crc32) throw new Error("a member fails its checksum");
  } catch (error) {
    throw damaged("zip archive", error);
  }
}

function nameOf(entry: Entry): string {
  // macOS writes UTF-8 names without the flag that says so.
  const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? 0x800 : 0);
  return getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false).replace(/^(\.?\/)+/, "");
}

/** The archive's files in its own order, each with its `path` inside the archive. Throws a `UserError`. */
export async function openZip(file: SourceFile): Promise<SourceFile[]> {
  const archive = file.size > MAX_ZIP_BYTES ? null : await readHead(file, MAX_ZIP_BYTES + 1);
  if (!archive || archive.length > MAX_ZIP_BYTES) {
    throw new UserError("too_large", `It is larger than the limit of ${MAX_ZIP_MB} MB for one zip. Unpack it first.`);
  }
  const entries = await listEntries(archive).catch((error: unknown) => {
    throw damaged("zip archive", error);
  });
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_UNPACKED_BYTES) throw tooLargeUnpacked();
  return entries
    .map((entry) => ({
      path: nameOf(entry),
      named: false,
      size: entry.uncompressedSize,
      open: () => readMember(archive, entry),
    }))
    .filter(({ path }) => path !== "" && !path.endsWith("/"));
}
