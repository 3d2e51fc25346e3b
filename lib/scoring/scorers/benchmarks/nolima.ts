import type { Scorer } from "../judgement";
import { asWritten, containsAny } from "./literal";

/** The `contains` metric of evaluation/async_evaluate.py in adobe-research/NoLiMa. */
export const nolima: Scorer = {
  name: "nolima",
  version: 1,
  title: "NoLiMa",
  description:
    "NoLiMa’s “contains” metric. Passes when any one accepted answer occurs in the answer, in the same case.",
  score: (input) => containsAny(input, asWritten(input.answer), (gold) => gold),
};
