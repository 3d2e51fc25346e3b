import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import busboy from "busboy";
import { z } from "zod";
import { getAccess } from "@/lib/access/current";
import { MAX_UPLOAD_FILES } from "@/lib/access/limits";
import type { Visitor } from "@/lib/access/visitor";
import { isUserError, messageOf, UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import type { Parameter } from "@/lib/core/params";
import { parseAssignments, parseJson, validate } from "@/lib/core/validate";
import type { SourceFile } from "@/lib/import/formats/types";
import { type ImportOptions, importOptionsSchema } from "@/lib/import/report";
import { scratchFolder } from "@/lib/import/scratch";
import { diskFile } from "@/lib/import/sources";
import { bytesOf } from "./body";

export interface Upload {
  files: SourceFile[];
  options: ImportOptions;
  discard: () => Promise<void>;
}

export const IMPORT_PARAMETERS: Parameter[] = [
  { name: "name", schema: { type: "string", description: "The file's name, where the body is one file." } },
  ...Object.entries(importOptionsSchema.shape).map(([name, schema]) => ({
    name: name === "factors" ? "factor" : name,
    schema:
      name === "map" || name === "set"
        ? { type: "array", items: { type: "string", description: "field=value" } }
        : z.toJSONSchema(schema, { io: "input", target: "openapi-3.0" }),
  })),
];

/** An upload's bytes. The limit is for strangers: a command on this machine could read the file itself. */
export function uploadedBytes(request: Request, { via }: Visitor): AsyncGenerator<Uint8Array> {
  const megabytes = via === "command" ? Infinity : getAccess().settings.maxUploadMb;
  return bytesOf(request, megabytes, " ROTMAP_MAX_UPLOAD_MB on the server sets it.");
}

const TEXT_OPTIONS = ["format", "mapping", "run", "runAt", "commit", "note"];

const FLAGS = new Map([
  ["", true],
  ["1", true],
  ["true", true],
  ["0", false],
  ["false", false],
]);

/** The command's options as query parameters: `skip-invalid` or `skipInvalid`, and `set=model=x`. */
function optionsIn(query: URLSearchParams): ImportOptions {
  const given: Record<string, unknown> = {};
  for (const [name, text] of query) {
    const option = name.replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
    if (option === "map" || option === "set") given[option] = parseAssignments(query.getAll(name), name);
    else if (option === "factor" || option === "factors")
      given.factors = [...query.getAll("factor"), ...query.getAll("factors")];
    else if (TEXT_OPTIONS.includes(option)) given[option] = text;
    else if (option === "passMark") given[option] = text.trim() === "" ? text : Number(text);
    else if (option !== "name") given[option] = FLAGS.get(text) ?? text;
  }
  return validate(importOptionsSchema, given, "The query");
}

type Save = (bytes: Readable, name: string, named: boolean, origin?: string) => Promise<SourceFile>;

/** Parts called `file` were named by the user, and parts called `found` were found in a folder. An `origin` field gives the whole path of the next one. */
async function readForm(request: Request, body: Readable, save: Save) {
  const saving: Promise<SourceFile>[] = [];
  let options: string | undefined;
  let origin: string | undefined;
  const headers = { "content-type": request.headers.get("content-type") ?? "" };
  const form = busboy({ headers, preservePath: true, defParamCharset: "utf8", limits: { files: MAX_UPLOAD_FILES } });
  form.on("filesLimit", () => {
    form.destroy(
      new UserError("too_large", `An upload can hold ${formatCount(MAX_UPLOAD_FILES)} files. Send it in parts.`),
    );
  });
  form.on("field", (name, value) => {
    if (name === "options") options = value;
    if (name === "origin") origin = value;
  });
  form.on("file", (name, bytes, { filename }) => {
    const saved = save(bytes, filename ?? "", name !== "found", origin);
    origin = undefined;
    saved.catch((error: unknown) => form.destroy(error instanceof Error ? error : undefined));
    saving.push(saved);
  });
  await pipeline(body, form);
  const files = await Promise.all(saving);
  return {
    files,
    options: options === undefined ? undefined : parseJson(importOptionsSchema, options, "The options field"),
  };
}

/** Saves a request's files to a temporary folder, since an import reads each more than once. */
export async function receiveUpload(request: Request, query: URLSearchParams, visitor: Visitor): Promise<Upload> {
  const options = optionsIn(query);
  const isForm = request.headers.get("content-type")?.startsWith("multipart/form-data") ?? false;
  const name = query.get("name") ?? "";
  if (!isForm && !name) throw new UserError("invalid", "Name the file, as in ?name=results.jsonl.");

  const { newFile, discard } = await scratchFolder();
  const save: Save = async (bytes, shownAs, named, origin = shownAs) => {
    const location = newFile();
    const file = createWriteStream(location);
    await pipeline(bytes, file);
    return diskFile(location, shownAs, file.bytesWritten, named, origin);
  };
  try {
    const body = Readable.from(uploadedBytes(request, visitor), { objectMode: false });
    if (!isForm) return { files: [await save(body, name, true)], options, discard };
    const form = await readForm(request, body, save);
    return { files: form.files, options: form.options ?? options, discard };
  } catch (error) {
    await discard();
    throw isUserError(error) ? error : new UserError("invalid", `The upload could not be read: ${messageOf(error)}.`);
  }
}
