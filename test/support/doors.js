// The three doors, onto a folder from repo.js. Each uses the built package, with --offline unless told otherwise.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { openWorkspace } from "../../dist/index.js";

export const EXECUTABLE = fileURLToPath(new URL("../../dist/main.js", import.meta.url));

export function library({ dir, env }, options = {}) {
  const workspace = openWorkspace(dir, { offline: true, env, ...options });
  onTestFinished(() => workspace.close());
  return workspace;
}

/** Resolves to `{ code, stdout, stderr }`. */
export function cli({ dir, env }, args, { cwd = dir, offline = true } = {}) {
  const words = [EXECUTABLE, ...(offline ? ["--offline"] : []), ...args];
  return new Promise((resolve) => {
    execFile(process.execPath, words, { cwd, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The official client, connected. `era` is `legacy` or `modern`. */
export async function mcpClient({ dir, env }, { flags = ["--offline"], era = "legacy", cwd = dir } = {}) {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const versionNegotiation = { mode: era === "modern" ? { pin: "2026-07-28" } : "legacy" };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [EXECUTABLE, "mcp", ...flags], cwd, env }),
  );
  onTestFinished(() => client.close());
  return client;
}

export function storedReceipt({ dir }, result) {
  return JSON.parse(readFileSync(join(dir, ".wherefore", "receipts", `${result.receipt.id}.json`), "utf8"));
}
