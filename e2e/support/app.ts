import { writeFileSync } from "node:fs";
import path from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { sharedSkipReason } from "../../test/shared-path";
import { startServer } from "./server";

export function skipWithoutShared() {
  const reason = sharedSkipReason();
  test.skip(reason !== null, reason ?? "");
}

/** A server for the enclosing file. Call the result inside tests. */
export function useServer(prepare, options = {}) {
  let server;
  test.beforeAll(async () => {
    server = await startServer(options);
    await prepare?.(server);
  });
  test.afterAll(() => server?.dispose());
  return () => server;
}

export async function mustRun(server, ...args) {
  const result = await server.cli(...args);
  expect(result.code, result.stderr).toBe(0);
  return result.stdout;
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Writes a file that goes away with the server, and gives its path. */
export function scratchFile(server, name, text) {
  const file = path.join(server.dataDir, name);
  writeFileSync(file, text);
  return file;
}

export const gridCell = (page, name) => page.getByRole("gridcell", { name: `${name}:` });

export async function copiedText(page, button) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const copy = page.getByRole("button", { name: button });
  // A disabled stand-in may hold its place while the text loads.
  await expect(copy).toBeEnabled();
  // "Copied" shows only for a moment, so the page itself watches for it.
  const watch = await copy.evaluateHandle((element) => {
    const seen = { copied: false };
    const look = () => (seen.copied ||= element.textContent.includes("Copied"));
    new MutationObserver(look).observe(element, { subtree: true, childList: true, characterData: true });
    return seen;
  });
  await copy.click();
  await expect.poll(() => watch.jsonValue()).toEqual({ copied: true });
  return page.evaluate(() => navigator.clipboard.readText());
}

/**
 * Waits until the document's scripts have taken over, before which keys, forms and chosen files do nothing. Next adds
 * its announcer of routes in an effect, so only once React has hydrated the page.
 */
export const alive = (page) => page.locator("next-route-announcer").waitFor({ state: "attached" });

export async function visit(page, url) {
  await page.goto(url);
  await alive(page);
}

export async function reload(page) {
  await page.reload();
  await alive(page);
}

/** No serious axe violation in either theme, and nothing wider than a phone. */
export async function expectAccessible(page) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    // Only colours differ in the dark.
    const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] });
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual(
      [],
    );
  }
  const size = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await page.setViewportSize(size);
}
