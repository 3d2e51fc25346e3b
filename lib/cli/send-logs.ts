import { openAsBlob } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { posix } from "node:path";
import { z } from "zod";
import { isUserError } from "@/lib/core/errors";
import { checkSlug } from "@/lib/core/study";
import { jsonLine } from "@/lib/import/formats/export/write";
import { noteText } from "@/lib/import/formats/question";
import { checkOptions, openSource } from "@/lib/import/formats/registry";
import type { SourceFile } from "@/lib/import/formats/types";
import type { ImportRequest } from "@/lib/import/import.service";
import { bytesOf, readLog, type SortedFiles, sortFiles } from "@/lib/import/logs";
import { emptyFileReport, type FileReport, type ImportOptions, type ImportReport } from "@/lib/import/report";
import { scratchFolder } from "@/lib/import/scratch";
import type { DiskFile } from "@/lib/import/sources";
import { reduced, sourceLine, threadLine } from "@/lib/transcripts/formats/reduced";
import { callRoute, type Server } from "./backend";
import { type Part, upload } from "./upload";

// An import through a server. Agents' logs are reduced here first, so that only what would be stored leaves the machine.

type Request = Omit<ImportRequest, "files"> & { files: DiskFile[] };
const knownSchema = z.object({ fingerprints: z.array(z.string()) });

const blobOf = (file: DiskFile) => (file.size > 0 ? openAsBlob(file.location) : new Blob());

/**
 * Of the files that lie among logs, those that read as trials, and the companions that their formats look into.
 * Anything else may be an agent's own, so it is reported from here and stays here.
 */
async function pickResults(others: SourceFile[], options: ImportOptions) {
  const consulted = new Set<string>();
  const neighbours = others.map((file) => ({
    ...file,
    open() {
      consulted.add(file.path);
      return file.open();
    },
  }));
  const sent = new Set<string>();
  const refusals: FileReport[] = [];
  for (const file of others) {
    consulted.clear();
    const opened = await openSource({ ...file, neighbours }, options).catch((error: unknown) => {
      if (!isUserError(error)) throw error;
      return { failure: error.message };
    });
    if (file.named || "rows" in opened) {
      sent.add(file.path);
      for (const path of consulted) if (posix.dirname(path) === posix.dirname(file.path)) sent.add(path);
    } else if ("skipped" in opened) refusals.push(emptyFileReport(file.path, "skipped", opened.skipped));
    else {
      const reason = "failure" in opened ? opened.failure : opened.questions.map(noteText).join(" ");
      refusals.push(emptyFileReport(file.path, "failed", reason));
    }
  }
  return {
    results: others.filter(({ path }) => sent.has(path)),
    refusals: refusals.filter(({ file }) => !sent.has(file)),
  };
}

async function sendReduced(
  server: Server,
  request: Request,
  sorted: SortedFiles,
  newFile: () => string,
): Promise<ImportReport> {
  const { options, onProgress } = request;
  const exports = sorted.logs.filter(({ format }) => format === reduced.name);
  const { results, refusals } = await pickResults(sorted.others, options);
  const reports = [...sorted.reports, ...refusals];
  const parts: (Part & { blob: Blob })[] = [];
  const logPaths: string[] = [];

  const totalBytes = bytesOf(sorted.logs.flatMap(({ files }) => files));
  let bytes = 0;
  for (const log of sorted.logs) {
    onProgress?.({ file: log.path, rows: 0, bytes, totalBytes });
    bytes += bytesOf(log.files);
    if (exports.includes(log)) continue;
    const location = newFile();
    const { report, format, fingerprint } = await readLog(log, options.keepText ?? false, (thread) =>
      appendFile(location, jsonLine(threadLine(thread))),
    );
    if (report.status !== "imported") {
      reports.push(report);
      continue;
    }
    const blob = new Blob([
      jsonLine(sourceLine({ format, fingerprint, notes: report.notes })),
      await openAsBlob(location),
    ]);
    // The folders above it are not sent. Its number tells it from others of its name.
    parts.push({ path: `${logPaths.push(log.path)}/${posix.basename(log.path)}`, named: false, blob });
  }
  const localPaths = new Map(parts.map(({ path }, place) => [path, logPaths[place]]));

  for (const file of [
    ...exports.flatMap(({ files }) => files.map((each) => ({ named: false, ...each }))),
    ...results,
  ]) {
    const location = file.location ?? newFile();
    if (file.location === undefined) await writeFile(location, file.open());
    parts.push({ ...file, blob: file.size > 0 ? await openAsBlob(location) : new Blob() });
  }
  const report = await upload(server, { ...request, files: parts }, ({ blob }) => blob);
  const sent = report.files.map((file) => ({ ...file, file: localPaths.get(file.file) ?? file.file }));
  return { ...report, files: [...sent, ...reports] };
}

export async function importThrough(server: Server, request: Request): Promise<ImportReport> {
  const { slug, files, options } = request;
  checkSlug(slug);
  checkOptions(options);
  const sorted = await sortFiles(files, options, new Set(await fingerprintsOn(server, slug)));
  if (sorted.reports.length === 0 && sorted.logs.every(({ format }) => format === reduced.name))
    return upload(server, request, blobOf);
  const { newFile, discard } = await scratchFolder();
  return sendReduced(server, request, sorted, newFile).finally(discard);
}

/** They only save work. If the server will not give them, the upload that follows meets the reason. */
function fingerprintsOn(server: Server, slug: string): Promise<string[]> {
  return callRoute(server, knownSchema, "GET", `studies/${slug}/fingerprints`).then(
    ({ fingerprints }) => fingerprints,
    () => [],
  );
}
