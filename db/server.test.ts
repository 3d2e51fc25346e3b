import { once } from "node:events";
import { createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { isUserError, messageOf } from "@/lib/core/errors";
import { checkServer, connectToServer } from "./server";

async function refusal(url: string): Promise<string> {
  const error = await connectToServer(url).catch((thrown: unknown) => thrown);
  expect(isUserError(error)).toBe(true);
  expect(messageOf(error)).not.toContain("hunter");
  return messageOf(error);
}

function errorResponse(code: string, message: string): Buffer {
  const reply = Buffer.from(`E....SFATAL\0C${code}\0M${message}\0\0`);
  reply.writeInt32BE(reply.length - 1, 1);
  return reply;
}

it("says which server turned us away and why, without the password", async () => {
  const reply = errorResponse("28P01", "password authentication failed");
  const server = createServer((socket) => socket.once("data", () => socket.end(reply))).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const address = server.address();
  const target = `127.0.0.1:${typeof address === "object" ? address?.port : ""}/evals`;
  expect(await refusal(`postgres://me:hunter2@${target}`)).toBe(
    `Cannot use the database at ${target} (DATABASE_URL): password authentication failed`,
  );
});

it.each(["hunter2", "mysql://me:hunter2@db.invalid/evals", "postgres://me:12/hunter2@db.invalid/evals"])(
  "refuses the malformed URL %s without repeating it",
  async (url) => {
    expect(await refusal(url)).toContain("DATABASE_URL must look like");
  },
);

it("needs Postgres 15 and UTF-8", () => {
  expect(() => checkServer({ version: 150000, encoding: "UTF8" })).not.toThrow();
  expect(() => checkServer({ version: 140012, encoding: "UTF8" })).toThrow("Postgres 14");
  expect(() => checkServer({ version: 170002, encoding: "SQL_ASCII" })).toThrow("SQL_ASCII");
});
