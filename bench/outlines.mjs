// Outlines on real code: npx tsx bench/outlines.mjs CLONE... Exits 1 if an outline breaks the rules of its type.
// A line that a keyword marks as a definition should be in some definition's signature. That is a check by a cruder,
// independent rule, not a labelled set: both sides can be wrong. `--misses` prints the first miss of each file.
import { join } from "node:path";
import { commentsOf } from "../src/syntax/comments.js";
import { languageOf } from "../src/syntax/languages.js";
import { outlineOf } from "../src/syntax/outline.js";
import { readDiskText } from "../src/workspace/disk.js";
import { trackedFiles } from "./support/git.mjs";
import { exitWithUsage, printTable, saveResults } from "./support/measure.mjs";

const FILES_A_LANGUAGE = 80;
const SCRIPT = /^\s*(export )?(default )?(async )?(function|class|interface) \w+ *[(<{e]/;
const DEFINES = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: /^(async )?(function|class) \w|^[\w.]+ = function/,
  python: /^\s*(async )?(def|class) \w+[(:]/,
  go: /^(func|type) [\w(].*\w/,
  rust: /^\s*(pub(\(\w+\))? )?(async )?(fn|struct|enum|trait) \w/,
  java: /^\s*(public|private|protected) /,
  kotlin: /^\s*(\w+ )*(fun|class|interface) /,
  scala: /^\s*(\w+ )*(def|class|trait|object) /,
  c: /^(static )?\w+\*? \w+\(.*[^\\]$/,
  cpp: /^(class|struct) \w.*\{$|^\w[\w:]* [\w:]+\(.*\{$/,
  csharp: /^\s*(public|private|protected) (?!(internal )?[gs]et)/,
  ruby: /^\s*(def|class|module) \w/,
  php: /^\s*(?!use )(\w+ )*(function|class|interface) \w/,
  swift: /^\s*(\w+ )*(func|class|struct|enum|extension) \w/,
  elixir: /^\s*def(module|macro|p|) \w/,
  haskell: /^(\w+ ::|data |instance |newtype )/,
  lua: /^\s*(local )?function \w/,
  zig: /^\s*(pub )?fn \w/,
  bash: /^\s*\w+\(\) \{|^@test /,
  dart: /^(abstract |final )?class |^ {2}(void|Future<\w+>) \w+\(/,
};

const clones = process.argv.slice(2).filter((arg) => arg !== "--misses");
if (clones.length === 0) exitWithUsage("npx tsx bench/outlines.mjs [--misses] CLONE...");
const files = clones.flatMap((root) => trackedFiles(root).map((path) => ({ root, path, language: languageOf(path) })));
const rows = [];
for (const language of Object.keys(DEFINES)) {
  const all = files.filter((file) => file.language === language);
  const sample = all.filter((_, i) => i % Math.ceil(all.length / FILES_A_LANGUAGE) === 0);
  if (sample.length > 0) rows.push(await measure(language, sample));
}
printTable(rows);
saveResults("outlines", { languages: rows });

async function measure(language, sample) {
  const sum = { files: 0, characters: 0, cpuMicroseconds: 0, marked: 0, found: 0, comments: 0, lexed: 0 };
  for (const { root, path } of sample) {
    const { text } = readDiskText(root, path);
    if (!text) continue;
    const before = process.cpuUsage();
    const outline = await outlineOf(path, text);
    sum.cpuMicroseconds += process.cpuUsage(before).user;
    const lines = text.split("\n");
    if (!isWellFormed(outline, lines.length)) {
      console.error(`Malformed outline: ${join(root, path)}`);
      process.exitCode = 1;
    }
    const isIn = (line) => (range) => range.startLine <= line && line <= range.endLine;
    // Later clauses of a function are in its body.
    const heads = outline.definitions.map((each) =>
      /elixir|haskell/.test(language) && each.kind !== "module" ? each : each.signature,
    );
    const marked = lines.flatMap((each, i) => (DEFINES[language].test(each) ? [i + 1] : []));
    const inCode = marked.filter((line) => heads.some(isIn(line)) || !outline.comments.some(isIn(line)));
    const missed = inCode.filter((line) => !heads.some(isIn(line)));
    if (missed.length > 0 && process.argv.includes("--misses"))
      console.error(`${missed.length} ${join(root, path)}:${missed[0]} ${lines[missed[0] - 1].trim().slice(0, 60)}`);
    const lexed = new Set(commentsOf(path, text).map(({ start, end }) => `${start}-${end}`));
    sum.files++;
    sum.characters += text.length;
    sum.marked += inCode.length;
    sum.found += inCode.length - missed.length;
    sum.comments += outline.comments.length;
    sum.lexed += outline.comments.filter(({ start, end }) => lexed.has(`${start}-${end}`)).length;
  }
  const ratio = (part, whole) => Number((part / whole).toFixed(3));
  return {
    language,
    files: sum.files,
    markedLines: sum.marked,
    found: ratio(sum.found, sum.marked),
    comments: sum.comments,
    sameByLexer: ratio(sum.lexed, sum.comments),
    mbPerCpuSecond: Number((sum.characters / sum.cpuMicroseconds).toFixed(1)),
  };
}

function isWellFormed({ definitions, comments, breaks }, lineCount) {
  const ascends = (...numbers) => numbers.every((number, i) => i === 0 || numbers[i - 1] <= number);
  const isPlaced = ({ startLine, signature, nameLine, endLine, parent }) => {
    const outer = definitions[parent] ?? { startLine: 1, endLine: lineCount };
    return ascends(
      outer.startLine,
      startLine,
      signature.startLine,
      nameLine,
      signature.endLine,
      endLine,
      outer.endLine,
    );
  };
  return (
    definitions.every(isPlaced) &&
    ascends(...definitions.map(({ startLine }) => startLine)) &&
    ascends(...comments.flatMap(({ start, end }) => [start, end])) &&
    ascends(...breaks.map(({ line }) => line), lineCount)
  );
}
