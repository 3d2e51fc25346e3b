import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { zipSync } from "fflate";
import postgres from "postgres";
import { openDatabase } from "@/db/open";
import { openSessions } from "@/lib/access/better-auth.service";
import { acceptInvitation } from "@/lib/access/sign-in.service";
import { createToken } from "@/lib/access/tokens.service";
import { restoreBackup, writeBackup } from "@/lib/backup/backup.service";
import manifest from "@/package.json";
import { furnish, readAll, succeeding } from "../furnish";
import { routeCaller } from "../routes";
import { describedRoutes, FIXTURES, importInputs, trialsAddress, writeFiles } from "./fixture";
import { GROWN, IMPORTS, INPUTS } from "./inputs";

// Stores this release's database in each of its forms, the files that it came from, and what the release answered.
// `fixtures.db.test.ts` and `e2e/upgrade.spec.ts` hold every later release to it.

const adminUrl = process.env.ROTMAP_TEST_DATABASE_URL;
if (!adminUrl) throw new Error("Set ROTMAP_TEST_DATABASE_URL, and have pg_dump on the PATH.");
const folder = path.join(FIXTURES, process.argv[2] ?? manifest.version);
// This fails if the folder exists: a fixture is never made again.
mkdirSync(folder);
const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 9 };
const store = (name, bytes) => writeFileSync(path.join(folder, `${name}.br`), brotliCompressSync(bytes, { params }));

const scratch = mkdtempSync(path.join(os.tmpdir(), "rotmap-fixture-"));
const dataDir = path.join(scratch, "data");
const api = (study) => `/api/v1/studies/${study}`;

function rotmap(...args) {
  const env = { ...process.env, DATABASE_URL: "", ROTMAP_DATA_DIR: dataDir };
  return execFileSync(process.execPath, [path.resolve("dist/cli.js"), ...args], {
    cwd: scratch,
    env,
    encoding: "utf8",
  });
}

/** The flags of a command and of those under it, by the words that name each command. */
function flagsOf(words) {
  const [options, commands = ""] = rotmap(...words, "--help").split("\nCommands:\n");
  const flags = { [words.join(" ")]: options.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm) };
  for (const name of commands.match(/(?<=^ {2})(?!help)\w[\w-]*/gm) ?? [])
    Object.assign(flags, flagsOf([...words, name]));
  return flags;
}

/** Pins a study, and flags two of its failures, of which it upholds one. */
async function review(call, study) {
  const pin = await call("POST", `${api(study)}/pins`, { query: "rows=model", note: `Pinned ${study}`, author: "one" });
  const { trials } = await call("GET", `${api(study)}/trials?outcome=fail&limit=2&mode=present&mode=absent`);
  const signed = { proposed: "pass", reason: "It is close enough.", author: "one" };
  const flags = [];
  for (const { id } of trials) flags.push(await call("POST", `${api(study)}/trials/${id}/flags`, signed));
  await call("POST", `${api(study)}/flags/${flags[0].id}/events`, { type: "uphold", author: "two" });
  return { pin: pin.id, upheld: trials[0].id, open: trials[1].id };
}

/** A later release may say a thing in other words, so sentences are left out. */
function withoutSentences(reply) {
  const isProse = (value) =>
    Array.isArray(value) ? value.some(isProse) : typeof value === "string" && / .* /.test(value);
  return JSON.parse(JSON.stringify(reply, (_, value) => (isProse(value) ? undefined : value)));
}

let embedded = await openDatabase({ kind: "embedded", dataDir });
const send = (...request) => routeCaller(embedded)(...request);
const call = succeeding(send);
const { addresses, invitation } = await furnish(call);

await embedded.close();
writeFiles(scratch, INPUTS);
rotmap("run", "plan.yaml", "--study", "ran");
embedded = await openDatabase({ kind: "embedded", dataDir });

for (const command of IMPORTS) await importInputs(call, INPUTS, command);
const reviewed = {};
for (const study of ["tables", "paper", "tools", "benchmarks"]) reviewed[study] = await review(call, study);

// What rotmap itself writes is imported too: exports, and the records of a run as it saves them when the database fails.
const ran = (await call("GET", trialsAddress("ran"))).trials.map(({ id }) => `${api("ran")}/trials/${id}`);
const records = Object.values(await readAll(call, ran)).map(({ record }) => `${JSON.stringify(record)}\n`);
const written = {
  "run-records.jsonl": Buffer.from(records.join("")),
  "export.jsonl": (await send("GET", `${api("tables")}/export`)).bytes,
};
const inputs = { ...INPUTS, ...written };
const reimports = Object.keys(written).map((name) => ({ study: name.replace(".", "-"), paths: [name] }));
for (const command of reimports) await importInputs(call, inputs, command);
const imports = [...IMPORTS, ...reimports];
store("inputs.zip", zipSync(inputs, { level: 0 }));

const password = "a password for the fixture";
const sessions = await openSessions(embedded.db, "http://localhost", {
  secret: "a secret for the fixture, and long enough",
});
await acceptInvitation({ db: embedded.db, sessions, address: "" }, invitation, password);
const token = (await createToken(embedded.db, { name: "kept", role: "viewer" })).secret;

const studies = [...new Set(imports.map(({ study }) => study)), "ran"];
const counts = studies.flatMap((study) => [
  trialsAddress(study),
  ...["cells", "cells?by=model,probe,length&verdict=logged"].map((rest) => `${api(study)}/${rest}`),
]);
const reviews = Object.entries(reviewed).flatMap(([study, { pin, upheld, open }]) =>
  [`pins/${pin}`, `trials/${upheld}`, `trials/${open}`, "grading"].map((rest) => `${api(study)}/${rest}`),
);
const uploads = studies.map((study) => `${api(study)}/uploads`);
const queries = [
  `${api("tables")}/cells?by=length&model=plain&model=timed&level=99`,
  `${api("tables")}/cells?rows=model&columns=position&length=32k&verdict=rescored`,
  `${api("tables")}/trials?cell=model:plain,length:32k&outcome=fail&sort=position&order=desc`,
  `${api("tables")}/trials?q=genève&only=flagged`,
  `${api("kept")}/trials?only=changed&logged=fail&rescored=pass&item=0`,
  `${api("ran")}/run-state`,
];
const analyses = [
  ...["findings?margin=10", "checks", "compare?a=model:sim-steady&b=model:sim-curly"].map(
    (rest) => `${api("kept")}/${rest}`,
  ),
  `${api("tables")}/search?q=zurich`,
  `${ran[0]}/context`,
];
const replies = {
  ...(await readAll(call, [...addresses, ...counts, ...reviews, ...uploads, ...queries])),
  ...withoutSentences(await readAll(call, analyses)),
};
const downloads = {};
for (const rest of ["export?format=csv", "cells/export?format=csv"])
  downloads[`${api("paper")}/${rest}`] = (await send("GET", `${api("paper")}/${rest}`)).bytes.toString();

store(
  "expected.json",
  JSON.stringify({
    migrations: embedded.migrations.map(({ hash }) => hash),
    password,
    token,
    replies,
    downloads,
    imports,
    grown: GROWN,
    reviewed,
    /** The addresses whose replies a second import must leave as they are. */
    steady: [...counts, ...reviews],
    routes: describedRoutes(),
    flags: flagsOf([]),
  }),
);
const backup = path.join(folder, "rotmap.backup");
await writeBackup(embedded, backup);
await embedded.close();

const entries = readdirSync(dataDir, { recursive: true })
  .filter((name) => !name.startsWith("lock"))
  .map((name) => {
    const file = path.join(dataDir, name);
    return statSync(file).isDirectory() ? [`${name}/`, new Uint8Array()] : [name, readFileSync(file)];
  });
store("embedded.zip", zipSync(Object.fromEntries(entries), { level: 0 }));
rmSync(scratch, { recursive: true });

const admin = postgres(adminUrl, { max: 1 });
await admin`create database rotmap_fixture`;
const url = Object.assign(new URL(adminUrl), { pathname: "rotmap_fixture" }).href;
const server = await openDatabase({ kind: "server", url });
await restoreBackup(server, backup, false);
await server.close();
const dump = execFileSync("pg_dump", ["--no-owner", "--no-privileges", "--rows-per-insert=100", url], {
  encoding: "utf8",
});
// These lines are for psql, and the test has only the driver.
store("server.sql", dump.replace(/^\\(un)?restrict .*\n/gm, ""));
await admin`drop database rotmap_fixture`;
await admin.end();
