import os from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { messageOf } from "@/lib/core/errors";
import { cleanUp } from "./cleanup";
import { openCluster } from "./postgres";
import { contextRows } from "./sections/contexts";
import { embeddedRows } from "./sections/embedded";
import { findingsRows } from "./sections/findings";
import { importRows, memoryRows } from "./sections/import";
import { loadRows } from "./sections/load";
import { logRows } from "./sections/logs";
import { pageRows } from "./sections/page";
import { readRows } from "./sections/reads";
import { runRows } from "./sections/runs";
import { searchRows } from "./sections/search";
import { shapeRows } from "./sections/shapes";
import { strategiesRows } from "./sections/strategies";
import { transcriptsTabRows } from "./sections/transcripts-tab";
import { largeWriteRows, writeRows } from "./sections/writes";
import { type Bench, loadServers } from "./sites";
import { count, HEADER, type Row, rowText } from "./table";

const SECTIONS: [name: string, title: string, rows: (bench: Bench) => AsyncIterable<Row>][] = [
  ["context", "Contexts", contextRows],
  ["browser", "The heatmap in Chromium, on the paper's logs", pageRows],
  ["import", "Import", importRows],
  ["logs", "Importing agents' logs", logRows],
  ["reads", "Heatmap and answers", readRows],
  ["runs", "365 runs and three own factors", runRows],
  ["findings", "Findings", findingsRows],
  ["search", "Text search", searchRows],
  ["load", "Many people at once", loadRows],
  ["memory", "Memory", memoryRows],
  ["embedded", "The embedded database", embeddedRows],
  ["writes", "Long changes, many files and a large one", writeRows],
  ["large-writes", "A pass mark, backup and restore", largeWriteRows],
  ["shapes", "Awkward shapes", shapeRows],
  ["transcripts-tab", "The Transcripts tab", transcriptsTabRows],
  ["strategies", "The Strategies page", strategiesRows],
];
const NAMES = SECTIONS.map(([name]) => name);
const NEED_NO_SERVER = ["context", "embedded"];
/** Ten rounds of the grid, which is the fewest that hold every condition. */
const FEWEST_TRIALS = 2_000;

function parseSizes(text: string): number[] {
  const sizes = [...new Set(text.split(",").map(Number))].sort((a, b) => a - b);
  if (sizes.length >= 2 && sizes.every((size) => Number.isInteger(size) && size >= FEWEST_TRIALS)) return sizes;
  throw new InvalidArgumentError(`Give two or more whole numbers of at least ${FEWEST_TRIALS}, joined by commas.`);
}

function parseNames(text: string): string[] {
  const names = text.split(",");
  if (names.every((name) => NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`The sections are ${NAMES.join(", ")}.`);
}

function lazy<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

/** Prints a table, and says whether all of it could be measured. */
async function report(title: string, section: AsyncIterable<Row>): Promise<boolean> {
  const rows: Row[] = [];
  let failure = "";
  try {
    for await (const row of section) rows.push(row);
  } catch (error) {
    failure = `**FAILED**: ${messageOf(error)}`;
  }
  const table = rows.length > 0 ? [HEADER, ...rows.map(rowText)].join("\n") : "";
  console.log(`\n${[`### ${title}`, table, failure].filter(Boolean).join("\n\n")}`);
  return failure === "";
}

async function run({ sizes, only }: { sizes: number[]; only: string[] }): Promise<void> {
  const cluster = lazy(openCluster);
  const bench = { sizes, cluster, servers: lazy(async () => loadServers(await cluster(), sizes)) };
  const setting = [
    `${os.availableParallelism()} cores of ${os.cpus()[0]?.model ?? os.arch()}`,
    `${count(os.totalmem() / 2 ** 30)} GB`,
    `${os.type()} ${os.arch()}`,
    `Node ${process.versions.node}`,
  ];
  if (only.some((name) => !NEED_NO_SERVER.includes(name))) setting.push((await cluster()).description);
  console.log(`${setting.join(", ")}. Simulated studies of ${sizes.map(count).join(" / ")} trials.`);
  for (const [name, title, rows] of SECTIONS) {
    if (!only.includes(name)) continue;
    if (!(await report(title, rows(bench)))) process.exitCode = 1;
    console.error(`(${name} ended ${count(process.uptime())} s into the run)`);
  }
}

const options = new Command("npm run bench --")
  .option("--sizes <trials>", "the studies' sizes, joined by commas", parseSizes, [10_000, 100_000, 1_000_000])
  .option("--only <sections>", "the sections to run, joined by commas", parseNames, NAMES)
  .parse()
  .opts<{ sizes: number[]; only: string[] }>();

const interrupted = new Promise<never>((_, reject) => {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => reject(new Error("Interrupted.")));
});
await Promise.race([run(options), interrupted]).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
await cleanUp();
process.exit();
