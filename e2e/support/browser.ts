import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { chromium } from "@playwright/test";

/** The headless shell needs about half the CPU time of a whole browser. */
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome.exe",
];
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

function onPath(): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => existsSync(file));
}

function playwrightsOwn(): string {
  const browser = chromium.executablePath();
  if (existsSync(browser)) return browser;
  console.error("No Chromium found. Asking Playwright to download one…");
  const playwright = createRequire(import.meta.url).resolve("@playwright/test/cli");
  spawnSync(process.execPath, [playwright, "install", "--no-shell", "chromium"], {
    stdio: ["ignore", 2, 2],
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (existsSync(browser)) return browser;
  throw new Error(
    "The browser tests need Chromium or Chrome. Install one (on Debian: apt-get install chromium), " +
      "and if it is not on PATH, set ROTMAP_CHROMIUM to its executable.",
  );
}

export function findChromium(): string {
  const chosen = process.env.ROTMAP_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`ROTMAP_CHROMIUM names ${chosen}, which does not exist.`);
  return chosen || (onPath() ?? playwrightsOwn());
}
