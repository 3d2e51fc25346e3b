import { UserError } from "@/lib/core/errors";
import { apiLink, heatmapLink } from "@/lib/core/links";
import { jsonLine } from "@/lib/import/formats/export/write";
import { importFiles, type ImportRequest } from "@/lib/import/import.service";
import { importFailure, importOptionsSchema, type ImportReport } from "@/lib/import/report";
import { memoryFile } from "@/lib/import/sources";
import type { RunRecord } from "@/lib/runs/record";
import { type RunState, runStateSchema } from "@/lib/runs/run-state";
import { storedRunState } from "@/lib/runs/state.service";
import { withBackend } from "../backend";
import { upload } from "../upload";

export interface RunStore {
  state: RunState;
  save: (records: RunRecord[]) => Promise<void>;
  /** Where to watch the heatmap fill, in a sentence. */
  watch: string;
}

/** Opens a study for a run. Its results are imported as they arrive, all as one upload. */
export function withRunStore<T>(slug: string, work: (store: RunStore) => Promise<T>): Promise<T> {
  const name = `run-${new Date().toISOString()}.jsonl`;
  const options = importOptionsSchema.parse({ format: "rotmap-run", continues: true });
  const saving =
    (send: (request: ImportRequest, text: string) => Promise<ImportReport>) => async (records: RunRecord[]) => {
      const text = records.map(jsonLine).join("");
      const failure = importFailure(await send({ slug, options, files: [memoryFile(name, Buffer.from(text))] }, text));
      if (failure !== null) throw new UserError("unreadable", failure);
    };
  return withBackend({
    direct: async (database) =>
      work({
        state: await storedRunState(database.db, slug),
        save: saving((request) => importFiles(database, request)),
        watch:
          database.kind === "embedded"
            ? `The heatmap will be at ${heatmapLink(slug)}. To watch it fill, start the server before the run.`
            : `Watch the heatmap fill at ${heatmapLink(slug)}`,
      }),
    viaServer: async (server) =>
      work({
        state: runStateSchema.parse(await (await server.request(apiLink(slug, "run-state"))).json()),
        save: saving((request, text) => upload(server, request, () => new Blob([text]))),
        watch: `Watch the heatmap fill at ${new URL(heatmapLink(slug), server.url).href}`,
      }),
  });
}
