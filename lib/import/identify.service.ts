import { createHash } from "node:crypto";
import { posix } from "node:path";
import { contentId } from "@/lib/core/ids";
import type { OpenedFile, SourceFile } from "./formats/types";
import type { Job } from "./job.service";
import { readBatches } from "./read-batches";
import { type EarlierFile, type FileContext, PREVIEWED_RUN, relate, type Relations, UNRELATED } from "./relations";
import { findRun } from "./runs.queries";

const keyOf = (...parts: unknown[]) => contentId(JSON.stringify(parts), 26);
const sorted = (fields: Record<string, string>) => Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));

/** What a file is known by. */
export interface Identity {
  path: string;
  /** Goes into the ids of rows that have no id or time of their own. */
  name: string;
  format: string;
  context: FileContext;
  bytesKey: string;
  contentKey: string;
  optionsKey: string;
}

/** Names the files of one command. */
export class Namesakes {
  private readonly firstPaths = new Map<string, string[]>();

  /** A file's base name; or, where an earlier file has that too, as much of its path as tells the two apart. */
  nameOf(path: string, context: FileContext): string {
    const name = posix.basename(path);
    const key = keyOf(name, sorted(context));
    const parts = path.split("/");
    const first = this.firstPaths.get(key) ?? parts;
    this.firstPaths.set(key, first);
    const parting = parts.findIndex((part, index) => part !== first[index]);
    return parting >= 0 ? parts.slice(parting).join("/") : name;
  }
}

/** A factor that the study reads from the same column is left out: its stored trials have it already. */
function optionsKeyOf(format: string, { options, factors }: Job): string {
  const parts = [format, sorted(options.map), sorted(options.set)];
  return factors.overrides.length > 0 ? keyOf(...parts, factors.overrides) : keyOf(...parts);
}

export async function identify(job: Job, file: SourceFile, { format, context }: OpenedFile): Promise<Identity> {
  const hash = createHash("sha256");
  for await (const chunk of file.open()) hash.update(chunk);
  const bytesKey = hash.digest("hex");
  return {
    path: file.path,
    name: job.names.nameOf(file.path, context),
    format,
    context,
    bytesKey,
    contentKey: keyOf(bytesKey, sorted(context)),
    optionsKey: optionsKeyOf(format, job),
  };
}

/** The run that `--run` names: null with no label, and "new" for a label that the study lacks. */
export async function labelledRun({ db, study, options }: Job): Promise<number | "new" | null> {
  if (options.run === undefined) return null;
  return (study ? await findRun(db, study.id, options.run) : undefined) ?? "new";
}

/** Earlier imports of this very file, by the same command, under rules that have been corrected since. */
async function misreadImports(
  job: Job,
  file: SourceFile,
  { bytesKey, context: now }: Identity,
): Promise<EarlierFile[]> {
  const origin = `/${file.origin ?? file.path}`;
  const alone = (file.neighbours?.length ?? 1) === 1;
  const older = await job.holdings.readByOlderRules(posix.basename(file.path));
  return older.filter(
    ({ path, context, format, contentKey, optionsKey, files }) =>
      contentKey === keyOf(bytesKey, sorted(context)) &&
      optionsKey === optionsKeyOf(format, job) &&
      origin.endsWith(`/${path.replace(/^(\.{0,2}\/)+/, "")}`) &&
      // Another model's folder can hold the same bytes under the same name.
      (context.model === undefined || context.model === now.model || origin.includes(context.model)) &&
      // Without its folder a file lacks values, which corrects nothing.
      (!alone || files === 1),
  );
}

/** Reads a file through once, to find which earlier files have its rows. */
export async function relationsOf(
  job: Job,
  file: SourceFile,
  opened: OpenedFile,
  identity: Identity,
): Promise<Relations> {
  const { holdings, options } = job;
  const run = await labelledRun(job);
  // A new label's rows are new trials, but for those of the files that this preview has read under it.
  const runId = run === "new" ? PREVIEWED_RUN : run;
  const last = await holdings.lastFile();
  if (last === 0 || (run === "new" && !holdings.isPreviewed(last))) return UNRELATED;

  const shared = new Map<number, number>();
  let rows = 0;
  for await (const batch of readBatches(opened, job.batchRows)) {
    if (batch.rows[0]?.keepsId) return UNRELATED;
    rows += batch.rows.length;
    await holdings.countShared(
      batch.rows.map(({ key }) => key),
      shared,
    );
  }
  const misread = await misreadImports(job, file, identity);
  const ids = [...shared.keys(), ...misread.map(({ id }) => id)];
  const earlier = await holdings.files(ids, options.replace ? file.path : null);
  const sharing = earlier.map((each) => ({ file: each, shared: shared.get(each.id) ?? 0 }));
  return relate({ ...identity, rows, runId, replace: options.replace ?? false, upload: job.upload }, sharing, misread);
}
