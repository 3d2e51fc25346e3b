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
