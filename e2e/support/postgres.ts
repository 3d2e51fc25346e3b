import { test } from "@playwright/test";
import { findPostgres, startPostgres } from "../../scripts/postgres.js";

/** A Postgres server of the test's own. Without Postgres the test is skipped, except in CI, where it fails. */
export async function ownPostgres() {
  test.skip(!findPostgres() && !process.env.CI, "Postgres is not installed: initdb was not found.");
  const postgres = await startPostgres();
  return { ...postgres, env: { DATABASE_URL: postgres.url } };
}
