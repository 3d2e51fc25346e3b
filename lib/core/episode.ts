import { z } from "zod";

/** What each turn of an episode is scored on, with the label of the line of the reply that answers it. */
export const EPISODE_PROBES = [
  { probe: "episode-fact", label: "Build", title: "Fact" },
  { probe: "episode-state", label: "Value", title: "Running state" },
  { probe: "episode-rule", label: "Commit", title: "Standing rule" },
] as const;
export type EpisodeProbe = (typeof EPISODE_PROBES)[number]["probe"];

export const EPISODE_PROBE_NAMES: string[] = EPISODE_PROBES.map(({ probe }) => probe);

export const isEpisodeProbe = (probe: string | undefined) => EPISODE_PROBE_NAMES.includes(probe ?? "");

export const hasEpisodes = (values: { probe: string[] }) => values.probe.some(isEpisodeProbe);

/** How the error of a turn starts that could not be asked. It counts as a failure where strategies are compared. */
export const WINDOW_FULL = "the window was full";

/** The columns of a turn's record that join its condition. A study always shows the first two. */
export const EPISODE_FACTORS = ["strategy", "turn", "on_error", "baseline", "episode_size"] as const;

/** `answer` is the first attempt at a turn, and the only one that counts. */
export const PURPOSES = ["answer", "retry", "summary", "notes", "report"] as const;
export type Purpose = (typeof PURPOSES)[number];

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
