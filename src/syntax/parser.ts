/** Runs tree-sitter: loads a grammar on first use, bounds the work, and frees the tree. It knows no language's rules. */
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Parser, Tree } from "web-tree-sitter";

/** Work is counted, not timed, so that a file has the same outline on every machine and under any load. */
const STEPS_A_REPORT = 100;
const STEPS_A_CHARACTER = 4;
const READS_A_CHARACTER = 30;
const SMALLEST_ALLOWANCE = 20_000;
const CHUNK_LENGTH = 1024;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** Gives what `read` makes of the text's tree, or undefined if parsing takes far more work than real code does. */
export async function withTree<T>(grammar: string, text: string, read: (tree: Tree) => T): Promise<T | undefined> {
  if (!parsers.has(grammar)) parsers.set(grammar, loadParser(grammar));
  const parser = await parsers.get(grammar);
  const tree = parser && parseWithinBounds(parser, text);
  if (!tree) return undefined;
  try {
    return read(tree);
  } finally {
    tree.delete();
  }
}

function parseWithinBounds(parser: Parser, text: string): Tree | undefined {
  const allowance = text.length + SMALLEST_ALLOWANCE;
  let steps = allowance * STEPS_A_CHARACTER;
  let reads = allowance * READS_A_CHARACTER;
  const isSpent = () => steps < 0 || reads < 0;
  // A scanner that rereads the text again and again takes no steps, so its input is rationed too.
  const input = (offset: number) => {
    reads -= CHUNK_LENGTH;
    return isSpent() ? "" : text.slice(offset, offset + CHUNK_LENGTH);
  };
  const progressCallback = () => {
    steps -= STEPS_A_REPORT;
    return isSpent();
  };
  const tree = parser.parse(input, null, { progressCallback });
  if (tree && !isSpent()) return tree;
  tree?.delete();
  parser.reset();
  return undefined;
}

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const file = createRequire(import.meta.url).resolve(`@cursorless/tree-sitter-wasms/out/tree-sitter-${grammar}.wasm`);
  const [{ Language, Parser }, bytes] = await Promise.all([runtime, readFile(file)]);
  return new Parser().setLanguage(await Language.load(bytes));
}
