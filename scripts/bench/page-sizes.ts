import { writeFile } from "node:fs/promises";
import path from "node:path";
import { scratchFolder } from "./cleanup";
import { Client } from "./client";
import type { Oversized } from "./oversized";
import { rotmap } from "./processes";
import type { Site } from "./sites";
import { count, type Row } from "./table";

const MOST_BYTES = 1e6;
/** The study of long texts has this many trials, each with another. */
const ANSWERS_OPENED = 5;

const TABS = [
  "",
  "?rows=model&columns=length",
  "?rows=run&columns=length",
  "/trials",
  "/trials?limit=1000",
  "/findings",
  "/findings/evidence",
  "/findings/compare",
  "/review",
  "/review?list=suggested",
  "/review/audit",
  "/scorers",
  "/runs",
];

export async function addOversized(site: Site, slug: string, { files }: Oversized): Promise<Client> {
  const folder = await scratchFolder();
  for (const [at, rows] of files.entries())
    await writeFile(path.join(folder, `${at}.jsonl`), rows.map((row) => JSON.stringify(row)).join("\n"));
  await rotmap(site.storage, "import", folder, "--study", slug);
  return new Client(site.origin, slug);
}

/** The uncompressed bytes of every tab, of a pin of the whole map, and of some answers' pages and panes. */
export async function pageSizes(client: Client): Promise<Map<string, number>> {
  const { trials } = await client.list(`limit=${ANSWERS_OPENED}`);
  const pages = [
    ...TABS,
    `/p/${await client.pin("by=model,length")}`,
    ...trials.map(({ id }) => `/trials/${id}`),
    ...trials.slice(0, 1).map(({ id }) => `/trials/${id}/similar?like=text`),
  ];
  const sizes = new Map<string, number>();
  for (const page of pages) sizes.set(page || "/", Buffer.byteLength(await client.readPage(page)));
  for (const route of trials.flatMap(({ id }) => [`trials/${id}`, `trials/${id}/blind`]))
    sizes.set(route, Buffer.byteLength(await client.read(`${client.ui}/${route}`)));
  return sizes;
}

export async function heaviestPage(name: string, client: Client): Promise<Row> {
  const sizes = await pageSizes(client);
  const [page, bytes] = [...sizes].reduce((most, each) => (each[1] > most[1] ? each : most));
  return {
    what: `${name}: the heaviest of ${sizes.size} pages and panes, \`${page}\``,
    figure: `${count(bytes / 1000)} KB`,
    target: `at most ${count(MOST_BYTES / 1000)} KB`,
    met: bytes <= MOST_BYTES,
  };
}
