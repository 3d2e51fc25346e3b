import type { Format } from "@/lib/import/formats/types";
import { openPlan, type Plan } from "../plan";
import { decimalMark, Header } from "../records";
import { isPerNeedle, isPerTrial, perNeedlePlan, perTrialSources } from "./multi-needle";
import { originalPlan } from "./original";
import { isOriginal } from "./survey";
import { isVersion2, version2Plan } from "./version-2";

export const kamradt: Format = {
  name: "kamradt",
  async open(file, sample, options) {
    const { table } = sample;
    if (!table) return null;
    const header = new Header(sample);
    const open = ({ sources, question }: Pick<Plan, "sources" | "question">) => {
      const base = { name: "kamradt", records: () => table.records(), first: sample.records[0], notes: table.notes };
      return openPlan({ ...base, question, sources: { ...sources, decimal_mark: decimalMark(sample) } }, file, options);
    };
    if (isVersion2(header)) return open(await version2Plan(header, table));
    if (isPerTrial(header)) return open({ sources: perTrialSources(header) });
    if (isPerNeedle(header)) {
      const plan = await perNeedlePlan(header, table, file);
      return "skipped" in plan ? plan : open(plan);
    }
    return isOriginal(header) || options.format === "kamradt" ? open(await originalPlan(file, sample, options)) : null;
  },
};
