import { z } from "zod";
import { type RunFields, runFieldsSchema, slotKey } from "@/lib/core/run-record";
import { isDone, storedPlays, storedPlaySchema } from "./episodes/state";

/** What a command resumes: the trials that `rotmap run` has stored under its label, or with none in the whole study. */
export const runStateSchema = z.object({
  /** What its further trials carry. */
  round: runFieldsSchema.shape.round,
  slots: z.record(z.string(), z.object({ rank: z.number(), done: z.boolean(), tooLong: z.boolean().optional() })),
  /** In dollars, by model. */
  spent: z.array(z.tuple([z.string(), z.number()])),
  anchors: z.array(runFieldsSchema),
  /** Each own probe, with each version of it that was asked. */
  materials: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** The most tokens that each model has counted for one of ours, in each kind of text. */
  ratios: z.array(z.object({ model: z.string(), kind: z.string(), ratio: z.number() })).default([]),
  plays: z.array(storedPlaySchema).default([]),
});
export type RunState = z.infer<typeof runStateSchema>;

/** What a context is mostly made of: a built-in probe's filler, or an own probe's haystack. */
export const kindOfText = (probe: string, composition: string | null) => composition ?? `probe ${probe}`;

export async function runStateOf(records: AsyncIterable<RunFields> | Iterable<RunFields>): Promise<RunState> {
  const anchors: RunFields[] = [];
  const turns: RunFields[] = [];
  const spent = new Map<string, number>();
  const materials = new Map<string, [string, string]>();
  const ratios = new Map<string, RunState["ratios"][number]>();
  const lastTries = new Map<string, { slot: string; rank: number; done: boolean; tooLong: boolean }>();
  for await (const fields of records) {
    spent.set(fields.model, (spent.get(fields.model) ?? 0) + (fields.charged ?? fields.cost ?? 0));
    const { probe = "", material } = fields;
    if (material !== undefined) materials.set(`${material} ${probe}`, [probe, material]);
    // A turn's tokens are a share of several calls', so they give no ratio.
    if (fields.input_tokens && fields.context_tokens && fields.play === undefined) {
      const kind = kindOfText(probe, fields.composition ?? null);
      const key = `${fields.model}\n${kind}`;
      const ratio = Math.max(fields.input_tokens / fields.context_tokens, ratios.get(key)?.ratio ?? 0);
      ratios.set(key, { model: fields.model, kind, ratio });
    }
    if (fields.anchor) anchors.push(fields);
    else if (fields.play !== undefined) turns.push(fields);
    else if (fields.try > (lastTries.get(slotKey(fields))?.rank ?? 0))
      lastTries.set(slotKey(fields), {
        slot: fields.slot,
        rank: fields.try,
        done: isDone(fields),
        tooLong: fields.failure === "overflow",
      });
  }
  const slots: RunState["slots"] = {};
  for (const { slot, rank, done, tooLong } of lastTries.values()) {
    const other = slots[slot] ?? { rank: 0, done: false };
    slots[slot] = { rank: Math.max(rank, other.rank), done: done || other.done, ...(tooLong && { tooLong }) };
  }
  return {
    slots,
    anchors,
    spent: [...spent],
    materials: [...materials.values()],
    ratios: [...ratios.values()],
    plays: storedPlays(turns),
  };
}
