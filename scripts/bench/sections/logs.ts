import { createReadStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import { scratchFolder } from "../cleanup";
import { rotmap } from "../processes";
import type { Bench } from "../sites";
import { atMost, count, megabytes, type Row } from "../table";

/** So a million trials, the default, go with 1 GB. */
const BYTES_PER_TRIAL = 1000;
const CALLS_PER_SESSION = 150;
const CODE = `  const total = items.reduce((sum, { price }) => sum + price, 0); // "cart" → ${"x".repeat(20)}\n`;

/** A Claude Code session of about 1.2 MB, in the proportions of a real one: some 8 kB and four lines for each call. */
function sessionText(number: number): string {
  const sessionId = `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
  const lines: string[] = [];
  function add(type: string, rest: object): void {
    const place = { parentUuid: `${sessionId}-${lines.length - 1}`, uuid: `${sessionId}-${lines.length}` };
    const timestamp = new Date(Date.UTC(2026, 0, 1) + number * 3_600_000 + lines.length * 1000).toISOString();
    lines.push(
      JSON.stringify({
        ...place,
        isSidechain: false,
        cwd: `/work/project-${number % 7}`,
        sessionId,
        type,
        timestamp,
        ...rest,
      }),
    );
  }

  for (let call = 0; call < CALLS_PER_SESSION; call++) {
    if (call % 15 === 0) add("user", { message: { role: "user", content: CODE.repeat(3) } });
    if (call === 100)
      add("system", { subtype: "compact_boundary", compactMetadata: { trigger: "auto", preTokens: 160_000 } });
    const id = `${number}-${call}`;
    const usage = { input_tokens: 3, cache_read_input_tokens: 20_000 + 1400 * (call % 100), output_tokens: 200 };
    const reply = (block: object) => ({
      message: { id, role: "assistant", model: "claude-sonnet-4-5", content: [block], usage },
    });
    const result = CODE.repeat(5 + ((call * 7 + number) % 40));
    add("assistant", reply({ type: "text", text: CODE.repeat(4) }));
    add(
      "assistant",
      reply({ type: "tool_use", id, name: ["Bash", "Read", "Edit"][call % 3], input: { command: CODE } }),
    );
    add("progress", { data: { type: "hook_progress", command: CODE } });
    const content = [{ type: "tool_result", tool_use_id: id, content: result, is_error: (call + number) % 13 === 0 }];
    add("user", { message: { role: "user", content }, toolUseResult: { stdout: result } });
  }
  return `${lines.join("\n")}\n`;
}

async function writeLogs(bytes: number): Promise<{ folder: string; files: string[] }> {
  const folder = path.join(await scratchFolder(), "projects");
  await mkdir(folder);
  const files: string[] = [];
  for (let written = 0; written < bytes;) {
    const text = sessionText(files.length);
    const file = path.join(folder, `${files.length}.jsonl`);
    await writeFile(file, text);
    files.push(file);
    written += Buffer.byteLength(text);
  }
  return { folder, files };
}

async function timeParsing(files: string[]): Promise<number> {
  const start = performance.now();
  for (const file of files)
    for await (const line of createInterface({ input: createReadStream(file) })) JSON.parse(line);
  return performance.now() - start;
}

export async function* logRows({ sizes, cluster }: Bench): AsyncGenerator<Row> {
  const bytes = Math.max(...sizes) * BYTES_PER_TRIAL;
  const { url, sql } = await (await cluster()).newDatabase();
  const storage = { DATABASE_URL: url, ROTMAP_DATA_DIR: await scratchFolder() };
  const importing = (folder: string, study: string) => rotmap(storage, "import", folder, "--study", study);

  const small = await importing((await writeLogs(bytes / 10)).folder, "small");
  const { folder, files } = await writeLogs(bytes);
  const parsing = await timeParsing(files);
  const first = await importing(folder, "large");
  const second = await importing(folder, "large");
  const [stored] = await sql<{ calls: number }[]>`
    select sum(calls)::int as calls from transcripts join studies on studies.id = study_id where slug = 'large'`;
  if (stored?.calls !== files.length * CALLS_PER_SESSION) throw new Error("The import did not store every call once.");

  const what = `Import of ${megabytes(bytes / 1e6)} in ${count(files.length)} files`;
  yield atMost(3, what, [first.ms, parsing], "reading and parsing the lines");
  yield atMost(0.1, "The same again, with nothing new", [second.ms, first.ms], "the first import");
  yield atMost(1.5, "Its peak memory", [first.peakMb, small.peakMb], "a tenth of the logs", megabytes);
}
