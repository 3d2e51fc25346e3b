import { BACKUP_FORMAT } from "@/lib/core/backup-mark";
import { UserError } from "@/lib/core/errors";
import { babilong } from "./benchmarks/babilong";
import { longbench } from "./benchmarks/longbench";
import { lostInTheMiddle } from "./benchmarks/lost-in-the-middle";
import { nolima } from "./benchmarks/nolima";
import { ruler } from "./benchmarks/ruler";
import { describeFile } from "./describe";
import { readOverrides, withFieldNames } from "./engine/overrides";
import { flatExport } from "./export/flat-read";
import { rotmapExport } from "./export/read";
import { native } from "./native";
import { quoted } from "./problem";
import { rotTax } from "./rot-tax";
import { rotmapRun } from "./run";
import { hasJsonLinesName, readSample } from "./sample";
import { anyTable } from "./table";
import { chroma } from "./tools/chroma";
import { inspect } from "./tools/inspect";
import { kamradt } from "./tools/kamradt";
import { lmEval } from "./tools/lm-eval";
import { promptfoo } from "./tools/promptfoo";
import type { Format, Opened, ReadOptions, SourceFile } from "./types";

/** In the order in which they are tried. `table` asks the least of a file, so it is last. */
const FORMATS: readonly Format[] = [
  rotmapExport,
  flatExport,
  rotmapRun,
  rotTax,
  inspect,
  promptfoo,
  lmEval,
  kamradt,
  chroma,
  ruler,
  nolima,
  babilong,
  lostInTheMiddle,
  longbench,
  native,
  anyTable,
];

export const FORMAT_NAMES = FORMATS.map((format) => format.name);

/** Throws a `UserError` for options that no file could be read with. */
export function checkOptions(options: ReadOptions): void {
  if (options.format !== undefined && !FORMAT_NAMES.includes(options.format)) {
    throw new UserError(
      "invalid",
      `There is no format ${quoted(options.format)}. The formats are ${FORMAT_NAMES.join(", ")}.`,
    );
  }
  readOverrides(withFieldNames(options));
}

/** Finds a file's format from its first lines, or says what the file is instead. */
export async function openSource(file: SourceFile, options: ReadOptions): Promise<Opened> {
  checkOptions(options);
  const sample = await readSample(file);
  if (sample.records[0]?.format === BACKUP_FORMAT) return { skipped: "a backup, which `rotmap restore` loads" };
  // `--format` speaks for a folder's logs, not for the README and the figures beside them.
  const holdsData = file.named || sample.records.length > 0 || hasJsonLinesName(file);
  for (const format of FORMATS) {
    if (options.format !== undefined && !(options.format === format.name && holdsData)) continue;
    const opened = await format.open(file, sample, withFieldNames(options));
    if (opened) return opened;
  }
  return { skipped: describeFile(file, sample) };
}
