/** Which files a search may look at: `include` takes folders, files and globs, and `!` before any of them excludes. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import type { Call } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { shown } from "../../text/display.js";
import { normalisePath, resolvePath } from "../../workspace/paths.js";
import type { Workspace } from "../../workspace/workspace.js";

export type FileScope = (path: string) => boolean;

const GLOB = /[*?[{]/;
/** Matching backtracks at each one, and no useful glob has more. */
const MOST_WILDCARDS = 6;

export async function scopeOf(workspace: Workspace, include: readonly string[], call: Call): Promise<FileScope> {
  const included: FileScope[] = [];
  const excluded: FileScope[] = [];
  const exists = (entry: string) => existsSync(join(workspace.root, normalisePath(workspace, entry)));
  for (const entry of include) {
    const excludes = entry.startsWith("!") && !exists(entry);
    const given = excludes ? entry.slice(1) : entry;
    const path = normalisePath(workspace, given);
    if (GLOB.test(path) && !exists(given)) (excludes ? excluded : included).push(matching(path));
    else if (excludes) excluded.push(exists(given) || path.includes("/") ? under(path) : named(path));
    else included.push(under((await resolvePath(workspace, given, call)).path));
  }
  return (path) => (included.length === 0 || included.some((has) => has(path))) && !excluded.some((has) => has(path));
}

function under(folder: string): FileScope {
  const prefix = folder === "." ? "" : `${folder}/`;
  return (path) => path === folder || path.startsWith(prefix);
}

function named(name: string): FileScope {
  return (path) => `/${path}/`.includes(`/${name}/`);
}

/** As in an ignore file, a glob with no slash matches at any depth, and one that matches a folder takes in its files. */
function matching(glob: string): FileScope {
  if ((glob.match(/\*+/g)?.length ?? 0) > MOST_WILDCARDS) {
    throw new WhereforeError(
      "badArgument",
      `The glob ${shown(glob)} has too many stars`,
      `use at most ${MOST_WILDCARDS}`,
    );
  }
  const anchored = glob.includes("/") ? glob : `**/${glob}`;
  const globs = anchored.endsWith("*") && glob.includes("/") ? [anchored] : [anchored, `${anchored}/**`];
  // Picomatch takes these as a regular expression would. They are plain in a path, as in `app/(shop)/*.tsx`.
  const isMatch = picomatch(
    globs.map((each) => each.replace(/(\[[^\]]*\])|[()|+]/g, (sign, set?: string) => set ?? `[${sign}]`)),
    { dot: true, noextglob: true, nonegate: true },
  );
  return (path) => isMatch(path);
}
