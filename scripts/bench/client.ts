import { randomUUID } from "node:crypto";
import { z } from "zod";
import { CELL, USUAL } from "./studies";
import { timed } from "./timing";

const REQUEST_LIMIT_MS = 120_000;

const created = z.object({ id: z.string() });
const listing = z.object({ trials: z.array(created), total: z.number(), next: z.string().nullable() });

/** One study on a server that the benchmark started. Any reply but a success throws. */
export class Client {
  readonly api: string;
  readonly ui: string;
  readonly page: string;

  constructor(origin: string, slug: string) {
    this.api = `${origin}/api/v1/studies/${slug}`;
    this.ui = `${origin}/api/ui/${slug}`;
    this.page = `${origin}/s/${slug}`;
  }

  private async ask(url: string, init?: RequestInit): Promise<Response> {
    const reply = await fetch(url, { signal: AbortSignal.timeout(REQUEST_LIMIT_MS), ...init });
    if (!reply.ok) throw new Error(`${url} answered ${reply.status}: ${(await reply.text()).slice(0, 200)}`);
    return reply;
  }

  async read(url: string, init?: RequestInit): Promise<string> {
    return (await this.ask(url, init)).text();
  }

  /** The reply is not kept, since joining a large one would hold up this process's other timings. */
  timeRoute(route: string): Promise<number> {
    return timed(async () => (await this.ask(`${this.api}/${route}`)).body?.pipeTo(new WritableStream()));
  }

  async readPage(rest = ""): Promise<string> {
    // A page that fails after it has begun to stream keeps its 200, and React marks the place.
    const html = await this.read(this.page + rest);
    if (/data-dgst="\d|\$RX\("/.test(html)) throw new Error(`${this.page}${rest} failed while rendering.`);
    return html;
  }

  timePage(rest = ""): Promise<number> {
    return timed(() => this.readPage(rest));
  }

  pin(query: string): Promise<string> {
    return this.post("pins", { query });
  }

  async list(query: string) {
    return listing.parse(JSON.parse(await this.read(`${this.api}/trials?${query}`)));
  }

  async firstTrial(query: string): Promise<string> {
    const [trial] = (await this.list(`${query}&limit=1`)).trials;
    if (!trial) throw new Error(`No trial matches ${query}.`);
    return trial.id;
  }

  flag(trialId: string, proposed: string, author = "bench"): Promise<string> {
    return this.post(`trials/${trialId}/flags`, { proposed, reason: "Raised by the benchmark", author });
  }

  act(flagId: string, type: string, note = "", author = "bench"): Promise<string> {
    return this.post(`flags/${flagId}/events`, { type, note, author });
  }

  /** Flags a passing answer, and times upholding that, which moves a count. */
  async timeUphold(): Promise<number> {
    const flagId = await this.flag(await this.firstTrial("outcome=pass"), "fail");
    return timed(() => this.act(flagId, "uphold"));
  }

  importOne(): Promise<void> {
    return this.importInto([Object.fromEntries(new URLSearchParams(CELL))]);
  }

  /** Adds a run with a trial in every cell of the usual grid, after which nothing cached about the study holds. */
  importRun(): Promise<void> {
    return this.importInto(
      USUAL.grid.map(({ model, probe, length, position }) => ({ model: model.name, probe, length, position })),
    );
  }

  private async importInto(cells: object[]): Promise<void> {
    const lines = cells.map((cell) => JSON.stringify({ ...cell, id: randomUUID(), outcome: "pass", simulated: true }));
    await this.read(`${this.api}/imports?name=more.jsonl`, { method: "POST", body: lines.join("\n") });
  }

  /** Of the scale from 1 to 10. It takes as long as the study is large. */
  timePassMark(mark: number): Promise<number> {
    const body = JSON.stringify({ passMarks: { "1-10": mark } });
    const init = { method: "PATCH", headers: { "content-type": "application/json" }, body, signal: null };
    return timed(() => this.read(`${this.api}/grading`, init));
  }

  private async post(route: string, body: object): Promise<string> {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return created.parse(JSON.parse(await this.read(`${this.api}/${route}`, init))).id;
  }
}
