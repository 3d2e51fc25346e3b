import type { Cell } from "@/lib/core/cell";
import { scoreText } from "@/lib/core/format";

/** The pass marks that decide outcomes in these cells. Null stands for a cell whose scores are on several scales. */
export function passMarksOf(cells: readonly Cell[]) {
  const marks = cells.flatMap(({ passMark, score }) => {
    if (passMark === undefined || !score) return [];
    return [passMark === null ? null : { mark: passMark, min: score.min, max: score.max }];
  });
  return [...new Map(marks.map((mark) => [JSON.stringify(mark), mark])).values()];
}

/** "pass mark 7 on 1–10", or nothing where no pass mark decides. */
export function passMarksText(cells: readonly Cell[]): string {
  const marks = passMarksOf(cells);
  const known = marks.flatMap((each) => (each ? [`${scoreText(each.mark)} on ${each.min}–${each.max}`] : []));
  if (known.length < marks.length) return "a pass mark for each scale";
  return known.length === 0
    ? ""
    : `pass ${known.length === 1 ? "mark" : "marks"} ${new Intl.ListFormat("en-GB").format(known)}`;
}
