import { beforeAll, describe, expect, it } from "vitest";
import { setDisplayName } from "@/lib/studies/names.service";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { bundledAnswers } from "./bundle.service";
import { judge, parseGates } from "./gate";
import { writeReport } from "./report.service";
import { reportRequest } from "./request";

const database = useDatabase();
const write = async (own, query = "", conclusion = "") =>
  writeReport(own.db, await own.study(), reportRequest(new URLSearchParams(query), null, conclusion));
const gate = async (own, words, query) => judge(await write(own, query), parseGates([words]));

/** The rows of the Markdown table under a heading, with each cell's first word. */
function tableUnder(text, heading) {
  const [, table] = text.slice(text.indexOf(`### ${heading}`)).split("\n\n");
  const firstWords = (line) => line.split("|").map((field) => field.trim().split(" ")[0].replaceAll("*", ""));
  return table
    .trim()
    .split("\n")
    .slice(2)
    .map((line) => firstWords(line).join(" ").trim());
}

describeShared("a report on the paper's logs", () => {
  let paper;
  beforeAll(async () => {
    paper = testStudy(database());
    await paper.importPaths([sharedPath("data/rot-tax")]);
  });

  it("has the paper's tables 3 and 4, and table 2 as far as the logs go", async () => {
    const { text } = await write(paper);
    expect(tableUnder(text, "The easy set")).toEqual(
      expect.arrayContaining([
        "claude-sonnet-4-6 1.000 1.000 1.000 1.000 100",
        "gpt-5.4 1.000 1.000 1.000 1.000 600",
        "gpt-5.5 1.000 1.000 1.000 1.000 600",
      ]),
    );
    expect(tableUnder(text, "The hard set")).toEqual([
      "claude-sonnet-4-6 1.000 1.000 1.000 1.000 50",
      "gpt-5.4-mini 1.000 0.867 1.000 0.943 840",
      "gpt-5.5 1.000 1.000 1.000 1.000 100",
    ]);
    expect(tableUnder(text, "B2 counting")).toEqual([
      "claude-sonnet-4-6 1.000 1.000 1.000 1.000 1.000",
      "gpt-5.4-mini 0.931 0.903 0.833 0.833 0.833",
      "gpt-5.5 1.000 1.000 1.000 1.000 1.000",
    ]);
    expect(text.match(/by model and length/g)).toHaveLength(1);
  });

  it("leads with the decline, and passes off nothing untested", async () => {
    const { text } = await write(paper);
    expect(text).toMatch(
      /## Findings\n\n- \*\*gpt-5.4-mini · B2 counting: Gets worse.*Position matters: 73% with the fact at the front/,
    );
    expect(text).toContain("the scorer made it");
    expect(text).toMatch(/Too few trials \(20\).* too few trials to rule out a drop/);
    expect(text).toContain("41 of");
    expect(text).not.toContain("Read the answers");
    expect(text).not.toMatch(/simulated/i);
    expect(await gate(paper, "leak,counterfactual")).toEqual({
      failure: null,
      cautions: [expect.stringMatching(/leak, .*not run.*15/), expect.stringMatching(/counterfactual, .*not run.*21/)],
    });
  });

  it("opens with the summary, at the reader's target, and states a shared concern once", async () => {
    const { text } = await write(paper);
    expect(text.split("\n\n")[1]).toMatch(/^\*\*gpt-5.* hold to 150k tokens, within about 3 points/);
    expect(text).toMatch(/\| gpt-5.5 \| 150k tokens, longest tested .*█████ 5k–150k \|/);
    expect((await write(paper, "target=99.9")).text).not.toContain("| gpt-5.5 | 150k tokens");
    const { summary, concerns } = JSON.parse((await write(paper, "format=json&target=80")).text);
    expect(summary.target).toBe(0.8);
    expect(concerns.filter(({ kind }) => kind === "repeats").length).toBeGreaterThan(1);
    expect(text.match(/bounds may be too narrow/g)).toHaveLength(1);
  });

  it("bundles every answer with the needle, and only a bundle holds any", async () => {
    const { text } = await write(paper, "format=bundle&verdict=logged");
    expect(text).toContain("This file holds 2,480 logged answers");
    expect(text).not.toContain("Left out of this file");
    expect(text).toContain("curly apostrophe");
    expect((await write(paper, "format=html")).text).not.toContain("can’t");
  });

  it("follows the verdict, the filters and the margin", async () => {
    expect((await gate(paper, "rot,declines,floor")).failure).toBe("Found declines in gpt-5.4-mini · B2.");
    expect((await gate(paper, "floor", "verdict=logged")).failure).toContain("gpt-5.5 · C");
    expect((await gate(paper, "declines", "model=gpt-5.5")).failure).toBeNull();
    const findings = async (query) => JSON.parse((await write(paper, `format=json&${query}`)).text).findings;
    expect(await findings("")).toHaveLength(21);
    expect(await findings("model=gpt-5.5&probe=B2")).toMatchObject([{ finding: "underpowered" }]);
    expect(await findings("model=gpt-5.5&probe=B2&margin=90")).toMatchObject([{ finding: "flat" }]);
  });
});

describe("a report on a made-up study", () => {
  const model = "<b>x</b>|[a](b)";
  const trials = (passed, fields) =>
    Array.from({ length: 40 }, (_, index) => ({
      model,
      probe: "A",
      position: "end",
      simulated: true,
      item: `i${index}`,
      ...fields,
      outcome: index < passed ? "pass" : "fail",
    }));
  let own;
  beforeAll(async () => {
    own = testStudy(database());
    await own.importRows([
      ...trials(40, { length: 1000 }),
      ...trials(10, { length: 8000 }),
      ...trials(0, { length: 1000, mode: "absent" }),
      ...trials(30, { length: 8000, mode: "absent" }),
      ...trials(5, { length: 1000, mode: "counterfactual" }),
      ...trials(40, { model: "other", probe: "B", length: 1000 }),
    ]);
  });

  it("names rot and each control that fails", async () => {
    const { failure, cautions } = await gate(own, "rot,leak,counterfactual");
    for (const kind of ["rot", "leak", "counterfactual"]) expect(failure).toContain(`${kind} in ${model} · A`);
    expect(cautions.join(" ")).toMatch(/Not excluded: rot, in 1 series/);
  });

  it("keeps names as text, and says that it is simulated", async () => {
    const [markdown, html, json] = await Promise.all(
      ["md", "html", "json"].map(async (format) => (await write(own, `format=${format}`)).text),
    );
    expect(markdown).toContain("| \\<b\\>x\\</b\\>\\|\\[a\\](b) |");
    for (const text of [markdown, html]) {
      expect(text).not.toContain("<b>");
      expect(text).toContain("Simulated data.");
    }
    expect(JSON.parse(json)).toMatchObject({ simulated: true, total: { passed: 90, n: 120 } });
  });

  it.each([
    ["model=nobody", /no model "nobody"/],
    ["model=other&probe=A", /No trials match/],
    ["length=1k", /Cannot use "length"/],
    ["level=99", /Cannot use "level"/],
    ["format=pdf", /"pdf" is not one of/],
    ["margin=lots", /not a number of points/],
  ])("refuses %s", async (query, message) => {
    await expect(write(own, query)).rejects.toThrow(message);
  });

  it.each(["rots", "", "rot,,leak"])("refuses to fail on %j", (words) => {
    expect(() => parseGates([words])).toThrow(/--fail-on takes/);
  });
});

describe("a report on graded answers", () => {
  const answer = "</li><script>alert(1)</script>\n  indented";
  let own;
  beforeAll(async () => {
    own = testStudy(database());
    const rows = [1000, 8000].flatMap((length) =>
      Array.from({ length: 60 }, (_, index) => ({
        model: "raw-id",
        probe: "recall",
        length,
        item: `i${index}`,
        score: length === 8000 && index < 55 ? 3 : 8,
        score_min: 1,
        score_max: 10,
        answer: length === 8000 ? answer : "😀".repeat(2001),
      })),
    );
    await own.importRows(rows, { passMark: 7 });
    await setDisplayName(own.db, await own.study(), { factor: "model", value: "raw-id", name: "Ours" });
  });

  it.each(["md", "html", "bundle"])("carries the pass mark and the display name as %s", async (format) => {
    const { text } = await write(own, `format=${format}`);
    expect(text).toContain("pass mark 7 on 1–10");
    expect(text).toContain("Ours · recall");
    expect(text).not.toContain("raw-id");
  });

  it("keeps the author's conclusion as text, with its lines", async () => {
    const conclusion = "# Use <b>it</b>\r\n- [now](x)\r\n===\r\n\r\n1. Then\r\n";
    const written = async (format) => (await write(own, `format=${format}`, conclusion)).text;
    expect(await written("md")).toContain(
      "> #\u2060 Use \\<b\\>it\\</b\\>\\\n> \\- \\[now\\](x)\\\n> \\===\n>\n> 1\\. Then\n",
    );
    expect(await written("html")).toContain("# Use &#60;b&#62;it&#60;/b&#62;\n- [now](x)");
    expect(JSON.parse(await written("json"))).toMatchObject({
      conclusion: "# Use <b>it</b>\n- [now](x)\n===\n\n1. Then",
      passMarks: [{ mark: 7, min: 1, max: 10 }],
    });
  });

  it("bundles answers as text, and counts what it leaves out", async () => {
    const { text } = await write(own, "format=bundle");
    expect(text.match(/<script>/g)).toHaveLength(1);
    expect(text).toContain("&#60;/script&#62;\n  indented");
    expect(text).toContain("keeps the first 2,000 of its 2,001 characters");
    expect(text).toContain("Left out of this file: 10 answers, with no failure among them.");
    expect(text).toMatch(/holds 100 logged answers.*20 answers, with 5 failures among them/);
  });

  it("gives the room in a full bundle to failures first, and some to every cell", async () => {
    const held = async (limits) => {
      const axes = { rows: [], columns: ["length"] };
      const answers = await bundledAnswers(own.db, await own.study(), viewOf(""), axes, { inCell: 50, ...limits });
      return [...answers.values()].flat();
    };
    const outcomes = (await held({ inAll: 12, megabytes: 8 })).map(({ outcome }) => outcome);
    expect(outcomes).toEqual([...Array(10).fill("fail"), "pass", "pass"]);
    const bytes = Buffer.byteLength((await held({ inAll: 100, megabytes: 0.02 })).map(({ html }) => html).join(""));
    expect(bytes).toBeGreaterThan(10_000);
    expect(bytes).toBeLessThanOrEqual(0.02 * 2 ** 20);
  });
});
