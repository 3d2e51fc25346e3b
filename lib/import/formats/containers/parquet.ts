import type { FileMetaData } from "hyparquet";
import { UserError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/trial";
import type { RecordLine } from "../json/json-lines";
import { MAX_PARQUET_MB } from "../limits";
import type { SourceFile } from "../types";
import { damaged, readHead } from "./bytes";
import { type Table, withinLimit } from "./table";

export const PARQUET_SIGNATURE = "PAR1";
const MAX_BYTES = MAX_PARQUET_MB * 2 ** 20;

/** A value as a JSON Lines file would hold it. */
function jsonOf(value: unknown): Json {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isNaN(value) ? null : Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object" || value === null) return null;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  if (Array.isArray(value)) return value.map(jsonOf);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, jsonOf(each)]));
}

/** The shortest decimal that a 32-bit float stands for: 0.7, and not 0.699999988, which would miss a pass mark. */
function shortFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

async function readWhole(source: SourceFile): Promise<ArrayBuffer> {
  const bytes = source.size > MAX_BYTES ? null : await readHead(source, MAX_BYTES + 1);
  if (bytes && bytes.length <= MAX_BYTES) return new Uint8Array(bytes).buffer;
  throw new UserError(
    "too_large",
    `It is larger than the limit of ${MAX_PARQUET_MB} MB for one Parquet file. Split it, or save it as JSON Lines.`,
  );
}

async function* rowsOf(file: ArrayBuffer, metadata: FileMetaData): AsyncGenerator<RecordLine> {
  const { parquetReadObjects } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const floats = metadata.schema.filter(({ type }) => type === "FLOAT").map(({ name }) => name);
  let line = 0;
  for (const group of metadata.row_groups) {
    const range = { rowStart: line, rowEnd: line + Number(group.num_rows) };
    const rows = await parquetReadObjects({ file, metadata, compressors, ...range }).catch((error: unknown) => {
      throw damaged("Parquet file", error);
    });
    for (const row of rows) {
      const record = Object.fromEntries(
        Object.entries(row).map(([key, value]) => [
          key,
          jsonOf(typeof value === "number" && floats.includes(key) ? shortFloat(value) : value),
        ]),
      );
      yield withinLimit({ line: ++line, record, size: JSON.stringify(record).length });
    }
  }
}

/** The packed file is held in memory, as its index is at its end, and is unpacked one row group at a time. */
export async function parquetTable(source: SourceFile): Promise<Table> {
  const file = await readWhole(source);
  const { parquetMetadataAsync } = await import("hyparquet");
  const metadata = await parquetMetadataAsync(file).catch((error: unknown) => {
    throw damaged("Parquet file", error);
  });
  if (metadata.row_groups.some((group) => group.total_byte_size > MAX_BYTES)) {
    throw new UserError(
      "too_large",
      `A row group unpacks to more than the limit of ${MAX_PARQUET_MB} MB. Save it with a smaller row_group_size.`,
    );
  }
  return { kind: "parquet", envelope: {}, notes: [], records: () => rowsOf(file, metadata) };
}
