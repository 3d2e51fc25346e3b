import { readOverrides } from "../fields/options";
import { readJsonLines } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { readRecords, type RecordFormat } from "../reading";
import type { Format } from "../types";
import { isMock, rotTaxFields } from "./fields";

const RECORDS: RecordFormat = { name: "rot-tax", records: readJsonLines, fields: rotTaxFields };

/** The harness's `--quick` grid. The paper's grid shares the first two lengths, and never has the third. */
const QUICK_ONLY_LENGTH = 120_000;
const QUICK_LENGTHS = [5_000, 50_000, QUICK_ONLY_LENGTH];

function isTrial(record: JsonObject): boolean {
  return "probe_kind" in record && "target_tokens" in record && record.rotmap_export === undefined;
}

function isSpend(record: JsonObject): boolean {
  return "call_usd" in record && "running_usd" in record;
}

function isSpotCheck(trials: JsonObject[]): boolean {
  return (
    trials.some((trial) => trial.target_tokens === QUICK_ONLY_LENGTH) &&
    trials.every((trial) => QUICK_LENGTHS.some((length) => trial.target_tokens === length))
  );
}

/** What a run is, if it lies beside the paper's results without being one of them. */
function sideRun(trials: JsonObject[]): string | null {
  if (trials.length > 0 && trials.every(isMock)) return "a simulated run of the harness's mock provider";
  return isSpotCheck(trials)
    ? "a spot check on the harness's quick grid (120k tokens), which the paper leaves out"
    : null;
}

/** The logs of Jagtap (2026), as `harness/run_rotcurve.py` in github.com/sahiljagtap08/rot-tax writes them. */
export const rotTax: Format = {
  name: RECORDS.name,
  open(file, { records }, options) {
    if (records.length > 0 && records.every(isSpend))
      return { skipped: "the harness's log of spending, with no trials" };
    const trials = records.filter(isTrial);
    if (trials.length === 0 && options.format !== RECORDS.name) return null;
    const side = sideRun(trials);
    if (side && !file.named) return { skipped: `${side}. To import it, name the file itself` };
    return { reading: readRecords(RECORDS, file, readOverrides(options), side ? [`This is ${side}.`] : []) };
  },
};
