// node bench/linux.mjs LINUX_TREE
// Times the index and the answers on the Linux tree, in ripgrep passes, and writes bench/results/linux.json.
import { askServer, kernelTree } from "./speed/kernel.mjs";
import { envIn, median, printTable, ripgrepPass, saveResults, target, withScratch } from "./support/measure.mjs";

const ROUNDS = 3;
const CALL_LIMIT_MS = 45_000;
/** Short enough that the index cannot be finished, to show what a slower machine would get. */
const SHORT_LIMIT_SECONDS = 5;

const dir = kernelTree("linux.mjs");
const passes = [];
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  console.error(`round ${round + 1}`);
  await withScratch(async (home) => {
    const pass = () => ripgrepPass("schedule", { cwd: dir, env: envIn(home) });
    await pass(); // brings the tree into the page cache
    rounds.push(await askServer(dir, home, { between: async () => void passes.push((await pass()).ms) }));
  });
}
const flags = ["--timeout", String(SHORT_LIMIT_SECONDS)];
const { first: hurried } = await withScratch((home) => askServer(dir, home, { flags }));

const of = (measure) => median(rounds.map(measure));
const figures = {
  ripgrepPassMs: median(passes),
  firstAnswerMs: of(({ first }) => first.ms),
  firstIsPartial: rounds.some(({ first }) => first.isPartial),
  warmSearchMs: of(({ searchMs }) => searchMs),
  warmSelectMs: of(({ selectMs }) => selectMs),
  peakMb: of(({ peakMb }) => peakMb),
  hurriedAnswerMs: hurried.ms,
  hurriedIsPartial: hurried.isPartial,
};
const inPasses = (ms) => ms / figures.ripgrepPassMs;
const targets = [
  target("full index and first answer / ripgrep pass", inPasses(of(({ completeMs }) => completeMs)), 25),
  target("peak memory, MB", figures.peakMb, 700),
  target("warm search_code / ripgrep pass", inPasses(figures.warmSearchMs), 1),
  target("warm select_context / ripgrep pass", inPasses(figures.warmSelectMs), 1),
  target("first call / call limit", figures.firstAnswerMs / CALL_LIMIT_MS, 1),
  target(`first call / a limit of ${SHORT_LIMIT_SECONDS} s`, hurried.ms / SHORT_LIMIT_SECONDS / 1000, 1),
];
printTable([figures]);
printTable(targets);
saveResults("linux", { figures, targets });
