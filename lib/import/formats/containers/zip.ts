import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import { Decompress } from "fzstd";
import { fromBufferPromise, getFileNameLowLevel, type Entry, type ZipFile } from "yauzl";
import { UserError } from "@/lib/core/errors";
import { MAX_UNPACKED_BYTES, MAX_ZIP_MB, MAX_ZIP_MEMBERS } from "../limits";
import type { SourceFile } from "../types";
import { damaged, readHead, tooLargeUnpacked } from "./bytes";

export const ZIP_SIGNATURE = "PK\x03\x04";

const MAX_ZIP_BYTES = MAX_ZIP_MB * 2 ** 20;

/** The method that Inspect packs its logs with. Neither yauzl nor Node 20 unpacks it. */
const ZSTD = 93;
/** Four bytes of zstd can stand for 128 KB, so it is fed in small steps. */
const ZSTD_STEP = 4096;

async function readIndex(archive: Buffer): Promise<{ zip: ZipFile; entries: Entry[] }> {
  // Names are only labels here, so yauzl need not refuse those that would be unsafe on a disk.
  const zip = await fromBufferPromise(archive, { lazyEntries: true, decodeStrings: false });
  if (zip.entryCount > MAX_ZIP_MEMBERS) {
    throw new UserError("too_large", `It holds more than the limit of ${MAX_ZIP_MEMBERS} files for one zip.`);
  }
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  return { zip, entries };
}

async function* unzstd(packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const stream = new Decompress((chunk) => ready.push(chunk));
  for await (const chunk of packed) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      stream.push(chunk.subarray(at, at + ZSTD_STEP));
      yield* ready.splice(0);
    }
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

async function openMember(zip: ZipFile, entry: Entry): Promise<AsyncIterable<Uint8Array>> {
  if (entry.isEncrypted()) throw new UserError("unreadable", "It is protected by a password. Unpack it first.");
  if (entry.canDecodeFileData()) return zip.openReadStreamPromise(entry);
  const method = entry.compressionMethod;
  if (method === ZSTD) return unzstd(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
  throw new UserError("unreadable", `It is packed by zip method ${method}, not deflate or zstd. Unpack it first.`);
}

/** yauzl checks no checksum, and no size of what it does not unpack itself. */
async function* readMember(zip: ZipFile, entry: Entry): AsyncGenerator<Uint8Array> {
  let size = 0;
  let checksum = 0;
  try {
    for await (const chunk of await openMember(zip, entry)) {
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
  const { zip, entries } = await readIndex(archive).catch((error: unknown) => {
    throw damaged("zip archive", error);
  });
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_UNPACKED_BYTES) throw tooLargeUnpacked();
  return entries
    .map((entry) => ({
      path: nameOf(entry),
      named: false,
      size: entry.uncompressedSize,
      open: () => readMember(zip, entry),
    }))
    .filter(({ path }) => path !== "" && !path.endsWith("/"));
}
