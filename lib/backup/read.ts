import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { BACKUP_FORMAT } from "@/lib/core/backup-mark";
import { isUserError, messageOf, UserError } from "@/lib/core/errors";
import { splitLines } from "@/lib/core/lines";
import {
  BACKUP_VERSION,
  type BackupHeader,
  type BackupPart,
  headerSchema,
  headingSchema,
  trailerSchema,
} from "./format";

const BATCH_ROWS = 1000;
const BATCH_CHARS = 4 * 2 ** 20;
/** Far more than a header takes, so that a large file of another kind is not read into memory to find that out. */
const HEADER_BYTES = 2 ** 16;

export const damaged = (cause: string) => new UserError("unreadable", `The backup is damaged: ${cause}.`);

export const fromNewerRotmap = (version: string) =>
  new UserError("unreadable", `The backup was made by a newer rotmap (${version}). Upgrade to restore it.`);

const notBackup = () =>
  new UserError(
    "unreadable",
    "That is not a file that `rotmap backup` made. For logs or an export, use `rotmap import`.",
  );

/** Gzip's checksum is at its end, so damage can come to light only after the last line. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const unpacked: AsyncIterable<Buffer> = pipeline(Readable.from(bytes), createGunzip(), () => undefined);
  let begun = false;
  async function* chunks() {
    let size = 0;
    for await (const chunk of unpacked) {
      if (!begun && size > HEADER_BYTES) throw notBackup();
      size += chunk.length;
      yield chunk;
    }
  }
  try {
    for await (const lines of splitLines(chunks())) {
      for (const { text, ended } of lines) {
        if (!ended) return;
        begun = true;
        yield text;
      }
    }
  } catch (error) {
    throw isUserError(error) ? error : begun ? damaged(messageOf(error)) : notBackup();
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/** What every version's header will have. */
const openingSchema = z.object({ format: z.literal(BACKUP_FORMAT), version: z.number(), rotmap: z.string() });

function headerIn(line: string): BackupHeader {
  const { data: opening } = openingSchema.safeParse(parsed(line));
  if (!opening) throw notBackup();
  if (opening.version > BACKUP_VERSION) throw fromNewerRotmap(opening.rotmap);
  const { data: header } = headerSchema.safeParse(parsed(line));
  if (!header) throw damaged("its header cannot be read");
  return header;
}

/** A backup's parts, the header first. It ends without an error only if the file is whole. */
export async function* readBackup(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<BackupPart> {
  let number = 0;
  let total = 0;
  let size = 0;
  let rows: string[] = [];
  let trailer: { rows: number } | undefined;
  for await (const line of linesOf(bytes)) {
    if (trailer) throw damaged("it goes on after its end");
    if (++number === 1) {
      yield { header: headerIn(line) };
      continue;
    }
    const isRow = line.startsWith("[");
    if (rows.length > 0 && (!isRow || rows.length === BATCH_ROWS || size > BATCH_CHARS)) {
      yield { rows };
      rows = [];
      size = 0;
    }
    if (isRow) {
      rows.push(line);
      total++;
      size += line.length;
      continue;
    }
    trailer = trailerSchema.safeParse(parsed(line)).data;
    const { data: heading } = headingSchema.safeParse(parsed(line));
    if (heading) yield { heading };
    else if (!trailer) throw damaged(`line ${number} cannot be read`);
  }
  if (number === 0) throw notBackup();
  if (!trailer) throw damaged("it is cut short");
  if (trailer.rows !== total) throw damaged(`it has ${total} rows, and should have ${trailer.rows}`);
}

/** Reads a backup to its end. */
export async function checkBackup(bytes: AsyncIterable<Uint8Array>): Promise<BackupHeader> {
  let header: BackupHeader | undefined;
  for await (const part of readBackup(bytes)) if ("header" in part) header = part.header;
  if (!header) throw notBackup();
  return header;
}
