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
