import { z } from "zod";
import { messageOf, UserError } from "@/lib/core/errors";
import { apiLink, heatmapLink } from "@/lib/core/links";
import { encodeValue } from "@/lib/core/params";
import { validate } from "@/lib/core/validate";
import { jsonLine } from "@/lib/import/formats/export/write";
import { importFiles, type ImportRequest } from "@/lib/import/import.service";
import { importFailure, type ImportOptions, importOptionsSchema, type ImportReport } from "@/lib/import/report";
import { memoryFile } from "@/lib/import/sources";
import { announceRun } from "@/lib/runs/check/announce.service";
import type { RunRecord } from "@/lib/runs/record";
import { type RunState, runStateSchema } from "@/lib/runs/run-state";
import { storedRunState } from "@/lib/runs/state.service";
import { callRoute, withBackend } from "../backend";
import { printAside } from "../terminal";
import { upload } from "../upload";

export interface RunStore {
  state: RunState;
  save: (records: RunRecord[]) => Promise<void>;
  /** Has the webhook told, if the run that was saved is a regression. It never fails. */
  announce: () => Promise<void>;
  /** Where to watch the heatmap fill, in a sentence. */
  watch: string;
}

export type RunFlags = Pick<ImportOptions, "run" | "commit" | "note">;

/** Opens a study for a run. Its results are imported as they arrive, all as one upload. */
export function withRunStore<T>(
  slug: string,
  { run, commit, note }: RunFlags,
  work: (store: RunStore) => Promise<T>,
): Promise<T> {
  const name = `run-${new Date().toISOString()}.jsonl`;
  const options = validate(
    importOptionsSchema,
    { format: "rotmap-run", continues: true, run, commit, note },
    "An option",
  );
  let savedAs = run;
  const saving =
    (send: (request: ImportRequest, text: string) => Promise<ImportReport>) => async (records: RunRecord[]) => {
      const text = records.map(jsonLine).join("");
      const report = await send({ slug, options, files: [memoryFile(name, Buffer.from(text))] }, text);
      const failure = importFailure(report);
      if (failure !== null) throw new UserError("unreadable", failure);
      savedAs = report.runs.at(-1) ?? savedAs;
    };
  const statePath = apiLink(slug, "run-state") + (run === undefined ? "" : `?run=${encodeValue(run)}`);
  return withBackend({
    direct: async (database) =>
      work({
        state: await storedRunState(database.db, slug, run),
        save: saving((request) => importFiles(database, request)),
        announce: () => announceRun(database.db, slug, savedAs, process.env.ROTMAP_URL),
        watch:
          database.kind === "embedded"
            ? `The heatmap will be at ${heatmapLink(slug)}. To watch it fill, start the server before the run.`
            : `Watch the heatmap fill at ${heatmapLink(slug)}`,
      }),
    viaServer: async (server) =>
      work({
        state: runStateSchema.parse(await (await server.request(statePath)).json()),
        save: saving((request, text) => upload(server, request, () => new Blob([text]))),
        async announce() {
          if (savedAs === undefined) return;
          await callRoute(server, z.unknown(), "POST", `studies/${slug}/check/announce`, { run: savedAs }).catch(
            (error: unknown) => printAside(`The server was not told that the run has ended: ${messageOf(error)}`),
          );
        },
        watch: `Watch the heatmap fill at ${new URL(heatmapLink(slug), server.url).href}`,
      }),
  });
}
