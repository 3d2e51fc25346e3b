import { z } from "zod";
import { type RunFields, runFieldsSchema } from "@/lib/core/run-record";

/** What earlier runs have stored in a study. */
export const runStateSchema = z.object({
  slots: z.record(z.string(), z.object({ rank: z.number(), done: z.boolean() })),
  /** In dollars, by model. */
  spent: z.array(z.tuple([z.string(), z.number()])),
  anchors: z.array(runFieldsSchema),
});
export type RunState = z.infer<typeof runStateSchema>;

/** An error is tried again, unless the context cannot fit the model. */
const isDone = ({ outcome, failure }: RunFields) => outcome !== "error" || failure === "overflow";

export async function runStateOf(records: AsyncIterable<unknown> | Iterable<unknown>): Promise<RunState> {
  const state: RunState = { slots: {}, spent: [], anchors: [] };
  const spent = new Map<string, number>();
  for await (const record of records) {
    const { data: fields } = runFieldsSchema.safeParse(record);
    if (!fields) continue;
    spent.set(fields.model, (spent.get(fields.model) ?? 0) + (fields.cost ?? 0));
    if (fields.anchor) state.anchors.push(fields);
    else if (fields.try > (state.slots[fields.slot]?.rank ?? 0))
      state.slots[fields.slot] = { rank: fields.try, done: isDone(fields) };
  }
  return { ...state, spent: [...spent] };
}
