import type { LabelOutcome } from "@/lib/core/label";
import { clopperPearson } from "@/lib/core/stats/clopper-pearson";
import { cohensKappa } from "@/lib/core/stats/kappa";
import {
  agreedOutcome,
  type Audit,
  type Direction,
  labelBy,
  type PairAgreement,
  reviewersDiffer,
  type Sampled,
  scorerIsWrong,
} from "./audit";

function directionOf(sample: Sampled[], scored: LabelOutcome, population: number): Direction {
  const drawn = sample.filter((each) => each.scored === scored);
  const labelled = drawn.filter(({ labels }) => labels.length > 0);
  const n = labelled.length;
  const wrong = labelled.filter(scorerIsWrong).length;
  const tied = labelled.filter(({ labels }) => agreedOutcome(labels) === null).length;
  const overruled = drawn.filter(({ trial }) => trial.outcomes.reviewed !== trial.outcomes.rescored);
  return {
    population,
    drawn: drawn.length,
    labelled: n,
    wrong,
    tied,
    flaggedOnly: overruled.filter((each) => each.trial.outcomes.reviewed !== scored && !scorerIsWrong(each)).length,
    rate: n > tied ? wrong / (n - tied) : null,
    bounds: n > 0 ? { lower: clopperPearson(wrong, n).lower, upper: clopperPearson(wrong + tied, n).upper } : null,
  };
}

/** Each two reviewers who have labelled the same answers. */
function pairsOf(sample: Sampled[]): PairAgreement[] {
  const authors = sample.flatMap(({ labels }) => labels.map(({ author }) => author));
  const people = [...new Map(authors.map((name) => [name.toLowerCase(), name])).values()].sort();
  return people.flatMap((first, place) =>
    people.slice(place + 1).flatMap((second): PairAgreement[] => {
      const shared = sample.flatMap(({ labels }) => {
        const one = labelBy(labels, first);
        const other = labelBy(labels, second);
        return one && other ? [{ one, other }] : [];
      });
      if (shared.length === 0) return [];
      const agreed = shared.filter(({ one, other }) => one.outcome === other.outcome).length;
      return [
        {
          reviewers: [first, second],
          shared: shared.length,
          blind: shared.filter(({ one, other }) => one.blind && other.blind).length,
          agreed,
          bounds: clopperPearson(agreed, shared.length),
          kappa: cohensKappa(shared.map(({ one, other }) => [one.outcome, other.outcome] as const)),
        },
      ];
    }),
  );
}

/** Passes and failures are drawn at different rates, so the two directions are never pooled. */
export function auditFigures(sample: Sampled[], populations: Record<LabelOutcome, number>): Audit {
  return {
    falsePasses: directionOf(sample, "pass", populations.pass),
    falseFailures: directionOf(sample, "fail", populations.fail),
    pairs: pairsOf(sample),
    disagreements: sample.filter(reviewersDiffer).length,
  };
}
