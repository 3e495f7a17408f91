/** The MCP server, on stdio, for old and new versions of the protocol. It knows the protocol and nothing of ranking or tracing. */
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Progress } from "../evidence/call.js";
import { VERSION } from "../evidence/version.js";
import { inline, shown } from "../text/display.js";
import { describeFailure } from "../tools/failure.js";
import { runTool } from "../tools/run.js";
import type { AnyTool } from "../tools/tool.js";
import type { Workspace } from "../workspace/workspace.js";
import { instructionsFor, listedTool } from "./listing.js";
import { boundedLines, TOO_LARGE } from "./oversized.js";

type ServeOptions = {
  tools: readonly AnyTool[];
  format: "text" | "json";
  /** Called at the first tool call, so that a bad workspace is an answer that the agent can read, not a dead server. */
  openWorkspace: () => Workspace;
  stdout: NodeJS.WritableStream;
};

/** Under the shortest limit that a host is known to have. */
const CALL_TIMEOUT_SECONDS = 45;
const PROGRESS_INTERVAL_MS = 250;

/** Resolves once the host has closed stdin and all work has stopped. */
export async function serve({ tools, format, openWorkspace, stdout }: ServeOptions): Promise<void> {
  const refuse = (id: string | number | undefined) =>
    void transport
      .send({ jsonrpc: "2.0", id, error: { code: ProtocolErrorCode.InvalidRequest, message: TOO_LARGE } })
      .catch(() => {});
  const requests = Readable.from(boundedLines(process.stdin, refuse));
  const transport: StdioServerTransport = new StdioServerTransport(requests, reserveStdout(stdout));
  let workspace: Workspace | undefined;

  async function callTool(name: string, input: unknown, context: ServerContext): Promise<CallToolResult> {
    const tool = tools.find((each) => each.name === name);
    if (!tool) {
      const known = tools.map((each) => each.name).join(", ");
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${shown(name)}; use ${known}.`);
    }
    const progress = progressSender(context);
    try {
      workspace ??= openWorkspace();
      const options = {
        signal: context.mcpReq.signal,
        onProgress: progress.send,
        defaultTimeoutSeconds: CALL_TIMEOUT_SECONDS,
      };
      const { result } = await runTool(workspace, tool, input, options);
      return { content: [{ type: "text", text: format === "json" ? JSON.stringify(result) : result.text }] };
    } catch (error) {
      return { content: [{ type: "text", text: describeFailure(error).sentence }], isError: true };
    } finally {
      progress.stop();
    }
  }

  function createServer(): Server {
    // The low-level server, because the high-level one drops unknown arguments and pads every schema.
    const server = new Server(
      { name: "wherefore", version: VERSION },
      { capabilities: { tools: {} }, instructions: instructionsFor(tools) },
    );
    server.setRequestHandler("tools/list", () => ({ tools: tools.map(listedTool) }));
    server.setRequestHandler("tools/call", ({ params }, context) => callTool(params.name, params.arguments, context));
    return server;
  }

  const connection = serveStdio(createServer, { transport });
  await Promise.race(["end", "close"].map((event) => once(requests, event))).catch(() => {});
  await connection.close();
  await workspace?.close();
}

/** Gives the protocol the only stream that still reaches stdout. Whatever a dependency prints then goes to stderr. */
function reserveStdout(stdout: NodeJS.WritableStream): Writable {
  const write = stdout.write.bind(stdout);
  stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, () => done()) });
}

/**
 * The protocol wants one rising number, and a call has several stages, so the number counts reports. It allows none
 * after the reply, though a download or an index that the call began may go on.
 */
function progressSender({ mcpReq }: ServerContext): { send?: (progress: Progress) => void; stop(): void } {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { stop() {} };
  let progress = 0;
  let dueAt = 0;
  const send = ({ label, done, total }: Progress) => {
    if (performance.now() < dueAt || mcpReq.signal.aborted) return;
    dueAt = performance.now() + PROGRESS_INTERVAL_MS;
    const message = `${inline(label)}: ${done}${total ? ` of ${total}` : ""}`;
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
      .catch(() => {});
  };
  return { send, stop: () => void (dueAt = Infinity) };
}
