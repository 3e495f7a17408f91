// node bench/gutter.mjs REPO FILE...
// Times the web page's gutter in Chromium against `git blame` of the whole file, and writes bench/results/gutter.json.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, resolve } from "node:path";
import { launchBrowser } from "../test/support/web.js";
import {
  EXECUTABLE,
  envIn,
  exitWithUsage,
  median,
  printTable,
  run,
  saveResults,
  target,
  withScratch,
} from "./support/measure.mjs";

/** The file is opened at its top, and then scrolled to this many other places. */
const OTHER_PLACES = 8;

const [dir, ...files] = process.argv.slice(2);
if (files.length === 0) exitWithUsage("node bench/gutter.mjs REPO FILE...");
const browser = await launchBrowser();
const rows = [];
try {
  for (const file of files) rows.push(await withScratch((home) => measure(file, { cwd: dir, env: envIn(home) })));
} finally {
  await browser.close();
}
const targets = rows.map(({ file, opening }) => target(`${file}: filled on opening / git blame`, opening, 2));
printTable(rows);
saveResults("gutter", { repo: basename(resolve(dir)), files: rows, targets });

/** On a server that has just started. */
async function measure(file, options) {
  const args = [EXECUTABLE, "web", "--json", "--port", "0", "--offline"];
  const server = spawn(process.execPath, args, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(JSON.parse((await once(server.stdout, "data"))[0]).url);
    await page.getByLabel("Find a file").fill(file);
    await page.getByRole("option").first().waitFor();
    const blames = [];
    const blame = async () => blames.push((await run(["git", "blame", "--", file], options)).ms);
    const fills = [];
    for (let place = 0; place <= OTHER_PLACES; place++) {
      await blame();
      const filling = page.evaluate(timeToFill, place / OTHER_PLACES);
      if (place === 0) await page.keyboard.press("Enter");
      fills.push(await filling);
    }
    const lines = await page.locator(".line").count();
    await page.close();
    const blameMs = median(blames);
    const [opening, ...scrolling] = fills.map(({ filled }) => filled / blameMs);
    const [openingFinal, ...final] = fills.map(({ settled }) => settled / blameMs);
    return { file, lines, blameMs, opening, openingFinal, scrolling: median(scrolling), scrollingFinal: median(final) };
  } finally {
    server.kill();
  }
}

/** Runs in the page: from the first frame that shows the code there, until all in view has runs, and final ones. */
async function timeToFill(share) {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(".choosable")) await frame();
  const code = document.querySelector(".choosable");
  code.scrollTop = share * code.scrollHeight;
  await frame();
  const start = performance.now();
  const timeUntilAllHave = async (runs) => {
    const isWaiting = (block) => {
      const [own, pane] = [block, code].map((each) => each.getBoundingClientRect());
      return own.bottom > pane.top && own.top < pane.bottom && !block.querySelector(runs);
    };
    while ([...code.querySelectorAll(".block")].some(isWaiting)) await frame();
    return performance.now() - start;
  };
  return { filled: await timeUntilAllHave(".run"), settled: await timeUntilAllHave(".run:not(.draft)") };
}
