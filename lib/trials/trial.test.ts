import { expect, it } from "vitest";
import { BLANK_CONDITION } from "@/lib/core/condition";
import { NO_VALUES } from "@/lib/core/study";
import { parseView, printView } from "@/lib/core/url";
import { answerLink, answerParams, listLink } from "./origin";
import { cellView } from "./trial";

const viewOf = (query) => parseView(new URLSearchParams(query), null).view;

it("links to a cell that pools no other variant or factor value, under the list's verdict and filters", () => {
  const condition = { ...BLANK_CONDITION, model: "m", probe: "A", length: "5000", top_p: "" };
  const view = cellView(condition, viewOf("run=r1&verdict=logged&q=x"), { ...NO_VALUES, variant: ["b", ""] });
  expect(viewOf(printView(view))).toMatchObject({
    cell: { model: "m", variant: "", top_p: "" },
    filters: { run: ["r1"] },
    verdict: "logged",
    q: "",
  });
});

it("leads from an answer back to its list, and nowhere else", () => {
  const list = { view: viewOf(""), from: { page: "review", query: "state=all&author=a%26b" } };
  const { searchParams } = new URL(answerLink("s", "id", list), "http://localhost");
  const from = answerParams.read(searchParams, "from");
  expect(listLink("s", { ...list, from })).toBe("/s/s/review?state=all&author=a%26b");
  expect(answerParams.read(new URLSearchParams("from=../../elsewhere"), "from")).toBeNull();
});
