/**
 * The one place that starts git. It overrides the settings that would run a program named by the repository, reach
 * the network or change the output. It knows no particular command.
 */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { dirname } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { CouldNotLook } from "../evidence/call.js";
import { codeOf } from "../evidence/errors.js";
import { watchForPipe } from "./pipes.js";

export type Environment = Readonly<Record<string, string | undefined>>;
type GitOptions = {
  signal?: AbortSignal;
  input?: string;
  /** Exit codes other than 0 that are an answer, such as 1 from `check-ignore`. */
  expectedCodes?: readonly number[];
  /** In place of the repository's own index. */
  indexFile?: string;
  /** For a long log: git otherwise writes each commit at once, and both sides spend their time in the kernel. */
  isBulk?: boolean;
  /** Git would wait for ever on a `.gitignore` that is a named pipe; it is stopped, with a `skippedFile` gap. */
  readsIgnoreFiles?: boolean;
};

/** Git failed in a way that the caller did not name. */
export class GitFailure extends Error {
  readonly stderr: string;

  constructor(command: string | undefined, stderr: string) {
    super(`git ${command} failed: ${stderr.trim()}`);
    this.stderr = stderr;
  }
}

export class DamagedIndex extends CouldNotLook {
  constructor() {
    super("unavailable", "git's index is damaged; remove .git/index, and run git reset");
  }
}

const NOWHERE = "/dev/null"; // git for Windows maps this name itself
const SETTINGS = [
  "core.quotePath=false",
  // Empty rather than `false`, which git before 2.36 would take for a program's name.
  "core.fsmonitor=",
  `core.hooksPath=${NOWHERE}`,
  // Either could make git print no hunks for a text file.
  `core.attributesFile=${NOWHERE}`,
  "core.bigFileThreshold=512m",
  "diff.autoRefreshIndex=false",
  "diff.suppressBlankEmpty=false",
  "log.showSignature=false",
  "log.follow=false",
  "log.mailmap=false",
  "gc.auto=0",
];
const BASE_FLAGS = [
  "--no-pager",
  "--no-optional-locks",
  "--no-replace-objects",
  ...SETTINGS.flatMap((each) => ["-c", each]),
];

/** A long log would otherwise keep every pack that it has read mapped. */
const BULK_FLAGS = ["-c", "core.packedGitLimit=192m", "-c", "core.packedGitWindowSize=8m"];

/** For every command that compares trees or prints a patch. The caller adds `-U` and `-M` or `--no-renames`. */
export const DIFF_FLAGS: readonly string[] = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  "--diff-algorithm=myers",
  "--indent-heuristic",
  "--submodule=short",
  "--ignore-submodules=none",
  `-O${NOWHERE}`,
];

/** For every `git log`. The caller adds `--format`. */
export const LOG_FLAGS: readonly string[] = [
  "--no-show-signature",
  "--no-notes",
  "--no-decorate",
  "--encoding=UTF-8",
  "--root",
];

/**
 * Variables that only give the user's own config, which `-c` overrides, or say where git is and how far it may look
 * for a repository. Others, set by a hook, would redirect us.
 */
const KEPT_VARIABLES =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM)$/i;
const DAMAGED_INDEX = /index file (corrupt|smaller than expected)/;
const ABSENT_OBJECT =
  /promisor remote|lazy fetching|unable to read|could not read|bad (tree )?object|missing (blob|tree) object|is corrupt/i;

/** A git that is still working when this process ends would run on until its next write, which can be minutes away. */
const running = new Set<ChildProcessWithoutNullStreams>();
process.once("exit", () => {
  for (const child of running) child.kill();
});

export class Git {
  readonly dir: string;
  readonly #env: Environment;

  constructor(dir: string, env: Environment) {
    const inherited = Object.entries(env).filter(([name]) => !/^GIT_/i.test(name) || KEPT_VARIABLES.test(name));
    this.dir = dir;
    this.#env = {
      ...Object.fromEntries(inherited),
      LC_ALL: "C",
      GIT_ATTR_NOSYSTEM: "1",
      // Commits are also read from their objects, where a graft does not show.
      GIT_GRAFT_FILE: "",
      GIT_LITERAL_PATHSPECS: "1",
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "none",
      GIT_TERMINAL_PROMPT: "0",
    };
  }

  async text(args: readonly string[], options: GitOptions = {}): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.stream(args, options)) chunks.push(chunk);
    return Buffer.concat(chunks).toString("utf8");
  }

  /** As `stream`, but as whole records without their terminator, a batch at a time. */
  async *records(args: readonly string[], terminator: "\n" | "\0", options: GitOptions = {}): AsyncGenerator<string[]> {
    const decoder = new StringDecoder("utf8");
    let rest = "";
    for await (const chunk of this.stream(args, options)) {
      const records = decoder.write(chunk).split(terminator);
      records[0] = rest + records[0];
      rest = records.pop() ?? "";
      yield records;
    }
  }

  /**
   * Output as it arrives. Leaving the loop ends git. Throws the signal's reason when aborted, and `CouldNotLook`
   * when git or an object is absent.
   */
  async *stream(args: readonly string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
    const { signal, input, expectedCodes, readsIgnoreFiles } = options;
    signal?.throwIfAborted();
    const child = this.start(args, options);
    const stop = () => child.kill();
    signal?.addEventListener("abort", stop);
    const opened = [...(readsIgnoreFiles ? [".gitignore"] : []), ...(readsAttributes(args) ? [".gitattributes"] : [])];
    const watch = opened.length > 0 ? watchForPipe(this.dir, opened, stop) : undefined;
    let stderr = "";
    child.stderr.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
    const ended = new Promise<number | null | Error>((resolve) => child.on("error", resolve).on("close", resolve));
    child.stdin.end(input);
    try {
      for await (const chunk of child.stdout) {
        watch?.sawOutput();
        yield chunk as Buffer;
      }
      const outcome = await ended;
      signal?.throwIfAborted();
      if (watch?.pipe)
        throw new CouldNotLook("skippedFile", `${watch.pipe} is a named pipe, on which git waits; remove it`);
      if (codeOf(outcome) === "ENOENT")
        throw new CouldNotLook("noHistory", "git is not installed; install it to read history");
      if (outcome instanceof Error) throw outcome;
      if (outcome === 0 || expectedCodes?.includes(outcome ?? -1)) return;
      if (DAMAGED_INDEX.test(stderr)) throw new DamagedIndex();
      throw ABSENT_OBJECT.test(stderr)
        ? missingObject()
        : new GitFailure(
            args.find((word) => !word.startsWith("-")),
            stderr,
          );
    } finally {
      signal?.removeEventListener("abort", stop);
      watch?.end();
      stop();
    }
  }

  /** For a command that stays open. The caller must listen for `error` and end it. */
  start(args: readonly string[], { indexFile, isBulk }: GitOptions = {}): ChildProcessWithoutNullStreams {
    // Windows looks for a program in the child's folder first, so that folder must not be the repository.
    const options = {
      cwd: dirname(process.execPath),
      env: { ...this.#env, GIT_INDEX_FILE: indexFile, GIT_FLUSH: isBulk ? "0" : undefined },
      windowsHide: true,
    };
    const child = spawn("git", ["-C", this.dir, ...BASE_FLAGS, ...(isBulk ? BULK_FLAGS : []), ...args], options);
    child.stdin.on("error", () => {}); // git may exit before it reads; its exit code tells why
    running.add(child.on("close", () => running.delete(child)));
    return child;
  }
}

/** Whether git will open `.gitattributes` files, as it does to tell text from binary. */
function readsAttributes(args: readonly string[]): boolean {
  return args.includes("grep") || args.includes("check-attr") || DIFF_FLAGS.every((flag) => args.includes(flag));
}

export function missingObject(): CouldNotLook {
  return new CouldNotLook("missingObject", "this clone lacks some git objects (a partial clone?); use a full clone");
}

export function shallowClone(): CouldNotLook {
  return new CouldNotLook("shallowClone", "this clone's history is cut off; run git fetch --unshallow");
}
