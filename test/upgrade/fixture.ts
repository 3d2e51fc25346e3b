import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { unzipSync } from "fflate";

export const FIXTURES = path.join(import.meta.dirname, "../fixtures");

/** What each release stored. `inputs` holds the files that it imported, by path, where the fixture keeps them. */
export function readFixtures() {
  const releases = readdirSync(FIXTURES).filter((name) => /^\d/.test(name));
  return releases.map((name) => {
    const folder = path.join(FIXTURES, name);
    const stored = (file) => brotliDecompressSync(readFileSync(path.join(folder, `${file}.br`)));
    return {
      name,
      expected: JSON.parse(stored("expected.json")),
      inputs: existsSync(path.join(folder, "inputs.zip.br")) ? unzipSync(stored("inputs.zip")) : null,
      backup: path.join(folder, "rotmap.backup"),
      serverDump: () => stored("server.sql").toString(),
      dataFolder: () => unzipSync(stored("embedded.zip")),
    };
  });
}

/** A name that ends in a slash is an empty folder. */
export function writeFiles(folder, files) {
  for (const [name, bytes] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(name.endsWith("/") ? file : path.dirname(file), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(file, bytes);
  }
}

/** Sends the files and folders at `paths` as `rotmap import` sends them to a server. */
export function importInputs(call, inputs, { study, paths, options = {} }) {
  const form = new FormData();
  form.set("options", JSON.stringify(options));
  for (const given of paths) {
    const names = Object.keys(inputs).filter((name) => name === given || name.startsWith(`${given}/`));
    for (const name of names.sort()) {
      form.append("origin", `/${name}`);
      form.append(name === given ? "file" : "found", new Blob([inputs[name]]), name);
    }
  }
  return call("POST", `/api/v1/studies/${study}/imports`, form);
}

/** Imports a file to which rows were appended since. */
export function importGrown(call, inputs, { tail, ...command }) {
  const [name] = command.paths;
  return importInputs(call, { [name]: Buffer.concat([inputs[name], Buffer.from(tail)]) }, command);
}

/** A row that now gives its usage too is read afresh, and so decided afresh, though to the same effect. */
export function afterReimport(replies) {
  const undated = (key, value) =>
    key === "decisions" ? value.map(({ createdAt, version, ...decision }) => decision) : value;
  return JSON.parse(JSON.stringify(replies), undated);
}

export const trialsAddress = (study) =>
  `/api/v1/studies/${study}/trials?limit=1000&mode=present&mode=absent&mode=counterfactual`;

/** The parameters of each public route. */
export function describedRoutes() {
  const { paths } = JSON.parse(readFileSync("public/openapi.json", "utf8"));
  const routes = {};
  for (const [address, methods] of Object.entries(paths)) {
    for (const [method, { parameters = [] }] of Object.entries(methods))
      routes[`${method} ${address}`] = parameters.map((each) => each.name ?? each.$ref.split("/").at(-1));
  }
  return routes;
}
