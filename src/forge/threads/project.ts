/** Which repositories hold a project's threads, and which pull request brought a commit in. */
import { CouldNotLook } from "../../evidence/call.js";
import { shortId } from "../../evidence/hash.js";
import { compareText } from "../../evidence/signals.js";
import type { PullCandidate, CodeHost } from "./adapter.js";
import { Absent, NotCached } from "../client/failures.js";
import { type Forge, sameRepo } from "../forge.js";
import type { Site } from "../services.js";

export type Project = {
  /** Where a bare `#12` is looked for. */
  home: string;
  /** A fork's parent comes first: the fork may hold the same commit in a pull request that only copied it over. */
  repos: string[];
};

export async function projectOf(host: CodeHost, { repos: [remote, ...others] }: Site): Promise<Project> {
  // Whatever is wrong will be met again, and named, by the request for a thread.
  const about = await host.about(remote).catch((error: unknown) => {
    if (error instanceof CouldNotLook) return undefined;
    throw error;
  });
  const own = about?.name ?? remote;
  const repos = [about?.parent ?? own, own, ...others];
  return {
    home: about?.isOwnProject ? own : (about?.parent ?? own),
    repos: repos.filter((repo, at) => repos.findIndex((each) => sameRepo(each, repo)) === at),
  };
}

export async function findPullRequest(
  host: CodeHost,
  project: Project,
  commit: string,
): ReturnType<Forge["pullRequestOf"]> {
  let likely: Awaited<ReturnType<Forge["pullRequestOf"]>>;
  const refusals: Absent[] = [];
  const isOurs = ({ address }: PullCandidate) => project.repos.some((each) => sameRepo(each, address.repo));
  // Later merges only carried it on, from one branch to the next.
  const order = (pull: PullCandidate) =>
    `${Number(!pull.mergedAt)} ${Number(!isOurs(pull))} ${Number(pull.mergeCommit !== commit)} ${pull.mergedAt}`;
  for (const repo of project.repos) {
    const what = `commit ${shortId(commit)} of ${repo}`;
    const pulls = await host.pullRequestsOf(repo, commit, what).catch((error: unknown) => {
      // 409 and 422 say that the repository lacks the commit, and so any pull request for it.
      if (error instanceof Absent && error.status !== 409 && error.status !== 422) refusals.push(error);
      if (error instanceof Absent || error instanceof NotCached) return [];
      throw error;
    });
    const [best] = pulls.toSorted((a, b) => compareText(order(a), order(b)) || a.address.number - b.address.number);
    if (!best) continue;
    if (best.mergedAt && isOurs(best)) return { ref: best.address, confirmed: true };
    likely ??= { ref: best.address, confirmed: false };
  }
  if (!likely && refusals[0]) throw refusals[0];
  return likely;
}
