import { plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { JUDGE } from "@/lib/scoring/choice";
import { type Recipe, versionOf } from "../context/recipe";
import { fillerTexts, type OwnProbe, type StoredText, tokensIn } from "../context/v1/own/probe";
import type { Plan } from "../plan";
import type { Task } from "../schedule";
import type { LeftOut } from "./files";

/** What some tasks send of one own probe's files. */
export interface Sent {
  probe: string;
  version: string;
  scorer: string;
  /** With the tokens of the parts that are drawn on. A context may stop before the end of its last file. */
  files: { file: string; tokens: number }[];
  /** Files of the haystack that no context reaches. */
  unused: number;
  leftOut: LeftOut[];
}

function textsOf(probe: OwnProbe, recipes: Recipe[]): StoredText[] {
  // Contexts that differ only in position or model draw on the same texts.
  const distinct = new Map(recipes.map((each) => [[each.item, each.contentSeed, each.length, each.mode].join(), each]));
  const texts = new Map<string, StoredText>();
  for (const recipe of distinct.values()) {
    const item = probe.items[recipe.item];
    if (!item) continue;
    for (const text of [...item.parts, ...fillerTexts(probe, item, recipe)]) texts.set(text.hash, text);
  }
  return [...texts.values()];
}

export function sentFiles({ own }: Plan, tasks: Task[]): Sent[] {
  return [...(own?.probes ?? [])].flatMap(([name, { material, probe, leftOut }]) => {
    const recipes = tasks.map(({ recipe }) => recipe).filter((recipe) => recipe.probe === name);
    if (recipes.length === 0) return [];
    const byFile = groupBy(textsOf(probe, recipes), ({ file }) => file);
    const files = [...byFile]
      .flatMap(([file, texts]) => (file === null ? [] : [{ file, tokens: tokensIn(texts) }]))
      .sort((a, b) => (a.file < b.file ? -1 : 1));
    const unused = new Set(probe.haystack.map(({ file }) => file).filter((file) => file !== null && !byFile.has(file)));
    return { probe: name, version: versionOf(material), scorer: probe.scorer, files, unused: unused.size, leftOut };
  });
}

export function sentSummary({ probe, version, scorer, files, unused, leftOut }: Sent): string {
  const sentences = [
    `Probe ${probe} (${version}) sends its items${files.length > 0 ? ` and text from ${plural(files.length, "file")}` : ""}.`,
    unused > 0 && `Not needed: ${plural(unused, "file")}.`,
    leftOut.length > 0 && `Left out as secret, binary or unfit: ${plural(leftOut.length, "file")}.`,
    scorer === JUDGE && "Its answers stay unscored until a judge is started on the Scorers page.",
  ];
  return sentences.filter(Boolean).join(" ");
}
