import { z } from "zod";
import { PURPOSES } from "./episode";
import { OUTCOMES } from "./trial";

/** One call of an episode as it is stored: the reply, and only the hash of what was sent. */
export const callSchema = z.object({
  purpose: z.enum(PURPOSES),
  turn: z.int(),
  hash: z.string(),
  /** What was sent, by our count. */
  tokens: z.number(),
  /** Null where the call failed. */
  reply: z.string().nullable(),
  /** The reply was stopped by the limit on output. */
  cut: z.boolean().optional(),
  /** The labels of the lines that were scored as wrong at the time. */
  wrong: z.array(z.string()).optional(),
  /** By the provider's count, or else ours. */
  input: z.number(),
  output: z.number(),
  /** In dollars. `charged` is what the budget took it to cost, where that is unknown. */
  cost: z.number().nullable(),
  charged: z.number().optional(),
});
export type StoredCall = z.infer<typeof callSchema>;

/** What a later run reads back of a stored record. The rest of it is native columns. */
export const runFieldsSchema = z.object({
  rotmap_run: z.literal(1),
  slot: z.string().regex(/^[0-9a-z]{1,32}$/),
  /** Marks the trials that were asked afresh under a label. It is not the label, which can be changed. */
  round: z
    .string()
    .regex(/^[0-9a-z]{1,32}$/)
    .optional(),
  try: z.int().min(1),
  anchor: z.boolean(),
  model: z.string(),
  probe: z.string().optional(),
  /** Of an own probe: the version of its wording and files. */
  material: z.string().max(64).optional(),
  outcome: z.enum(OUTCOMES),
  failure: z.string().nullable(),
  cost: z.number().min(0).nullable(),
  /** What the budget was charged, where that is not its cost: the most that an unknown cost could have been, say. */
  charged: z.number().min(0).optional(),
  context_hash: z.string(),
  measured: z.number(),
  composition: z.string().nullish().catch(null),
  /** The prompt's length by our count, and by the server's. */
  context_tokens: z.number().positive().optional().catch(undefined),
  input_tokens: z.number().nullish().catch(null),
  model_version: z.string().nullable(),
  collected_at: z.string(),
  /** Of an episode's trial: its play, its turn of how many, and on a turn's first trial the calls that led to it. */
  play: z.string().max(32).optional(),
  turn: z.int().optional(),
  turns: z.int().optional(),
  calls: z.array(callSchema).optional(),
});
export type RunFields = z.infer<typeof runFieldsSchema>;

/** A later try supersedes an earlier one only within its round. */
export const slotKey = ({ slot, round }: RunFields) => (round === undefined ? slot : `${round}-${slot}`);
