import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root, run, TO_STDERR } from "./run.js";

/**
 * @typedef {object} Build
 * @property {string[]} inputs Files and folders whose content decides the output.
 * @property {string} output
 * @property {string} stamp Holds the digest of the inputs that the output was made from.
 * @property {() => Promise<void>} make
 */

const COMMON_INPUTS = ["db", "lib", "package.json", "package-lock.json", "tsconfig.json", "scripts/setup/builds.js"];

/** @type {Build} */
export const cli = {
  inputs: COMMON_INPUTS,
  output: "dist/cli.js",
  stamp: "dist/cli.inputs",
  async make() {
    const { build } = await import("esbuild");
    const draft = path.join(root, "dist/cli.new.js");
    await build({
      absWorkingDir: root,
      stdin: { contents: 'import "./lib/cli/main.ts";', resolveDir: root },
      outfile: draft,
      bundle: true,
      platform: "node",
      target: "node20",
      format: "esm",
      // libsql loads a native library. The last three are megabytes, which only a run, a team's server or an estimate of cost needs.
      external: ["next", "libsql", "gpt-tokenizer", "better-auth", "@pydantic/genai-prices"],
      // The CommonJS packages in the bundle expect a `require`.
      banner: {
        js: '#!/usr/bin/env node\nconst require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
      },
    }).catch(() => Promise.reject(new Error("Building the command line failed.")));
    // Renamed into place, so that a command starting now reads the old bundle or the new one.
    renameSync(draft, path.join(root, cli.output));
  },
};

/** @type {Build} */
export const web = {
  inputs: [
    ...COMMON_INPUTS,
    "app",
    "components",
    "public",
    "instrumentation-client.ts",
    "next.config.ts",
    "postcss.config.mjs",
  ],
  output: ".next/BUILD_ID",
  stamp: "dist/web.inputs",
  async make() {
    console.error("Building the web app…");
    await run("Building the web app", process.execPath, ["node_modules/next/dist/bin/next", "build"], {
      ...TO_STDERR,
      env: { NODE_ENV: "production" },
    });
  },
};

/** @param {string} input @returns {string[]} */
function filesOf(input) {
  const stats = statSync(path.join(root, input), { throwIfNoEntry: false });
  if (!stats || /\.test\.tsx?$/.test(input)) return [];
  if (!stats.isDirectory()) return [input];
  return readdirSync(path.join(root, input)).flatMap((name) => filesOf(`${input}/${name}`));
}

/** @param {Build} build */
function digestOf({ inputs }) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesOf).sort()) {
    hash.update(`\0${file}\0`).update(readFileSync(path.join(root, file)));
  }
  return hash.digest("hex");
}

/** @param {Build} build */
export function isBuilt(build) {
  const stamp = path.join(root, build.stamp);
  return (
    existsSync(path.join(root, build.output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === digestOf(build)
  );
}

/** @param {Build} build */
export async function rebuild(build) {
  const stamp = path.join(root, build.stamp);
  // Taken first, so that an edit made during the build still counts as a change.
  const digest = digestOf(build);
  rmSync(stamp, { force: true });
  await build.make();
  writeFileSync(stamp, digest);
}
