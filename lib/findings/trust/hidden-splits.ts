import { plural } from "@/lib/core/format";
import type { SplitSearch } from "@/lib/import/splits/find";
import type { Result } from "./types";

export function checkSplits({ splits, tested }: SplitSearch): Result[] {
  if (splits.length > 0) return splits.map(({ sentence }) => ({ at: {}, status: "concern", phrase: [sentence] }));
  if (tested === 0)
    return [{ at: {}, status: "unchecked", phrase: ["No other column varies enough within a cell to be tested."] }];
  return [
    {
      at: {},
      status: "clear",
      phrase: [`${plural(tested, "other column")} varied within cells, and none divides the outcomes.`],
    },
  ];
}
