/** The check that a hook runs on the files that an agent has just edited. */
import { mkdirSync, writeFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../../evidence/call.js";
import { sha256 } from "../../evidence/hash.js";
import { VersionReader } from "../../lineage/reader.js";
import type { Workspace } from "../../workspace/workspace.js";
import { workingChanges } from "./change.js";
import { checkChange } from "./check.js";
import { isChecked } from "./edits.js";
import type { UndoneFix } from "./undone-fix.js";

/** The fixes that these files undo, and that the conversation has not been told of. */
export async function checkEdited(
  workspace: Workspace,
  paths: readonly string[],
  reported: ReportedFixes,
  call: Call,
): Promise<UndoneFix[]> {
  const check = async (others: readonly string[]) => {
    const { undone } = await checkChange(
      workspace,
      { paths: [...paths, ...others], edited: paths, threads: "cached" },
      call,
    );
    return undone.filter(({ commit }) => !reported.has(commit.id));
  };
  const alone = paths.some(isChecked) ? await check([]) : [];
  if (alone.length === 0) return [];
  // An earlier edit may have moved the code to another file, or removed its test. So a finding is checked again with all changed files.
  const repository = await workspace.repository(paths[0]);
  const all = await workingChanges(
    workspace.root,
    await VersionReader.open(repository, call),
    (await repository.head())!,
  );
  const others = all.map(({ path }) => path).filter((path) => !paths.includes(path));
  return others.length === 0 ? alone : check(others);
}

/** The fixes that one conversation was told of, as empty files in the cache. With no id, or no cache, it is told again. */
export class ReportedFixes {
  readonly #folder: string | undefined;

  constructor(workspace: Workspace, conversation: string | undefined) {
    this.#folder = conversation && join(workspace.cacheDir, "told", sha256(conversation).slice(0, 16));
  }

  has(commit: string): boolean {
    return !!this.#folder && existsSync(join(this.#folder, commit));
  }

  /** False if another process was first: a host can run the hook for several edits at once. */
  add(commit: string): boolean {
    if (!this.#folder) return true;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.#folder, commit), "", { flag: "wx" });
      return true;
    } catch {
      return !this.has(commit);
    }
  }
}
