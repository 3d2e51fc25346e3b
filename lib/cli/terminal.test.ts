import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { textOf, writeExport } from "./terminal";

it("reads no further than the output has taken", async () => {
  let pulled = 0;
  function* chunks() {
    while (++pulled < 10) yield "row\n";
  }
  const output = new PassThrough({ highWaterMark: 1 });
  const writing = writeExport(chunks(), output);
  await setImmediate();
  expect(pulled).toBe(1);
  output.resume();
  await writing;
  expect(pulled).toBe(10);
});

it("fails when the server's stream breaks", async () => {
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from("row\n")),
    pull: (controller) => controller.error(new Error("other side closed")),
  });
  await expect(writeExport(textOf(new Response(body)), new PassThrough())).rejects.toThrow(
    /other side closed.*incomplete/,
  );
});
