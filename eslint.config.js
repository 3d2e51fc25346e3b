import next from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";
import { layers } from "./scripts/lint/layers.js";

const TESTS = ["**/*.test.{ts,tsx}", "test/**", "e2e/**"];

export default defineConfig(
  globalIgnores([".next", "dist", ".rotmap", "test-results", "playwright-report", "next-env.d.ts"]),
  next,
  tseslint.configs.strict,
  {
    rules: {
      "@typescript-eslint/consistent-type-assertions": ["error", { assertionStyle: "never" }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeCheckedOnly],
    languageOptions: { parserOptions: { project: "./tsconfig.check.json", tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowAny: false, allowNullish: false }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  layers,
  {
    // The two exceptions check access before they hand the database over.
    files: ["app/**"],
    ignores: ["app/access.ts", "app/api/_http/route.ts", ...TESTS],
    rules: { "no-restricted-imports": ["error", { patterns: ["**/db/current"] }] },
  },
  {
    // Playwright's `use` and our `useDatabase` are no React hooks.
    files: TESTS,
    rules: { "react-hooks/rules-of-hooks": "off" },
  },
);
