/** Runs tree-sitter: loads a grammar on first use, bounds the work, and frees the tree. It knows no language's rules. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { createContext, Script } from "node:vm";
import type * as TreeSitter from "web-tree-sitter";

/** Node's types leave WebAssembly out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number }) => object;
  RuntimeError: new () => Error;
};

/** Work is counted, not timed, so that a file has the same outline on every machine and under any load. */
const STEPS_A_REPORT = 100;
const STEPS_A_CHARACTER = 4;
const READS_A_CHARACTER = 200;
const SMALLEST_ALLOWANCE = 20_000;
const CHUNK_LENGTH = 256;
/** In pages of 64 KiB: 32 to 512 MiB. Thousands of unclosed `<` would take all that there is. */
const MEMORY = { initial: 512, maximum: 8192 };
/** The last resort, for a grammar's scanner that loops without reading or stepping. No real file comes near it. */
const STUCK_AFTER_MS = 20_000;

type ParserRuntime = { module: typeof TreeSitter; parsers: Map<string, TreeSitter.Parser> };

const load = createRequire(import.meta.url);
let current: Promise<ParserRuntime> | undefined;

/** Gives what `read` makes of the text's tree, or undefined if parsing takes far more work than real code does. */
export async function withTree<T>(
  grammar: string,
  text: string,
  read: (tree: TreeSitter.Tree) => T,
): Promise<T | undefined> {
  const started = (current ??= startRuntime());
  const runtime = await started;
  if (started !== current) return withTree(grammar, text, read);
  const parser = parserFor(grammar, runtime);
  let tree: TreeSitter.Tree | undefined;
  try {
    tree = unlessStuck(() => parseWithinBounds(parser, text));
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError || isTimeout(error))) throw error;
    // A runtime that was stopped midway is unusable, so the next file gets a new one.
    current = undefined;
  }
  try {
    return tree && read(tree);
  } finally {
    tree?.delete();
  }
}

function parseWithinBounds(parser: TreeSitter.Parser, text: string): TreeSitter.Tree | undefined {
  const allowance = text.length + SMALLEST_ALLOWANCE;
  let steps = allowance * STEPS_A_CHARACTER;
  let reads = allowance * READS_A_CHARACTER;
  const isSpent = () => steps < 0 || reads < 0;
  // A scanner that rereads the text again and again takes no steps, so its input is rationed too.
  const input = (offset: number) => {
    reads -= CHUNK_LENGTH;
    const end = offset + CHUNK_LENGTH;
    // The lexer does not join a surrogate pair across two chunks.
    return isSpent() ? "" : text.slice(offset, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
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

let watched: { script: Script; context: { work?: () => unknown } } | undefined;

/** A script's timeout is the only way to interrupt a synchronous call. */
function unlessStuck<T>(work: () => T): T {
  watched ??= { script: new Script("work()"), context: createContext({}) };
  watched.context.work = work;
  return watched.script.runInContext(watched.context, { timeout: STUCK_AFTER_MS }) as T;
}

function isTimeout(error: unknown): boolean {
  return (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
}

async function startRuntime(): Promise<ParserRuntime> {
  // The package keeps one instance for each time that it is loaded.
  const file = load.resolve("web-tree-sitter");
  const module = createRequire(file)(file) as typeof TreeSitter;
  delete load.cache[file];
  await module.Parser.init({ wasmMemory: new WebAssembly.Memory(MEMORY), printErr: () => {} });
  return { module, parsers: new Map() };
}

function parserFor(grammar: string, { module, parsers }: ParserRuntime): TreeSitter.Parser {
  let parser = parsers.get(grammar);
  if (!parser) {
    const bytes = readFileSync(load.resolve(`@cursorless/tree-sitter-wasms/out/tree-sitter-${grammar}.wasm`));
    parser = new module.Parser().setLanguage(
      module.Language.loadSync(unoptimised(() => new WebAssembly.Module(bytes))),
    );
    parsers.set(grammar, parser);
  }
  return parser;
}

/**
 * A grammar's lexer is one huge function, and optimising it costs seconds and, for Swift on Node 24, gigabytes. So a grammar
 * is compiled whole, once and plainly. The flags are put back: the runtime is worth optimising, and the process may be
 * someone else's.
 */
function unoptimised<T>(work: () => T): T {
  setFlagsFromString("--no-wasm-lazy-compilation --no-wasm-dynamic-tiering --no-wasm-tier-up");
  try {
    return work();
  } finally {
    setFlagsFromString("--wasm-lazy-compilation --wasm-dynamic-tiering --wasm-tier-up");
  }
}
