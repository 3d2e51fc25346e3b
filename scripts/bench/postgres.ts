import { randomBytes } from "node:crypto";
import postgres, { type Sql } from "postgres";
import { findPostgres, startPostgres } from "../postgres.js";
import { atEnd } from "./cleanup";

async function throwawayCluster(): Promise<string> {
  if (!findPostgres()) {
    throw new Error(
      "No Postgres server. Put initdb on the PATH, or set ROTMAP_BENCH_DATABASE_URL to a server where the benchmark " +
        "may create and drop databases, such as postgres://postgres@127.0.0.1:5432/postgres.",
    );
  }
  const { url, dispose } = await startPostgres({ fsync: true });
  atEnd(dispose);
  return url;
}

function connect(url: string): Sql {
  const sql = postgres(url, { max: 1, onnotice: () => undefined });
  atEnd(() => sql.end({ timeout: 1 }));
  return sql;
}

export interface Cluster {
  description: string;
  /** An empty database, dropped at the end of the run. */
  newDatabase: () => Promise<{ url: string; sql: Sql }>;
}

export async function openCluster(): Promise<Cluster> {
  const address = process.env.ROTMAP_BENCH_DATABASE_URL || (await throwawayCluster());
  const admin = connect(address);
  const [{ description }] = await admin<[{ description: string }]>`
    select format('Postgres %s, shared_buffers %s, fsync %s', split_part(current_setting('server_version'), ' ', 1),
      current_setting('shared_buffers'), current_setting('fsync')) as description`;
  async function newDatabase() {
    const name = `rotmap_bench_${randomBytes(6).toString("hex")}`;
    await admin.unsafe(`create database ${name} template template0 encoding 'UTF8'`);
    atEnd(() => admin.unsafe(`drop database ${name} with (force)`));
    const url = Object.assign(new URL(address), { pathname: `/${name}` }).href;
    return { url, sql: connect(url) };
  }
  return { description, newDatabase };
}
