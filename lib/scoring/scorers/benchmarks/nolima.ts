import { waryOfReasoning } from "../final-answer";
import { asWritten, containsAny } from "./literal";

/** The `contains` metric of evaluation/async_evaluate.py in adobe-research/NoLiMa. */
export const nolima = waryOfReasoning({
  name: "nolima",
  version: 2,
  title: "NoLiMa",
  description:
    "NoLiMa’s “contains” metric. Passes when any one accepted answer occurs in the answer, in the same case.",
  score: (input) => containsAny(input, asWritten(input.answer), (gold) => gold),
});
