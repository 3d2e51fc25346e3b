import { DrizzleQueryError } from "drizzle-orm";
import { expect, it } from "vitest";
import { logLine } from "./log";

it("writes one line with no secret, no query parameter and no terminal escape", () => {
  const cause = Object.assign(new Error("no way in with hunter2-hunter2"), { code: "28P01" });
  const error = new DrizzleQueryError("select $1", ["a session's token\n    at its second line"], cause);
  const line = logLine("error", "\x1b[2J\x9b\nfailed", { error, path: `/rotmap_${"a".repeat(40)}` }, [
    "hunter2-hunter2",
  ]);
  expect(line).not.toMatch(/hunter2|session|second line|aaaa|[\0-\x1f\x7f-\x9f]/);
  expect(JSON.parse(line)).toMatchObject({
    level: "error",
    error: { message: "Failed query: select $1", cause: { code: "28P01", message: "no way in with [secret]" } },
  });
  expect(JSON.parse(line).error.stack[0]).toContain("log.test.ts");
});
