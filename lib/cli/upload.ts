import { apiLink } from "@/lib/core/links";
import { readProgress } from "@/lib/core/reply";
import type { SourceFile } from "@/lib/import/formats/types";
import type { ImportRequest } from "@/lib/import/import.service";
import { importProgressSchema, type ImportReport, importReportSchema } from "@/lib/import/report";
import type { Server } from "./backend";

export type Part = Pick<SourceFile, "path" | "origin" | "named">;

/** An import through the running server. */
export async function upload<File extends Part>(
  server: Server,
  { slug, options, onProgress, files }: Omit<ImportRequest, "files"> & { files: File[] },
  blobOf: (file: File) => Promise<Blob> | Blob,
): Promise<ImportReport> {
  const body = new FormData();
  body.set("options", JSON.stringify(options));
  for (const file of files) {
    body.append("origin", file.origin ?? file.path);
    body.append(file.named ? "file" : "found", await blobOf(file), file.path);
  }
  const headers = { accept: "application/x-ndjson" };
  const response = await server.request(apiLink(slug, "imports"), { method: "POST", body, headers });
  return importReportSchema.parse(
    await readProgress(response, (step) => onProgress?.(importProgressSchema.parse(step))),
  );
}
