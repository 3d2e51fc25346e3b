import { UserError } from "@/lib/core/errors";
import type { Database } from "./connection";

// The CLI and the web app are bundled apart but share a process, so a module variable would exist twice.
declare global {
  var rotmapDatabase: Database | undefined;
}

export function setDatabase(database: Database | undefined): void {
  globalThis.rotmapDatabase = database;
}

/** The database that `rotmap serve` opened. */
export function getDatabase(): Database {
  if (globalThis.rotmapDatabase) return globalThis.rotmapDatabase;
  throw new UserError("unavailable", "No database is open. Start the app with `rotmap serve` or `npm run dev`.");
}
