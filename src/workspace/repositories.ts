/**
 * A workspace may hold several repositories: submodules, clones inside a clone, or clones side by side in a plain folder.
 * This is the one place that lists them. A tool does its work in each, as if asked about that folder, and merges.
 */
import { join } from "node:path";
import { type Call, CouldNotLook } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { NoRepository, type Repository } from "../git/repository.js";
import { listFiles } from "./scan/scan.js";
import { statsOf } from "./scan/stamp.js";
import type { Workspace } from "./workspace.js";

/** Each keeps a git process and an index open. */
const MOST_REPOSITORIES = 100;

type RepositoryScope = {
  /** A file or folder. */
  path?: string;
  /** The inner ones are asked only if the outer one gives nothing. That is how a ref is meant: `v2` is not a submodule's. */
  prefersOuter?: boolean;
};

/**
 * What `work` gives for the repository that holds the path, and for each one below it. It is given the path to ask about.
 * With one repository, that is all. With more, one that cannot be read is a gap, and gaps say which repository they are about.
 * A ref is refused only if none of them has it.
 */
export async function inEachRepository<T>(
  workspace: Workspace,
  { path, prefersOuter }: RepositoryScope,
  call: Call,
  work: (path: string | undefined) => Promise<T>,
): Promise<T[]> {
  const inner = await repositoriesBelow(workspace, path ?? ".", call);
  if (inner.length === 0) return [await work(path)];

  const results: T[] = [];
  const refusals: { folder: string; error: WhereforeError }[] = [];
  const visit = async (folder: string | undefined) => {
    try {
      await call.attempt(async () => results.push(await work(folder)));
    } catch (error) {
      if (!(error instanceof WhereforeError && error.kind === "badRef")) throw error;
      refusals.push({ folder: folder ?? ".", error });
    }
  };
  const outer = await workspace.repository(path).catch((error: unknown) => error);
  if (!(outer instanceof NoRepository)) await visit(path);
  if (prefersOuter && results.length > 0) return results;
  for (const folder of inner) await call.inRepository(folder, () => visit(folder));
  if (refusals[0] && results.length === 0) throw refusals[0].error;
  if (refusals.length > 0)
    call.addGap("noHistory", `that ref is not in ${refusals.map(({ folder }) => folder).join(", ")}`);
  return results;
}

/** A later step for what `inEachRepository` opened. One that cannot be read is left out, with a gap. */
export async function inEach<Opened extends { repository: Repository }, T>(
  opened: readonly Opened[],
  call: Call,
  work: (each: Opened) => Promise<T | undefined>,
): Promise<T[]> {
  const results: (T | undefined)[] = [];
  for (const each of opened) {
    const attempt = () => call.attempt(() => work(each));
    const { folder } = each.repository;
    results.push(await (folder && opened.length > 1 ? call.inRepository(folder, attempt) : attempt()));
  }
  return results.filter((result) => result !== undefined);
}

/** For finding a commit or a link that has no path to say where it is: the one that holds `path`, then the others. */
export async function* repositoriesFrom(workspace: Workspace, path: string, call: Call): AsyncGenerator<Repository> {
  const first = await workspace.repositoryIfAny(path);
  if (first) yield first;
  for (const folder of await repositoriesBelow(workspace, ".", call)) {
    const other = await workspace.repositoryIfAny(folder);
    if (other && other !== first) yield other;
  }
}

/** The top folders of the repositories inside a folder, in path order. Those that git ignores are not read. */
async function repositoriesBelow(workspace: Workspace, folder: string, call: Call): Promise<string[]> {
  if (!statsOf(join(workspace.root, folder))?.isDirectory()) return [];
  const listing = await call.attempt(() =>
    listFiles(workspace, call).catch((error: unknown) => {
      // Too many files to search is no reason to refuse their history.
      if (!(error instanceof WhereforeError && error.kind === "overLimit")) throw error;
      throw new CouldNotLook(
        "unavailable",
        "there are too many files to look for inner repositories; give one as the path",
      );
    }),
  );
  const found = listing?.repositories.filter((each) => folder === "." || each.startsWith(`${folder}/`)) ?? [];
  if (found.length > MOST_REPOSITORIES)
    call.addGap("unavailable", `only ${MOST_REPOSITORIES} of ${found.length} repositories are read; give a path`);
  return found.slice(0, MOST_REPOSITORIES);
}
