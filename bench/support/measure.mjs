// What the benchmarks share: a scratch home, an MCP session, the clock, memory and the results file.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const EXECUTABLE = fileURLToPath(new URL("../../dist/main.js", import.meta.url));

const LONGEST_CALL_MS = 300_000;
const MEMORY_POLL_MS = 100;
const LOAD_AT_START = loadavg()[0];

export function exitWithUsage(usage) {
  console.error(`Usage: ${usage}`);
  process.exit(2);
}

/** Runs `work` with a folder that is removed afterwards. */
export async function withScratch(work) {
  const dir = mkdtempSync(join(tmpdir(), "wherefore-bench-"));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** An empty home, so that caches start empty, and none of the variables that slow a start or hold a key. */
export function envIn(home) {
  const { PATH, SYSTEMROOT } = process.env;
  return { PATH, ...(SYSTEMROOT && { SYSTEMROOT }), HOME: home, WHEREFORE_CACHE_DIR: join(home, "wherefore") };
}

export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** Runs a program to its end. */
export async function run([command, ...args], { cwd, env, input, okCodes = [0], watchMemory = false }) {
  const start = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: [input ? "pipe" : "ignore", "pipe", "pipe"] });
  child.stdin?.on("error", () => {}).end(input); // a program may end before it has read everything
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  let peakMb;
  const sample = () => (peakMb = Math.max(peakMb ?? 0, peakMbOf(child.pid) ?? 0) || undefined);
  const poll = watchMemory ? setInterval(sample, MEMORY_POLL_MS) : undefined;
  const [code] = await once(child, "close").finally(() => clearInterval(poll));
  if (!okCodes.includes(code)) throw new Error(`${command} exited with ${code}: ${output.stderr.trim().slice(-300)}`);
  return { ms: performance.now() - start, peakMb, text: output.stdout };
}

/** The unit that the targets are stated in. */
export function ripgrepPass(word, options) {
  return run(["rg", "--count", "--fixed-strings", "--", word, "."], { ...options, okCodes: [0, 1] });
}

/** Starts an MCP server, lists its tools and runs `work` with it. */
export async function withServer([command, ...args], { cwd, env }, work) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" });
  const ask = async (request) => {
    const { ms, value } = await timed(() => client.callTool(request, { timeout: LONGEST_CALL_MS }));
    const text = value.content.map((block) => block.text).join("\n");
    if (value.isError) throw new Error(text.slice(0, 300));
    return { ms, text };
  };
  try {
    const { ms: startMs } = await timed(() => client.connect(transport).then(() => client.listTools()));
    return await work({ startMs, ask, pid: transport.pid, peakMb: () => peakMbOf(transport.pid) });
  } finally {
    await client.close();
  }
}

/** The sum of the peak resident sizes of a process and its living descendants. Undefined except on Linux. */
function peakMbOf(pid) {
  try {
    const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + (peakMbOf(child) ?? 0), own);
  } catch {
    return undefined;
  }
}

export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values) {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  return sorted.length > 0 ? (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 : undefined;
}

export function rounded(value) {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value;
}

export function target(measure, value, most) {
  return { measure, value, most, met: value <= most };
}

export function printTable(rows) {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cells = [columns, ...rows.map((row) => columns.map((column) => String(rounded(row[column]) ?? "-")))];
  const widths = columns.map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  for (const row of cells) console.log(row.map((cell, i) => cell.padEnd(widths[i])).join("  "));
  console.log();
}

export function saveResults(name, results) {
  const machine = { cpu: cpus()[0]?.model, cores: availableParallelism(), node: process.version, load: LOAD_AT_START };
  const dir = fileURLToPath(new URL("../results", import.meta.url));
  const json = JSON.stringify({ machine, ...results }, (_key, value) => rounded(value), 2);
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, `${name}.json`), `${json}\n`);
}
