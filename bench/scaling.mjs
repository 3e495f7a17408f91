// node bench/scaling.mjs LINUX_TREE
// Compares a hundredth of the tree's files, a tenth, and all of them, and writes bench/results/scaling.json.
import { cpSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { askServer, kernelTree } from "./speed/kernel.mjs";
import { median, printTable, saveResults, target, withScratch } from "./support/measure.mjs";

const ROUNDS = 3;
const MEASURES = ["completeMs", "searchMs", "selectMs", "peakMb"];

const tree = kernelTree("scaling.mjs");
const paths = readdirSync(tree, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => relative(tree, join(entry.parentPath ?? entry.path, entry.name)))
  .filter((path) => !/^\.git[\\/]/.test(path))
  .sort();

const sizes = await withScratch(async (scratch) => {
  const samples = [100, 10].map((step) => {
    const chosen = paths.filter((_, i) => i % step === step - 1);
    const dir = join(scratch, String(step));
    for (const path of chosen) cpSync(join(tree, path), join(dir, path));
    return { files: chosen.length, dir, rounds: [] };
  });
  samples.push({ files: paths.length, dir: tree, rounds: [] });
  for (let round = 0; round < ROUNDS; round++) {
    console.error(`round ${round + 1}`);
    for (const { dir, rounds } of samples) rounds.push(await withScratch((home) => askServer(dir, home)));
  }
  return samples.map(({ files, rounds }) => ({
    files,
    ...Object.fromEntries(MEASURES.map((measure) => [measure, median(rounds.map((round) => round[measure]))])),
  }));
});

const targets = sizes
  .slice(1)
  .flatMap((large, i) =>
    MEASURES.map((measure) =>
      target(`${measure}: ${large.files} files / ${sizes[i].files}`, large[measure] / sizes[i][measure], 12),
    ),
  );
printTable(sizes);
printTable(targets);
saveResults("scaling", { sizes, targets });
