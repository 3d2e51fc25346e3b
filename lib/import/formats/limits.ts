/** A record may hold its whole prompt: a million-token context is about 4 MB. */
export const MAX_RECORD_MB = 64;
export const MAX_RECORD_BYTES = MAX_RECORD_MB * 1024 * 1024;

/** An exported row holds its text twice, as columns and in the source record, and its history too. */
export const MAX_EXPORTED_BYTES = 3 * MAX_RECORD_BYTES;

/** Far above any real log, and far below what overflows the stack of code that walks a record. */
export const MAX_NESTING = 100;

/** In one record or document. An empty object takes 3 bytes in a file, and some hundreds once it is read. */
export const MAX_JSON_OBJECTS = 4_000_000;

/** Factor values, items and seeds go into indexes, URLs and headers. */
export const MAX_LABEL_CHARS = 200;

/** One JSON object is parsed whole. An array or JSON Lines is read a record at a time, and has no such limit. */
export const MAX_DOCUMENT_MB = 256;
export const MAX_DOCUMENT_BYTES = MAX_DOCUMENT_MB * 2 ** 20;

/** A zip's index is at its end, so the archive is held in memory. */
export const MAX_ZIP_MB = 1024;
export const MAX_ZIP_MEMBERS = 200_000;

/** Of a Parquet file, and of each of its row groups when unpacked. */
export const MAX_PARQUET_MB = 512;

/** A size and not a ratio, because a repetitive haystack packs as tightly as a bomb does. */
export const MAX_UNPACKED_GB = 32;
export const MAX_UNPACKED_BYTES = MAX_UNPACKED_GB * 2 ** 30;

/** Of a CSV file or a sheet. It is Excel's own limit. */
export const MAX_TABLE_COLUMNS = 16_384;
