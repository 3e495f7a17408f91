// node bench/check-speed.mjs [--commit REPO:COMMIT] REPO...
// Times the hook on each REPO, one large commit against `git blame`, and the growth with the size of a change. No
// commit-graph is used. Each ratio is by the clock and by processor time. Writes bench/results/check-speed.json.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { reversedFixes, gitIn } from "./check/samples.mjs";
import { withCpu } from "./support/cpu.mjs";
import { git, sharedClone } from "./support/git.mjs";
import { EXECUTABLE, envIn, median, printTable, run, saveResults, withScratch } from "./support/measure.mjs";

const FIXES = 7;
const SIZES = { lines: 1000, files: 400 };

const { values, positionals } = parseArgs({ options: { commit: { type: "string" } }, allowPositionals: true });
const rows = [];
for (const dir of positionals) await withScratch((scratch) => measureHook(resolve(dir), scratch));
if (values.commit)
  await withScratch((scratch) => measureCommit(.../^(.*):(\w+)$/.exec(values.commit).slice(1), scratch));
await withScratch(measureGrowth);
printTable(rows);
saveResults("check-speed", { rows });

function addRow(measure, most, ratioBy) {
  rows.push({ measure, byClock: ratioBy("ms"), byCpu: ratioBy("cpuMs"), most });
  console.error(JSON.stringify(rows.at(-1)));
}

function cloneInto(scratch, source, ...flags) {
  const cwd = sharedClone(source, join(scratch, "repo"), "--config", "core.commitGraph=false", ...flags);
  return toolsIn(cwd, scratch);
}

function toolsIn(cwd, scratch) {
  const time = (words, input) => withCpu(() => run(words, { cwd, env: envIn(scratch), input }));
  return {
    cwd,
    git: (...args) => git(cwd, args),
    time,
    wherefore: (args, input) => time([process.execPath, EXECUTABLE, "--offline", ...args], input),
  };
}

async function measureHook(source, scratch) {
  const { cwd, git, time, wherefore } = cloneInto(scratch, source);
  // With time to spare, so that a slow run is measured and not cut short.
  const hook = (file_path) =>
    wherefore(["hook", "claude", "--timeout", "60"], JSON.stringify({ cwd, tool_input: { file_path } }));
  const samples = [];
  for (const { reversal, paths } of reversedFixes(gitIn(cwd), 3 * FIXES)) {
    const [path] = paths;
    const hunks = git("diff", "-U0", "HEAD", reversal, "--", path).matchAll(/^@@ -([1-9]\d*)(?:,(\d+))?/gm);
    const ranges = [...hunks].map(([, line, count = 1]) => `-L${line},+${Math.max(1, count)}:${path}`);
    if (paths.length > 1 || ranges.length === 0 || samples.length === FIXES) continue;
    const node = await time([process.execPath, "--eval", ""]);
    const startUp = await wherefore(["--version"]);
    const log = await time(["git", "log", "-s", ...ranges]);
    appendFileSync(join(cwd, path), "report(newlyAdded, 12);\n");
    const added = await hook(path);
    git("restore", "--source", reversal, path);
    const undone = await hook(path);
    git("restore", path);
    if (undone.text) samples.push({ node, startUp, log, added, undone });
  }
  const typical = (name, unit) => median(samples.map((sample) => sample[name][unit]));
  const name = basename(source);
  addRow(`${name}: hook on added code / bare Node`, 5, (unit) => typical("added", unit) / typical("node", unit));
  addRow(
    `${name}: hook on an undone fix, less start-up / git log -L`,
    3,
    (unit) => (typical("undone", unit) - typical("startUp", unit)) / typical("log", unit),
  );
}

async function measureCommit(source, commit, scratch) {
  const { git, time, wherefore } = cloneInto(scratch, resolve(source), "--no-checkout");
  const check = await wherefore(["check", `${commit}^!`]);
  const blames = [];
  for (const path of git("diff", "--name-only", "--diff-filter=M", `${commit}^!`).trim().split("\n"))
    blames.push(await time(["git", "blame", `${commit}^`, "--", path]));
  addRow(
    `${commit}: check / git blame of its files`,
    0.5,
    (unit) => check[unit] / blames.reduce((sum, each) => sum + each[unit], 0),
  );
}

async function measureGrowth(scratch) {
  const checkOf = async (name, files, change) => {
    const cwd = join(scratch, name);
    const { git, wherefore } = toolsIn(cwd, scratch);
    const write = (entries) => {
      for (const [path, text] of entries) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), text);
      }
    };
    write(files);
    git("init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--message", "Start");
    change({ git, write });
    return wherefore(["check"]);
  };
  const list = (length, make) => Array.from({ length }, (_, i) => make(i));
  const strings = (count, words) => [
    ["text.json", list(count, (i) => `"screen.${i}": "${words} number ${i}",\n`).join("")],
  ];
  const changes = {
    lines: (count) =>
      checkOf(`lines${count}`, strings(count, "Some words"), ({ write }) => write(strings(count, "Other text"))),
    files: (count) =>
      checkOf(
        `files${count}`,
        list(count, (i) => [`src/d${i >> 6}/f${i}.js`, `export const value${i} = load(${i});\n`]),
        ({ git }) => git("mv", "src", "lib"),
      ),
  };
  for (const [kind, label] of [
    ["lines", "edited lines"],
    ["files", "moved files"],
  ]) {
    const [small, large] = [await changes[kind](SIZES[kind]), await changes[kind](10 * SIZES[kind])];
    addRow(`ten times ${SIZES[kind]} ${label}`, 12, (unit) => large[unit] / small[unit]);
  }
}
