/** Plans that lack only their models. */
export const PRESETS = {
  /** Table 1 of Jagtap (2026), with the published run's three repositories and eight seeds. */
  paper: {
    grid: {
      probes: ["A", "B", "C", "A2", "B2", "C2"],
      lengths: [5000, 20_000, 50_000, 90_000, 150_000],
      compositions: ["diverse", "redundant", "distracting"],
      modes: ["present", "absent", "counterfactual"],
      items: 3,
    },
    repeats: 8,
  },
  quick: {
    grid: { probes: ["A", "B2", "C"], lengths: [5000, 20_000, 50_000], modes: ["present", "absent"], items: 2 },
    repeats: 2,
  },
};
