/** The doctor's checks, in order: the later ones use the repository that the git check makes. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { connect } from "../cache/sqlite-driver.js";
import { type Environment, Git } from "../git/run.js";
import { openReceipt } from "../reply/receipts/receipt-reader.js";
import { withTree } from "../syntax/parser.js";
import { RULES } from "../syntax/rules/index.js";
import { loadTokenCounter, TOKENIZERS } from "../text/tokens.js";
import { TOOLS } from "../tools/catalog.js";
import { runTool } from "../tools/run.js";
import { settingsFrom } from "../workspace/settings.js";
import { Workspace } from "../workspace/workspace.js";

export type Diagnosis = { name: string; status: "ok" | "failed" | "set" | "not set"; detail: string; remedy?: string };

type CheckSetup = { dir: string; env: Environment; executable: string };
/** `run` gives what was found, or false. A throw is a failure too. */
type Check = { name: string; remedy: string; run: (setup: CheckSetup) => Promise<string | false> };

const OLDEST = { node: "20.18.1", git: "2.30" };
const REINSTALL = "install Wherefore again; if that does not help, report this output";
const FILE = "retry.js";
const CODE = "export function backoff(attempt) {\n  return Math.random() * 250 * 2 ** attempt;\n}\n";
const MESSAGE = "Add backoff\n\nMake the backoff random so that clients do not all reconnect in the same second.\n";
const ROUND_TRIP_LIMIT_MS = 60_000;

export const CHECKS: readonly Check[] = [
  {
    name: "Node",
    remedy: `install Node ${OLDEST.node} or later`,
    run: async () => ifAtLeast(process.versions.node, OLDEST.node),
  },
  { name: "git", remedy: `install git ${OLDEST.git} or later, and put it on PATH`, run: makeRepository },
  {
    name: "tokenizer",
    remedy: REINSTALL,
    async run() {
      const counters = await Promise.all(TOKENIZERS.map(loadTokenCounter));
      return counters.every((count) => count("hello world") === 2) && TOKENIZERS.join(", ");
    },
  },
  {
    name: "grammars",
    remedy: REINSTALL,
    async run() {
      const grammars = new Set(Object.entries(RULES).map(([language, rules]) => rules.grammar ?? language));
      for (const grammar of grammars) if (!(await withTree(grammar, "x\n", () => true))) return false;
      return `${grammars.size} loaded`;
    },
  },
  {
    name: "SQLite",
    remedy: "use Node 22.16 or later, or install Wherefore again with its optional dependencies",
    async run() {
      const database = connect(":memory:");
      database.exec("CREATE VIRTUAL TABLE words USING fts5(text); INSERT INTO words VALUES ('wherefore')");
      const found = database.all("SELECT 1 FROM words('wherefore')", []).length === 1;
      database.close();
      return found && "with full-text search";
    },
  },
  {
    name: "selection",
    remedy: REINSTALL,
    run: inWorkspace(async (workspace) => {
      const { result } = await runTool(workspace, TOOLS.selectContext, { query: "backoff" });
      return result.spans[0]?.path === FILE && "found the code";
    }),
  },
  {
    name: "receipt",
    remedy: "check that the temporary folder can be written and has room",
    run: inWorkspace(async (workspace) => {
      const { result } = await runTool(workspace, TOOLS.readCode, { files: [FILE] });
      return openReceipt(workspace, result.receipt.id).state === "intact" && "saved and read back";
    }),
  },
  {
    name: "trace",
    remedy: `fix git first if it failed; else ${REINSTALL}`,
    run: inWorkspace(async (workspace) => {
      const { result } = await runTool(workspace, TOOLS.traceLine, { file: FILE, line: 2 });
      return result.status === "recovered" && "quoted the reason";
    }),
  },
  { name: "MCP", remedy: REINSTALL, run: roundTrip },
];

async function makeRepository({ dir, env }: CheckSetup): Promise<string | false> {
  mkdirSync(dir);
  writeFileSync(join(dir, FILE), CODE);
  const git = new Git(dir, env);
  const [version = ""] = /\d+\.\d+(\.\d+)?/.exec(await git.text(["version"])) ?? [];
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  // fast-import needs no identity and signs nothing, whatever the user's config says.
  const history = `commit refs/heads/main\ncommitter Wherefore <> 1700000000 +0000\n${data(MESSAGE)}M 100644 inline ${FILE}\n${data(CODE)}`;
  await git.text(["init", "--quiet", "--template=", "--initial-branch=main"]);
  await git.text(["fast-import", "--quiet"], { input: history });
  await git.text(["read-tree", "main"]);
  return ifAtLeast(version, OLDEST.git);
}

function ifAtLeast(version: string, oldest: string): string | false {
  return version.localeCompare(oldest, "en", { numeric: true }) >= 0 && version;
}

function inWorkspace(work: (workspace: Workspace) => Promise<string | false>): Check["run"] {
  return async ({ dir, env }) => {
    const workspace = new Workspace(dir, settingsFrom({ offline: true }, env));
    return work(workspace).finally(() => workspace.close());
  };
}

/** Starts the server as a host would. Any line on its stdout that is not a protocol message fails the check. */
async function roundTrip({ dir, env, executable }: CheckSetup): Promise<string | false> {
  const args = [executable, "mcp", "--offline", "--workspace", dir];
  const server = spawn(process.execPath, args, {
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: ROUND_TRIP_LIMIT_MS,
  });
  const closed = once(server, "close").catch(() => {});
  server.stdin.on("error", () => {}); // a dead server shows as a missing answer
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const request = async (method: string, params: object) => {
    send({ id: method, method, params });
    return (
      JSON.parse(String((await answers.next()).value)) as {
        result: { tools?: unknown[]; content?: { text: string }[] };
      }
    ).result;
  };
  try {
    await request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "doctor", version: "1" },
    });
    send({ method: "notifications/initialized" });
    const { tools = [] } = await request("tools/list", {});
    const { content = [] } = await request("tools/call", { name: TOOLS.readCode.name, arguments: { files: [FILE] } });
    return Boolean(content[0]?.text.includes("backoff")) && `listed ${tools.length} tools and answered a call`;
  } finally {
    server.stdin.end();
    await closed;
  }
}
