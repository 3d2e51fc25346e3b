import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { completePlan, readPlanFile } from "@/lib/runs/plan-file";
import { seeded } from "@/lib/runs/simulated/random";

const WORDS = "river stone window harvest lantern meadow copper signal thread garden pillar engine".split(" ");

/** Paragraphs of whole sentences, about 55 tokens each. */
export function prose(paragraphs, seed = 0) {
  const random = seeded(seed);
  const sentence = () => `Some ${Array.from({ length: 6 + random.below(12) }, () => random.pick(WORDS)).join(" ")}.`;
  return Array.from({ length: paragraphs }, () => Array.from({ length: 4 }, sentence).join(" ")).join("\n\n");
}

export const ITEM = {
  needle: "The deploy code for staging is {nonce}.",
  question: "What is the deploy code for staging?",
  gold: "{nonce}",
  distractors: ["The deploy code for the old cluster was NX0000."],
};

/** A folder of files that is removed after the test, in which plans with one own probe are written and read. */
export function project(files = { "docs/a.md": prose(80, 1), "docs/b.md": prose(80, 2) }) {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "rotmap-own-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  function write(name, content) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }
  for (const [name, content] of Object.entries(files)) write(name, content);

  const read = async (file, folders = null) => completePlan(await readPlanFile(file), { file, folders });
  function plan(probe = {}, grid = {}, { at = "plan.yaml", folders, ...more } = {}) {
    const written = {
      models: ["sim-steady"],
      probes: [{ name: "deploy", haystack: ["docs/**"], scorer: "contains", items: [ITEM], ...probe }],
      grid: { probes: ["deploy"], lengths: [2000], ...grid },
      anchorEvery: 0,
      ...more,
    };
    return read(write(at, JSON.stringify(written)), folders);
  }
  return { folder, write, read, plan };
}
