/** An old version of a file that git now ignores, such as a `.env` that was committed once, is not for quoting. */
import type { Call } from "../../evidence/call.js";
import { ignoredIn } from "../../git/worktree/ignore-rules.js";
import type { Lineage } from "../../lineage/types.js";
import type { Gathered } from "./gathered.js";

/** The traced file itself was checked when it was asked for. */
export async function withoutIgnored(
  { repository, place }: Lineage,
  gathered: Gathered[],
  call: Call,
): Promise<Gathered[]> {
  const gitPathOf = ({ source: { address } }: Gathered) =>
    address.commit && address.path && address.path !== place.path ? repository.toGitPath(address.path) : "";
  const paths = [...new Set(gathered.map(gitPathOf))].filter(Boolean);
  const ignored = new Set(paths.length > 0 ? await ignoredIn(repository, paths, call.signal) : []);
  return gathered.filter((each) => !ignored.has(gitPathOf(each)));
}
