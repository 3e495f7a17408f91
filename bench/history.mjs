// node bench/history.mjs REPO...
// Times the history index beside git on each clone, and writes bench/results/history.json.
import { basename, join, resolve } from "node:path";
import { percentile, withCpu } from "./history/cpu.mjs";
import {
  EXECUTABLE,
  envIn,
  median,
  printTable,
  run,
  saveResults,
  target,
  withScratch,
  withServer,
} from "./speed/measure.mjs";

const QUERIES = 20;
const WARM_UP_QUERIES = 10;
const COLD_ROUNDS = 3;

const dirs = process.argv.slice(2).map((dir) => resolve(dir));
if (dirs.length === 0) {
  console.error("Usage: node bench/history.mjs REPO...");
  process.exit(2);
}
const repositories = {};
for (const dir of dirs) {
  const { times, targets } = (repositories[basename(dir)] = await withScratch((scratch) => measure(dir, scratch)));
  console.log(`${basename(dir)}\n`);
  for (const table of [times, targets]) printTable(table);
}
saveResults("history", { repositories });

async function measure(cwd, scratch) {
  const options = (round) => ({ cwd, env: envIn(join(scratch, String(round))) });
  const command = (...args) => [
    process.execPath,
    EXECUTABLE,
    "--offline",
    "--state-dir",
    join(scratch, "state"),
    ...args,
  ];
  const git = (...args) => withCpu(() => run(["git", "log", ...args], options(0)));
  const { words, names } = await queriesFrom(git);
  const samples = { nameStatus: [], firstAskWhy: [], grep: [], words: [], names: [], index: [] };

  for (let round = 0; round < COLD_ROUNDS; round++) {
    const question = command("why", `why do we ${words[round]}?`);
    samples.nameStatus.push({ ...(await git("--name-status")), text: "" });
    samples.firstAskWhy.push(await withCpu(() => run(question, { ...options(round), watchMemory: true })));
  }
  samples.index.push(await withCpu(() => run(command("index"), { ...options("warm"), watchMemory: true })));
  const serverMb = await withServer(command("mcp"), options("warm"), async ({ ask, peakMb }) => {
    for (let i = 0; i < WARM_UP_QUERIES + QUERIES; i++) {
      for (const [kind, query] of Object.entries({ words: words[i], names: names[i] })) {
        const sample = await withCpu(() => ask({ name: "search_history", arguments: { query } }));
        if (i >= WARM_UP_QUERIES) samples[kind].push(sample);
      }
      if (i >= WARM_UP_QUERIES)
        samples.grep.push(await git("-i", "-F", "--all-match", ...words[i].split(" ").map((word) => `--grep=${word}`)));
    }
    return peakMb();
  });

  const middle = (name, unit) => median(samples[name].map((sample) => sample[unit]));
  const labels = {
    nameStatus: "git log --name-status",
    firstAskWhy: "first ask_why, CLI, empty cache",
    index: "wherefore index, empty cache",
    grep: "git log --grep",
    words: "warm search_history, words",
    names: "warm search_history, a name",
  };
  const times = Object.entries(labels).map(([name, what]) => ({
    what,
    medianMs: middle(name, "ms"),
    p95Ms: percentile(
      samples[name].map(({ ms }) => ms),
      0.95,
    ),
    medianCpuMs: middle(name, "cpuMs"),
    peakMb: name === "words" ? serverMb : middle(name, "peakMb"),
  }));
  const ratio = (ours, floor, most) => ({
    ...target(`${labels[ours]} / ${labels[floor]}`, middle(ours, "ms") / middle(floor, "ms"), most),
    byCpu: middle(ours, "cpuMs") / middle(floor, "cpuMs"),
  });
  const peakMb = Math.max(...times.map((row) => row.peakMb ?? 0));
  return {
    times,
    targets: [
      ratio("words", "grep", 1),
      ratio("names", "grep", 1),
      ratio("firstAskWhy", "nameStatus", 3),
      target("peak MB, with git", peakMb, 1024),
    ],
  };
}

/** Each is asked once: two words of a subject, and an identifier from a recent diff. */
async function queriesFrom(git) {
  const spread = (all) =>
    Array.from(
      { length: WARM_UP_QUERIES + QUERIES },
      (_, i) => all[Math.floor((i * all.length) / (WARM_UP_QUERIES + QUERIES))],
    );
  const subjects = (await git("--no-merges", "--format=%s")).text.toLowerCase().split("\n");
  const pairs = subjects.flatMap((subject) => /\b[a-z]{5,} [a-z]{5,}\b/.exec(subject) ?? []);
  const patches = (await git("--max-count=200", "-p", "-U0", "--format=")).text;
  const names =
    patches.match(/(?<=^[+-]\s*(?:export )?(?:def|function|const|class|fn|func) )[a-z]+[A-Z_]\w{3,}/gm) ?? [];
  return { words: spread([...new Set(pairs)]), names: spread([...new Set(names)]) };
}
