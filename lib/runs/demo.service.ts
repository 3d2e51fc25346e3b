import type { Database } from "@/db/connection";
import { clearLeftovers, importFiles } from "@/lib/import/import.service";
import { importFailure, importOptionsSchema } from "@/lib/import/report";
import { memoryFile } from "@/lib/import/sources";
import { storeThreads } from "@/lib/import/threads.service";
import { allStudies, describeStudy } from "@/lib/studies/studies.queries";
import { requireStudy } from "@/lib/studies/studies.service";
import { demoRows } from "./simulated/demo";
import { demoTurns } from "./simulated/episodes";
import { demoThreads } from "./simulated/transcripts";

const DEMO_SLUG = "demo";

function fileOf(name: string, rows: Iterable<object>) {
  return memoryFile(name, Buffer.from(Array.from(rows, (row) => `${JSON.stringify(row)}\n`).join("")));
}

async function seedDemo(database: Database): Promise<void> {
  const files = [fileOf("demo.jsonl", demoRows()), fileOf("demo-episodes.jsonl", await demoTurns())];
  const failure = importFailure(
    await importFiles(database, { slug: DEMO_SLUG, files, options: importOptionsSchema.parse({}) }),
  );
  if (failure) throw new Error(failure);
  await storeThreads(database, DEMO_SLUG, "demo-transcripts", demoThreads());
  await describeStudy(database.db, (await requireStudy(database.db, DEMO_SLUG)).id, {
    title: "Demo",
    description:
      "Four made-up models: one is steady, one rots with length, one is lost in the middle, and one only seems to rot under the logged verdict. Two of them also work as a made-up coding agent, under Transcripts, and the one that rots plays episodes, under Findings and then Strategies.",
  });
}

/** Also gives an empty embedded database its demo. */
export async function prepareDatabase(database: Database, { demo }: { demo: boolean }): Promise<void> {
  await clearLeftovers(database);
  if (demo && database.kind === "embedded" && (await allStudies(database.db)).length === 0) await seedDemo(database);
}
