import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { expect, it } from "vitest";
import { layers } from "./layers.js";

const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: [tseslint.configs.base, layers] });

async function objections(filePath, specifier) {
  const [{ messages }] = await eslint.lintText(`import "${specifier}";`, { filePath });
  return messages.map(({ ruleId }) => ruleId);
}

it.each([
  ["lib/core/stats/new.ts", "../trial"],
  ["lib/import/new.service.ts", "@/lib/heatmap/counts.queries"],
  ["lib/import/new.queries.ts", "@/db/schema/trials"],
  ["app/page.tsx", "@/db/current"],
  ["app/page.tsx", "@/lib/studies/studies.service"],
  ["components/ui/new.tsx", "next/link"],
  ["components/review/new.tsx", "@/components/trials/answer-list"],
])("lets %s import %s", async (file, specifier) => {
  expect(await objections(file, specifier)).toEqual([]);
});

it.each([
  ["lib/core/stats/new.ts", "../../../db/connection"],
  ["lib/core/new.ts", "next/navigation"],
  ["lib/core/new.ts", "@/lib/heatmap/pivot"],
  ["db/ledger/new.ts", "@/lib/import/import.service"],
  ["lib/import/new.service.ts", "@/db/open"],
  ["lib/import/new.ts", "./import.service"],
  ["lib/import/new.ts", "drizzle-orm/pg-core"],
  ["lib/trials/new.ts", "@/lib/heatmap/pivot"],
  ["app/page.tsx", "@/db/embedded/engine"],
  ["app/page.tsx", "@/lib/heatmap/counts.queries"],
  ["components/heatmap/new.tsx", "@/lib/heatmap/counts.queries"],
  ["components/trials/new.tsx", "@/components/review/trial-flags"],
])("stops %s importing %s", async (file, specifier) => {
  expect(await objections(file, specifier)).toEqual(["boundaries/dependencies"]);
});

it("stops a file that is in no layer", async () => {
  expect(await objections("lib/misc/helpers.ts", "zod")).toContain("boundaries/no-unknown-files");
});
