import { chromium, type Locator, type Page } from "@playwright/test";
import { findChromium } from "@/e2e/support/browser";

const CLICKS = 9;
/** Long enough for the first poll of the study's sequence to have moved anything that it moves. */
const SETTLE_MS = 1000;
const GIVE_UP_MS = 20_000;

export interface BrowserFigures {
  /** JavaScript of the first load as it crossed the wire, in units of 1,000 bytes. */
  jsKb: number;
  gridInHtml: boolean;
  layoutShift: number;
  /** The most frames that a selection took to show. 1 is the next frame. */
  selectionFrames: number;
  /** The median time from a click to the frame that holds its answers. */
  answersMs: number;
}

function scriptBytes(page: Page): Promise<number> {
  return page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter((entry) => entry instanceof PerformanceResourceTiming)
      .filter((entry) => new URL(entry.name).pathname.endsWith(".js"))
      .reduce((sum, entry) => sum + entry.encodedBodySize, 0),
  );
}

function layoutShiftOf(page: Page): Promise<number> {
  return page.evaluate(() => {
    const observer = new PerformanceObserver(() => undefined);
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().reduce((sum, entry) => sum + Number(Reflect.get(entry, "value")), 0);
  });
}

/** Clicks with the real mouse and times in the page, so that the driver's round trips are not counted. */
async function timeClick(cell: Locator): Promise<{ frames: number; ms: number }> {
  await cell.hover();
  const watch = await cell.evaluateHandle((element, giveUpMs) => {
    const earlier = document.querySelector('section[aria-label="Cell"]');
    const clicked = new Promise<Event>((resolve) => addEventListener("click", resolve, { capture: true, once: true }));
    const timing = clicked.then(async ({ timeStamp }) => {
      let frames = 0;
      for (let frame = 1; performance.now() - timeStamp < giveUpMs; frame++) {
        await new Promise(requestAnimationFrame);
        if (frames === 0 && element.getAttribute("aria-selected") === "true") frames = frame;
        const panel = document.querySelector('section[aria-label="Cell"]');
        if (frames > 0 && panel !== earlier && panel?.querySelector('li a[href*="/trials/"]'))
          return { frames, ms: performance.now() - timeStamp };
      }
      throw new Error("The cell's answers did not appear.");
    });
    return { timing };
  }, GIVE_UP_MS);
  await cell.click();
  return watch.evaluate(({ timing }) => timing);
}

/** Loads a study's heatmap with an empty cache, then clicks cells spread over it, each for the first time. */
export async function browserBench(url: string, studySlug: string): Promise<BrowserFigures> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    // The page first polls once it is hydrated.
    const [response] = await Promise.all([
      page.goto(new URL(`/s/${studySlug}`, url).href),
      page.waitForResponse(/\/sequence$/),
    ]);
    if (!response?.ok()) throw new Error(`The heatmap of "${studySlug}" did not load.`);
    const gridInHtml = /<td[^>]* role="gridcell"/.test(await response.text());
    await page.waitForTimeout(SETTLE_MS);
    const jsKb = (await scriptBytes(page)) / 1000;
    const layoutShift = await layoutShiftOf(page);

    const cells = page.locator(".heatmap td.painted");
    const count = await cells.count();
    if (count === 0) throw new Error(`The heatmap of "${studySlug}" draws no cell to click.`);
    const clicks = Math.min(CLICKS, count);
    const timings = [];
    for (let click = 0; click < clicks; click++)
      timings.push(await timeClick(cells.nth(Math.floor((click * count) / clicks))));
    const answersMs = timings.map(({ ms }) => ms).toSorted((a, b) => a - b)[Math.floor(clicks / 2)] ?? Number.NaN;
    const selectionFrames = Math.max(...timings.map(({ frames }) => frames));
    return { jsKb, gridInHtml, layoutShift, selectionFrames, answersMs };
  } finally {
    await browser.close();
  }
}
