import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fileOf, readAll } from "../testing";

const bytesOf = (codec) => readFileSync(`test/fixtures/parquet/${codec}.parquet`);
const read = (bytes) => readAll(fileOf(bytes, { path: "train-00000-of-00001.parquet" }));

it.each(["none", "snappy", "gzip", "brotli", "zstd", "lz4"])("reads what pyarrow wrote with %s", async (codec) => {
  const { trials, problems } = await read(bytesOf(codec));
  expect(problems).toEqual([]);
  expect(trials.map(({ score }) => score?.value)).toEqual([1, 0.7, undefined, 1, 0]);
  expect(trials[1]).toMatchObject({
    condition: { model: "tiny", length: "1000" },
    answer: "Tromsø",
    gold: ["Oslo", "Christiania"],
    collectedAt: Date.UTC(2026, 2, 11, 9, 1),
    outputTokens: 1,
  });
  expect(trials[4]?.seed).toBe("4611686018427387905");
});

it("says that a file is cut off or damaged", async () => {
  await expect(read(bytesOf("snappy").subarray(0, 900))).rejects.toThrow(/Parquet file is damaged/);
  await expect(read(bytesOf("zstd").fill(0xff, 4, 400))).rejects.toThrow(/Parquet file is damaged/);
});
