import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { NDJSON, progressResponse, wantsProgress } from "@/app/api/_http/progress";
import { json, route } from "@/app/api/_http/route";
import { uploadedBytes } from "@/app/api/_http/upload";
import { restoreBackup } from "@/lib/backup/backup.service";
import { summarySchema } from "@/lib/backup/format";
import { choice } from "@/lib/core/params";
import { validate } from "@/lib/core/validate";
import { scratchFolder } from "@/lib/import/scratch";

const YES_OR_NO = ["true", "false"];

export const POST = route(
  {
    summary: "Restore a backup",
    needs: "accounts",
    query: [choice("replace", YES_OR_NO)],
    takes: ["application/gzip"],
    reply: summarySchema,
    gives: [NDJSON],
  },
  async ({ database, request, query, visitor }) => {
    const replace = validate(z.enum(YES_OR_NO), query.get("replace") ?? "false", '"replace"') === "true";
    const { newFile, discard } = await scratchFolder();
    const file = newFile();
    await pipeline(uploadedBytes(request, visitor), createWriteStream(file)).catch(async (error: unknown) => {
      await discard();
      throw error;
    });
    const run = () => restoreBackup(database, file, replace, request.signal).finally(discard);
    return wantsProgress(request) ? progressResponse(run) : json(await run());
  },
);
