import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Db } from "@/db/connection";
import { contentId } from "@/lib/core/ids";
import type { OpenedFile, SourceFile } from "./formats/types";
import { findSameContent, importsNamed } from "./imports.queries";
import type { Job } from "./job.service";

const keyOf = (...parts: unknown[]) => contentId(JSON.stringify(parts), 26);
const sorted = (fields: Record<string, string>) => Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));

async function digestOf(file: SourceFile): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of file.open()) hash.update(chunk);
  return hash.digest("hex");
}

/** Its base name; or, as a namesake of an earlier file is another run, as much of its path as tells the two apart. */
function nameAmong(names: Job["names"], path: string, context: OpenedFile["context"]): string {
  const name = posix.basename(path);
  const key = keyOf(name, sorted(context));
  const first = names.get(key)?.split("/");
  if (!first) names.set(key, path);
  const parts = path.split("/");
  const parting = parts.findIndex((part, index) => part !== first?.[index]);
  return first && parting >= 0 ? parts.slice(parting).join("/") : name;
}

/** The name under which a file in the same folder was imported, so that one that has grown adds only its new rows. */
async function nameLastUsed(db: Db, studyId: number, { path, origin = path }: SourceFile): Promise<string | undefined> {
  const endsIn = (tail: string) => tail.includes("/") && `/${origin}`.endsWith(`/${tail.replace(/^(\.{0,2}\/)+/, "")}`);
  const namesakes = await importsNamed(db, studyId, posix.basename(path));
  return namesakes.find((earlier) => endsIn(earlier.path) || endsIn(earlier.name))?.name;
}

/** What a file is known by, and the import that has its bytes already, if one does. */
export async function identify(
  { db, studyId, options, names }: Job,
  file: SourceFile,
  { format, context }: OpenedFile,
) {
  const contentKey = keyOf(await digestOf(file), sorted(context));
  const optionsKey = keyOf(format, sorted(options.map), sorted(options.set));
  const earlier = studyId === null ? undefined : await findSameContent(db, studyId, contentKey);
  const ownName = nameAmong(names, file.path, context);
  const name = earlier?.name ?? (studyId === null ? undefined : await nameLastUsed(db, studyId, file)) ?? ownName;
  return {
    // The same bytes keep their ids, and so their flags, under whatever name they come again.
    identity: { path: file.path, name, format, contentKey, optionsKey },
    twin: earlier?.status === "published" && earlier.optionsKey === optionsKey ? earlier : undefined,
  };
}
