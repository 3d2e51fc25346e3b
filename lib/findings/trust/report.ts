import { factorsJson } from "@/lib/core/json";
import type { HiddenSplit } from "@/lib/core/split";
import type { Verdict } from "@/lib/core/trial";
import { phraseText } from "../types";
import type { Accuracy, Control, ProbeControls } from "./controls";
import type { ItemSpreadData } from "./items";
import type { Contexts } from "./repeats";
import type { Check } from "./types";

export interface Trust {
  verdict: Verdict;
  checks: Check[];
  controls: ProbeControls[];
  spreads: ItemSpreadData[];
  contexts: Contexts[];
  splits: HiddenSplit[];
}

export const CHECK_TEXTS: Record<Check["kind"], { title: string; about: string }> = {
  leak: {
    title: "No-needle control",
    about: "With the needle left out, a model should do no better than chance, and no better at longer lengths.",
  },
  counterfactual: {
    title: "Counterfactual control",
    about: "Given a stale value and then its correction, a model should nearly always give the correction.",
  },
  items: {
    title: "Failures in a few items",
    about: "Trials of one item are not independent. A result that rests on a few items may be about those items.",
  },
  errors: {
    title: "Errors and empty answers",
    about: "Timeouts, refused requests and spent output budgets gather at long lengths, where they can imitate rot.",
  },
  verdict: {
    title: "Dependence on the verdict",
    about: "A finding should stand whether the log, the current scorer or the reviewers judge the answers.",
  },
  repeats: {
    title: "Repeated contexts",
    about: "Bounds take each trial as new evidence, which a context that a model has already answered is not.",
  },
  length: {
    title: "Measured length",
    about: "The axes show nominal lengths. Another tokenizer, or a cut prompt, makes the real length differ.",
  },
  drift: {
    title: "Drift over time",
    about:
      "A model can change during a run, or from one to the next: each of the last 30 is tested against those before it. Only like trials are compared, so running long lengths last is no drift.",
  },
  split: {
    title: "Hidden split",
    about: "A column that is not a factor can divide a cell. Its accuracy is then a blend that neither part has.",
  },
};

const countsJson = ({ n, passed, errors, unscored, estimate }: Accuracy) => ({
  n,
  passed,
  errors,
  unscored,
  ...(estimate ?? { accuracy: null, lower: null, upper: null }),
});

function controlJson(control: Control) {
  const { status, chance, trend, byLength, byComposition } = control;
  const split = (parts: Accuracy[]) => parts.map((part) => ({ ...factorsJson(part.at), ...countsJson(part) }));
  return {
    status,
    ...countsJson(control),
    chance,
    trend,
    byLength: split(byLength),
    byComposition: split(byComposition),
  };
}

export function trustJson({ verdict, checks, controls, spreads, contexts, splits }: Trust) {
  return {
    verdict,
    checks: checks.map(({ kind, status, results }) => ({
      check: kind,
      status,
      results: results.map(({ at, status, phrase }) => ({ ...factorsJson(at), status, sentence: phraseText(phrase) })),
    })),
    controls: controls.map(({ at, absent, counterfactual }) => ({
      ...factorsJson(at),
      absent: controlJson(absent),
      counterfactual: controlJson(counterfactual),
    })),
    items: spreads.map(({ at, items, n, failed, withoutItem, standardError, rough, worst }) => ({
      ...factorsJson(at),
      items,
      n,
      failed,
      withoutItem,
      clusteredStandardError: standardError,
      rough,
      worst,
    })),
    contexts: contexts.map(({ at, ...counts }) => ({ ...factorsJson(at), ...counts })),
    splits,
  };
}
