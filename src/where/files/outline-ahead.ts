/**
 * A server fills the cache of outlines while its agent thinks. It changes no answer, only how soon the next one comes.
 * The work is in a process, not a thread, so that it runs at the lowest priority and its memory is given back.
 */
import { fork } from "node:child_process";
import { constants, setPriority } from "node:os";
import { fileURLToPath } from "node:url";
import type { Workspace } from "../../workspace/workspace.js";
import type { CodeIndex } from "../index/code-index.js";
import type { OutlineRequest } from "./outlines.worker.js";
import { roleOf } from "./roles.js";

/** Less source than this is parsed in no time on demand; more would keep a core busy for over half a minute. */
const SOURCE_BYTES = { least: 256 * 1024, most: 48 * 2 ** 20 };

const started = new WeakSet<Workspace>();

/** Acts once for each workspace, when its index is first complete. */
export function outlineAhead(workspace: Workspace, index: CodeIndex): void {
  if (!workspace.isServer || started.has(workspace) || index.unindexed.length > 0) return;
  started.add(workspace);
  const sources = index.files.filter((file) => file.lengths.defines > 0 && roleOf(file) === "source");
  const bytes = sources.reduce((sum, { size }) => sum + size, 0);
  if (bytes < SOURCE_BYTES.least || bytes > SOURCE_BYTES.most) return;
  // A large file is both the likeliest to be chosen and the slowest to parse.
  const paths = sources.sort((a, b) => b.size - a.size).map(({ path }) => path);
  setImmediate(() => start(workspace, paths));
}

function start({ root, cacheDir, closing, settings }: Workspace, paths: string[]): void {
  try {
    const program = fileURLToPath(new URL("./outlines.worker.js", import.meta.url));
    const child = fork(program, { signal: closing, stdio: "ignore", execArgv: [], env: settings.env });
    child.on("error", () => {});
    if (child.pid === undefined) return;
    child.send({ root, cacheDir, paths } satisfies OutlineRequest);
    setPriority(child.pid, constants.priority.PRIORITY_LOW);
  } catch {
    // Files are then parsed when they are needed.
  }
}
