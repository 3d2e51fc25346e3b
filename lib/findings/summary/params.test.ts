import { expect, test } from "vitest";
import { tokensIn } from "@/lib/core/condition";
import { printWindows, SUMMARY_PARAMS } from "./params";

test("windows survive the URL, and unclear ones are refused", () => {
  const windows = [
    ["llama3:8b, q4\\", 8192],
    ["m", 1e6],
  ];
  expect(SUMMARY_PARAMS.read(new URLSearchParams({ window: printWindows(windows) }), "window")).toEqual(windows);
  expect(["128k", "200,000", "1,5k", "0", "128.5", ""].map(tokensIn)).toEqual([128000, 200000, null, null, null, null]);
});
