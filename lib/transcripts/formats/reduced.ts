import { z } from "zod";
import { UserError } from "@/lib/core/errors";
import { type Thread, threadSchema } from "../types";
import { linesOf, parseFields } from "./bytes";
import { type LogFormat, onePerFile, unreadableVersion } from "./log";
import type { Fields } from "./values";

// Threads as rotmap keeps them, one to a line: what an export begins with, and what the command sends to a server.

const VERSION = 1;

/** What the threads that follow were reduced from. */
const sourceSchema = z.strictObject({
  format: z.string().regex(/^[a-z-]{1,30}$/),
  fingerprint: z
    .string()
    .regex(/^\w{1,40}$/)
    .nullable(),
  notes: z.array(z.string().max(1000)).max(10),
});
const version = { rotmap_transcript: z.literal(VERSION) };
const sourceLineSchema = z.strictObject({ ...version, source: sourceSchema });
const threadLineSchema = z.strictObject({ ...version, thread: threadSchema });

export const sourceLine = (source: z.infer<typeof sourceSchema>) => ({ rotmap_transcript: VERSION, source });
export const threadLine = (thread: Thread) => ({ rotmap_transcript: VERSION, thread });

function checked<T>(schema: z.ZodType<T>, line: Fields, number: number): T {
  const parsed = schema.safeParse(line);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new UserError("unreadable", `Line ${number} is not a transcript (${causes.join("; ")}).`);
}

export const reduced: LogFormat = {
  name: "rotmap-transcripts",
  recognises: ({ keys }) => keys.includes("rotmap_transcript"),
  logs: onePerFile(async function* (file, reading) {
    for await (const lines of linesOf(file)) {
      for (const { text, number, fault } of lines) {
        if (text.startsWith('{"rotmap_export":')) reading.holdsTrials = true;
        if (text.startsWith('{"rotmap_export":') || (!fault && text.trim() === "")) continue;
        const line = parseFields(text);
        if (!line) throw new UserError("unreadable", `Line ${number} is cut off, too long, or not valid JSON.`);
        if (typeof line.rotmap_transcript === "number" && line.rotmap_transcript !== VERSION)
          throw unreadableVersion(`version ${line.rotmap_transcript} of rotmap's transcripts`);

        if ("rotmap_export" in line) reading.holdsTrials = true;
        else if ("source" in line) {
          const { notes, ...source } = checked(sourceLineSchema, line, number).source;
          reading.source = source;
          for (const note of notes) reading.remark(note);
        } else yield checked(threadLineSchema, line, number).thread;
      }
    }
  }),
};
