// node bench/history.mjs REPO...
// Times the history index beside git on each clone, and writes bench/results/history.json.
import { basename, join, resolve } from "node:path";
import { percentile, withCpu } from "./support/cpu.mjs";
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

const QUERIES = 20;
const WARM_UP_QUERIES = 10;
const COLD_ROUNDS = 3;
const RANGE_COMMITS = 1000;
const LABELS = {
  nameStatus: "git log --name-status",
  firstAskWhy: "first ask_why, CLI, empty cache",
  index: "wherefore index, empty cache",
  firstRange: "first search of a range, CLI, empty cache",
  grep: "git log --grep",
  pickaxe: "git log -G",
  words: "warm search_history, words",
  names: "warm search_history, a name",
  guesses: "warm search_history, words and terms",
};

const dirs = process.argv.slice(2).map((dir) => resolve(dir));
if (dirs.length === 0) exitWithUsage("node bench/history.mjs REPO...");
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
  const [base] = (await git(`--skip=${RANGE_COMMITS}`, "--max-count=1", "--format=%H")).text.split("\n");
  const range = `${base}..HEAD`;
  const samples = Object.fromEntries(Object.keys(LABELS).map((name) => [name, []]));

  for (let round = 0; round < COLD_ROUNDS; round++) {
    const question = command("why", `why do we ${words[round]}?`);
    samples.nameStatus.push({ ...(await git("--name-status")), text: "" });
    const inRange = command("history", names[round], "--range", range);
    samples.firstRange.push(await withCpu(() => run(inRange, options(`range-${round}`))));
    samples.firstAskWhy.push(await withCpu(() => run(question, { ...options(round), watchMemory: true })));
  }
  samples.pickaxe.push(await git(`-G${names[0]}`, "--format=%H"));
  samples.index.push(await withCpu(() => run(command("index"), { ...options("warm"), watchMemory: true })));
  const serverMb = await withServer(command("mcp"), options("warm"), async ({ ask, peakMb }) => {
    for (let i = 0; i < WARM_UP_QUERIES + QUERIES; i++) {
      const calls = {
        words: { query: words[i], range },
        names: { query: names[i], range },
        guesses: { query: words[i], terms: [names[i], names.at(-1 - i)], range },
      };
      for (const [kind, input] of Object.entries(calls)) {
        const sample = await withCpu(() => ask({ name: "search_history", arguments: input }));
        if (i >= WARM_UP_QUERIES) samples[kind].push(sample);
      }
      if (i >= WARM_UP_QUERIES)
        samples.grep.push(await git("-i", "-F", "--all-match", ...words[i].split(" ").map((word) => `--grep=${word}`)));
    }
    return peakMb();
  });

  const middle = (name, unit) => median(samples[name].map((sample) => sample[unit]));
  const times = Object.entries(LABELS).map(([name, what]) => ({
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
    ...target(`${LABELS[ours]} / ${LABELS[floor]}`, middle(ours, "ms") / middle(floor, "ms"), most),
    byCpu: middle(ours, "cpuMs") / middle(floor, "cpuMs"),
  });
  const peakMb = Math.max(...times.map((row) => row.peakMb ?? 0));
  return {
    times,
    targets: [
      ratio("words", "grep", 1),
      ratio("names", "grep", 1),
      ratio("guesses", "grep", 1),
      ...["words", "names", "guesses"].map((ours) => ratio(ours, "pickaxe", 0.1)),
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
