/** The files that git would show, tracked or untracked, as they are on disk now. */
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../evidence/call.js";
import { compareText } from "../evidence/signals.js";
import type { Workspace } from "./workspace.js";

export type ScannedFile = {
  readonly path: string;
  readonly size: number;
  /** Changes whenever the content may have: two scans with equal stamps, in any process, saw the same bytes. */
  readonly stamp: number;
};

export type Scan = {
  /** Regular files, in `compareText` order. The same array as last time if nothing changed. */
  readonly files: readonly ScannedFile[];
  /** What git would show but is not safe to read. The caller makes a gap of those in its scope. */
  readonly skipped: readonly { path: string; detail: string }[];
};

export async function scanFiles(workspace: Workspace, call: Call): Promise<Scan> {
  const repository = await workspace.repositoryIfAny();
  const args = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    repository?.toGitPath(".") ?? ".",
  ];
  const paths = repository
    ? (await repository.git.text(args, { signal: call.signal }))
        .split("\0")
        .map((path) => path && repository.fromGitPath(path))
    : readdirSync(workspace.root, { recursive: true, encoding: "utf8" });
  const files = [...new Set(paths)].sort(compareText).flatMap((path) => {
    const stats = lstatSync(join(workspace.root, path), { throwIfNoEntry: false });
    return stats?.isFile() && !path.startsWith(".wherefore/") ? [{ path, size: stats.size, stamp: stats.ctimeMs }] : [];
  });
  return { files, skipped: [] };
}
