import { z } from "zod";
import { type RunFields, runFieldsSchema, slotKey } from "@/lib/core/run-record";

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
});
export type RunState = z.infer<typeof runStateSchema>;

/** An error is tried again, unless the context cannot fit the model. */
const isDone = ({ outcome, failure }: RunFields) => outcome !== "error" || failure === "overflow";

export async function runStateOf(records: AsyncIterable<RunFields> | Iterable<RunFields>): Promise<RunState> {
  const anchors: RunFields[] = [];
  const spent = new Map<string, number>();
  const materials = new Map<string, [string, string]>();
  const lastTries = new Map<string, { slot: string; rank: number; done: boolean; tooLong: boolean }>();
  for await (const fields of records) {
    spent.set(fields.model, (spent.get(fields.model) ?? 0) + (fields.cost ?? fields.charged ?? 0));
    const { probe = "", material } = fields;
    if (material !== undefined) materials.set(`${material} ${probe}`, [probe, material]);
    if (fields.anchor) anchors.push(fields);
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
  return { slots, anchors, spent: [...spent], materials: [...materials.values()] };
}
