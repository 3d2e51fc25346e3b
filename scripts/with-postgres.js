import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "./postgres.js";

// Runs a command with ROTMAP_TEST_DATABASE_URL set to a throwaway server: node scripts/with-postgres.js npm test

const [command, ...args] = process.argv.slice(2);
if (!command) throw new Error("Name a command to run.");

const postgres = await startPostgres({ locale: "C.UTF-8" });
try {
  const child = spawn(command, args, {
    stdio: "inherit",
    env: { ...process.env, ROTMAP_TEST_DATABASE_URL: postgres.url },
  });
  // This process outlives an interrupted command, to remove the server.
  process.on("SIGINT", () => child.kill("SIGINT"));
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  await once(child, "exit");
  process.exitCode = child.exitCode ?? 1;
} finally {
  await postgres.dispose();
}
