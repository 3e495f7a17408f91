// node bench/trace.mjs REPO...
// Times trace_line against `git log -L` on the same lines, with no commit-graph, and writes bench/results/trace.json.
import { rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { sharedClone } from "./support/git.mjs";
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
  withServer,
} from "./support/measure.mjs";
import { sampleLines } from "./speed/sample-lines.mjs";

const WARM_UP_LINES = 3;
const LINES = 20;
const COLD_LINES = 9;

const dirs = process.argv.slice(2);
if (dirs.length === 0) exitWithUsage("node bench/trace.mjs REPO...");
const repos = [];
for (const dir of dirs) {
  const measured = await withScratch((scratch) => measure(resolve(dir), scratch));
  repos.push({ repo: basename(resolve(dir)), ...measured });
  console.log(repos.at(-1).repo);
  printTable([measured.medians]);
  printTable(measured.targets);
}
saveResults("trace", { repos });

async function measure(source, scratch) {
  // Objects are borrowed, so the source's commit-graph is switched off for both sides.
  const cwd = sharedClone(source, join(scratch, "repo"), "--config", "core.commitGraph=false");
  const options = { cwd, env: envIn(scratch) };
  const sample = sampleLines(cwd, "speed", WARM_UP_LINES + LINES);
  const lines = sample.slice(WARM_UP_LINES);
  const times = { gitLog: [], cold: [], warm: [], again: [], select: [], selectWhy: [] };
  const peaks = [];

  for (const [at, { file, line }] of lines.entries()) {
    times.gitLog.push((await run(["git", "log", "-s", `-L${line},${line}:${file}`], options)).ms);
    if (at >= COLD_LINES) continue;
    rmSync(options.env.WHEREFORE_CACHE_DIR, { recursive: true, force: true });
    const cold = await run([process.execPath, EXECUTABLE, "--offline", "why", `${file}:${line}`], {
      ...options,
      watchMemory: true,
    });
    times.cold.push(cold.ms);
    peaks.push(cold.peakMb ?? 0);
  }
  await withServer([process.execPath, EXECUTABLE, "mcp", "--offline"], options, async ({ ask, peakMb }) => {
    const trace = async ({ file, line }) => (await ask({ name: "trace_line", arguments: { file, line } })).ms;
    const select = async ({ code }, why) => (await ask({ name: "select_context", arguments: { query: code, why } })).ms;
    for (const each of sample.slice(0, WARM_UP_LINES)) await trace(each);
    for (const each of lines) times.warm.push(await trace(each));
    for (const each of lines) times.again.push(await trace(each));
    await select(sample[0], true);
    // Other lines' code as queries, so that their spans have not been traced yet.
    for (const each of sampleLines(cwd, "queries", LINES)) {
      times.selectWhy.push(await select(each, true));
      times.select.push(await select(each, false));
    }
    peaks.push(peakMb() ?? 0);
  });

  const medians = Object.fromEntries(Object.entries(times).map(([name, list]) => [`${name}Ms`, median(list)]));
  const targets = [
    target("warm trace_line of a new line / git log -L", medians.warmMs / medians.gitLogMs, 1),
    target("CLI on an empty cache / git log -L", medians.coldMs / median(times.gitLog.slice(0, COLD_LINES)), 5),
    target("select_context with why / warm trace_line", medians.selectWhyMs / medians.warmMs, 3),
    target("peak MB", Math.max(...peaks), 1024),
  ];
  return { medians, targets };
}
