import { describe, expect, it } from "vitest";
import { readJsonLines } from "../json/json-lines";
import { RowProblem } from "../problem";
import { fileOf, jsonLines } from "../testing";
import type { ReadOptions } from "../types";
import { openFile, type FileSpec } from "./open-file";
import { column, derived, fixed, fromPath } from "./sources";

const file = fileOf(jsonLines({ llm: "a", reply: "yes", other: "no" }, { llm: "b", reply: "bad", other: "no" }));
const SPEC: FileSpec = {
  format: "example",
  records: () => readJsonLines(file),
  sources: {
    model: fromPath("in-path", "The model is from the path."),
    answer: column("reply"),
    item: derived("the answer again", (_, known) => known.answer),
    outcome: fixed("pass", "Everything passes."),
  },
};

async function read(options: Partial<ReadOptions> = {}, spec = SPEC) {
  const opened = openFile(spec, file, { map: {}, set: {}, ...options });
  if (!("rows" in opened)) throw new Error("The file was not opened.");
  const trials = [];
  const problems = [];
  for await (const row of opened.rows()) {
    if ("trial" in row) trials.push(row.trial);
    else problems.push(row);
  }
  return { ...opened, trials, problems, ids: trials.map((trial) => trial.id) };
}

describe("openFile", () => {
  it("puts --map and --set over the sources, in the trials, the mapping and the notes", async () => {
    const { trials, mapping, notes } = await read({ map: { answer: "other" }, set: { outcome: "fail" } });
    expect(trials[0]).toMatchObject({ condition: { model: "in-path" }, answer: "no", item: "no", outcome: "fail" });
    expect(mapping).toEqual({
      model: '("in-path", from the path)',
      item: "(the answer again)",
      answer: "other",
      outcome: '("fail", from --set)',
    });
    expect(notes).toEqual(["The model is from the path."]);
  });

  it("keeps ids when --map replaces a constant, and not when --set does", async () => {
    const { ids } = await read();
    const remapped = await read({ map: { model: "llm" } });
    expect(remapped.trials.map((trial) => trial.condition.model)).toEqual(["a", "b"]);
    expect(remapped.ids).toEqual(ids);
    expect((await read({ set: { model: "another" } })).ids).not.toContain(ids[0]);
  });

  it("spoils only the row that a format refuses", async () => {
    const adjust: FileSpec["adjust"] = (fields) => {
      if (fields.answer === "bad") throw new RowProblem("it is bad");
    };
    const { trials, problems } = await read({}, { ...SPEC, adjust });
    expect(trials).toHaveLength(1);
    expect(problems).toEqual([{ line: 2, problem: "it is bad" }]);
  });
});
