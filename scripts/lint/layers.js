import boundaries from "eslint-plugin-boundaries";

/** A feature may import those before it, in lib/ and components/ alike, so no cycle can form between them. */
const FEATURES = [
  "access",
  "studies",
  "trials",
  "heatmap",
  "review",
  "scoring",
  "transcripts",
  "import",
  "findings",
  "sharing",
  "runs",
  "strategies",
  "backup",
];

/** @param {string} type @param {string[]} [feature] */
const folder = (type, feature) => ({ element: { type, ...(feature && { captured: { feature } }) } });
/** @param {string[]} categories */
const files = (...categories) => ({ file: { categories } });
/** @param {string[]} source */
const packages = (...source) => ({ module: { origin: "external", source } });

const DRIVERS = packages("drizzle-orm", "postgres");

/** Of the policies that match an import, the last decides. */
const policies = [
  { allow: { to: [{ module: { origin: ["external", "core"] } }, folder("core"), files("manifest")] } },
  { from: folder("db"), allow: { to: folder("db") } },
  { from: folder("ui"), allow: { to: folder("ui") } },
  ...FEATURES.flatMap((feature, place) => {
    const below = FEATURES.slice(0, place + 1);
    return [
      { from: folder("lib", [feature]), allow: { to: [folder("db"), folder("lib", below)] } },
      {
        from: folder("components", [feature]),
        allow: { to: [folder("ui"), folder("lib", below), folder("components", below)] },
      },
    ];
  }),
  { from: folder("cli"), allow: { to: [folder("cli"), folder("lib"), folder("db")] } },
  { from: folder("app"), allow: { to: [folder("app"), folder("ui"), folder("components"), folder("lib")] } },
  { from: folder("app"), allow: { to: files("handle") } },
  {
    from: [
      folder("core"),
      folder("ui"),
      folder("components"),
      { ...folder("lib"), file: { path: "!**/*.{queries,service}.ts" } },
    ],
    disallow: { to: [folder("db"), files("queries", "service"), DRIVERS] },
    message: "Of a feature, only a *.queries.ts or *.service.ts file may reach the database.",
  },
  {
    from: [folder("app"), folder("cli")],
    disallow: { to: [files("queries", "tables"), DRIVERS] },
    message: "Routes and commands call services, not queries.",
  },
  {
    from: folder("lib"),
    disallow: { to: files("opening") },
    message: "Next must not bundle what opens a database. The CLI opens it, and db/current hands it over.",
  },
  { from: [folder("core"), folder("db"), folder("lib")], disallow: { to: packages("next", "react", "react-dom") } },
  { disallow: { to: packages("@electric-sql/*") } },
  { from: files("opening"), allow: { to: packages("@electric-sql/*") } },
];

/** @type {import("eslint").Linter.Config} */
export const layers = {
  files: ["{app,components,db,lib}/**/*.{js,ts,tsx}"],
  ignores: ["**/*.test.{ts,tsx}"],
  plugins: { boundaries },
  settings: {
    "import/resolver": { typescript: true },
    "boundaries/elements": [
      { type: "app", pattern: "app" },
      { type: "cli", pattern: "lib/cli" },
      { type: "ui", pattern: "components/ui" },
      { type: "components", pattern: `components/(${FEATURES.join("|")})`, capture: ["feature"] },
      { type: "lib", pattern: `lib/(${FEATURES.join("|")})`, capture: ["feature"] },
      { type: "db", pattern: "db" },
      { type: "core", pattern: "lib/core" },
    ].map((element) => ({ ...element, partialMatch: false })),
    "boundaries/files": [
      { category: "queries", pattern: "lib/**/*.queries.ts" },
      { category: "service", pattern: "lib/**/*.service.ts" },
      { category: "tables", pattern: "db/{ledger,schema}/**" },
      { category: "opening", pattern: "db/{open.ts,embedded/**}" },
      { category: "handle", pattern: "db/{current,connection}.ts" },
      { category: "manifest", pattern: "package.json" },
    ],
  },
  rules: {
    "boundaries/no-unknown-files": "error",
    "boundaries/dependencies": [
      "error",
      { default: "disallow", checkAllOrigins: true, checkInternals: true, checkUnknownLocals: true, policies },
    ],
  },
};
