// Masking, both ways: npx tsx bench/masking.mjs [CLONE...]. Counts the made-up secrets that stay in clear, and lists
// every masked line of the clones, to be read.
import { basename } from "node:path";
import { maskSecrets } from "../src/text/redact.js";
import { readDiskText } from "../src/workspace/disk.js";
import { madeUpSecrets } from "../test/text/made-up-secrets.js";
import { trackedFiles } from "./support/git.mjs";
import { printTable, saveResults } from "./support/measure.mjs";

const secrets = madeUpSecrets(25);
const missed = secrets.filter(({ text, value }) => maskSecrets(text).includes(value.slice(-6)));
for (const { text } of missed) console.log(`in clear: ${text}`);

const clones = process.argv.slice(2).map((dir) => {
  const counts = { name: basename(dir), lines: 0, masked: 0, inPrivateKeys: 0 };
  for (const path of trackedFiles(dir)) {
    const { text } = readDiskText(dir, path);
    if (text === undefined) continue;
    const masked = maskSecrets(text).split("\n");
    counts.lines += masked.length - 1;
    text.split("\n").forEach((line, i) => {
      if (line === masked[i]) return;
      const isInKey = masked[i].includes("[REDACTED:private-key]");
      counts[isInKey ? "inPrivateKeys" : "masked"]++;
      if (isInKey) return;
      const at = masked[i].indexOf("[REDACTED:");
      console.log(
        `${counts.name} ${path}:${i + 1}: ${line.slice(Math.max(0, at - 40), at).trimStart()}»${line.slice(at, at + 40)}`,
      );
    });
  }
  return counts;
});
printTable(clones);
console.log(`${missed.length} of ${secrets.length} made-up secrets stay in clear`);
if (clones.length > 0) saveResults("masking", { madeUp: secrets.length, inClear: missed.length, clones });
