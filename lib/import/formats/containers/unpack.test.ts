import { crc32, gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { isUserError } from "@/lib/core/errors";
import { fileOf } from "../testing";
import { readHead } from "./bytes";
import { readTable, sheetOf, xlsxOf, zipOf } from "./testing";
import { unpackFiles } from "./unpack";
import { openZip } from "./zip";

const CSV = "a,b\n1,2\n3,4\n";
const unpack = (bytes: Buffer, path: string) => unpackFiles([fileOf(bytes, { path, origin: `/runs/${path}` })]);

/** A zip of one member whose bytes are `packed` and whose index entry claims the rest. */
function claiming(packed: Buffer, method: number, size: number, checksum = 0): Buffer {
  const zip = Buffer.from(zipSync({ a: packed }, { level: 0 }));
  const entry = zip.lastIndexOf("PK\x01\x02");
  zip.writeUInt16LE(method, entry + 10);
  zip.writeUInt32LE(checksum, entry + 16);
  zip.writeUInt32LE(size, entry + 24);
  return zip;
}

/** RFC 8878: one segment, holding one raw block of under 256 bytes. */
function zstdFrame(text: string): Buffer {
  const block = (text.length << 3) | 1;
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, text.length, block & 255, block >> 8, 0, ...Buffer.from(text)]);
}

async function onlyMember(zip: Buffer): Promise<string> {
  const members = await openZip(fileOf(zip));
  return (await Promise.all(members.map((member) => readHead(member, 2 ** 30)))).join();
}

describe("archives", () => {
  it("unpacks gzip by its bytes and a zip into its members, and leaves documents whole", async () => {
    const zip = zipOf({ "d/x.csv": CSV, "d/é.csv.gz": gzipSync(CSV), "__MACOSX/d/._x.csv": "?", "d/": "" });
    const files = [...(await unpack(zip, "a.zip")), ...(await unpack(gzipSync(CSV), "b.csv"))];
    expect(files).toMatchObject([
      { path: "a.zip/d/x.csv", origin: "/runs/a.zip/d/x.csv", named: false },
      { path: "a.zip/d/é.csv", origin: "/runs/a.zip/d/é.csv" },
      { path: "b.csv", named: true },
    ]);
    for (const file of files) expect((await readTable(file)).records).toHaveLength(2);
    expect(await unpack(zip, "a.eval")).toMatchObject([{ path: "a.eval" }]);
    expect(await unpack(xlsxOf({ One: "" }), "upload")).toMatchObject([{ path: "upload" }]);
  });

  it("reads every zstd frame of a member, wherever the frames end", async () => {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 255 }), async (size) => {
      const parts = Array.from({ length: 300 }, (_, at) => String(at % 10).repeat(size));
      const text = parts.join("");
      expect(await onlyMember(claiming(Buffer.concat(parts.map(zstdFrame)), 93, text.length, crc32(text)))).toBe(text);
    });
    await fc.assert(property, { seed: 5, numRuns: 30 });
  });

  it("refuses a member that outgrows its stated size", async () => {
    await expect(onlyMember(claiming(zstdFrame("abcdef"), 93, 2))).rejects.toThrow("larger than its index says");
  });

  it("gives the right rows or a clear error for a cut or damaged archive", async () => {
    const rows = CSV.trim().split("\n");
    const sheet = sheetOf(rows.map((row) => row.split(",")));
    const archives = fc.constantFrom(gzipSync(CSV), zipOf({ "x.csv": CSV }), xlsxOf({ One: sheet }));
    const property = fc.asyncProperty(archives, fc.nat(), fc.boolean(), async (whole, place, cut) => {
      const at = 4 + (place % (whole.length - 4));
      const bytes = cut ? whole.subarray(0, at) : Buffer.from(whole.with(at, (whole[at] ?? 0) ^ 0x55));
      for (const file of await unpack(bytes, "a.csv.gz")) {
        const result = await readTable(file).catch((error: unknown) => error);
        if (cut) expect(result).toMatchObject({ code: "unreadable" });
        else if (result instanceof Error) expect(isUserError(result)).toBe(true);
        else
          expect([
            {
              records: [
                { a: "1", b: "2" },
                { a: "3", b: "4" },
              ],
            },
            { table: null },
          ]).toContainEqual(outline(await readTable(file)));
      }
    });
    await fc.assert(property, { seed: 9, numRuns: 100 });
  });
});

function outline({ table, records }: Awaited<ReturnType<typeof readTable>>) {
  return table ? { records } : { table };
}
