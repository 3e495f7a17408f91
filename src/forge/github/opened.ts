/** Threads from replies in GitHub's shape, which is also Gitea's. */
import type * as z from "zod/mini";
import type { ThreadAddress, PullCandidate, ThreadData } from "../threads/adapter.js";
import { inUtc } from "../threads/posts.js";
import { isRepoName } from "../servers/remote-url.js";
import { type CommitPullReply, type IssueReply, type PullReply, writtenOf } from "./replies.js";

export function openedIssue(issue: z.infer<typeof IssueReply>, askedIn: string): ThreadData {
  // A transferred issue is reached by a redirect, but its comments are served only at its new address.
  const [, linked = ""] = /([^/]+\/[^/]+)\/(?:issues|pulls?)\/\d+$/.exec(issue.html_url) ?? [];
  const repo = isRepoName(linked) ? linked : askedIn;
  return {
    address: { repo, number: issue.number, kind: issue.pull_request ? "pull_request" : "issue" },
    title: issue.title,
    written: writtenOf(issue),
    counts: { comments: issue.comments, codeComments: 0 },
  };
}

export function openedPull(pull: z.infer<typeof PullReply>): ThreadData {
  const { address, ...merge } = candidateOf(pull);
  // Once its branch is deleted, Gitea keeps the name only in the label.
  const branch = pull.head?.ref.startsWith("refs/") ? (pull.head.label ?? undefined) : pull.head?.ref;
  return {
    address: { ...address, kind: "pull_request" },
    title: pull.title,
    written: writtenOf(pull),
    counts: { comments: pull.comments, codeComments: pull.review_comments ?? 0 },
    change: { commits: pull.commits, files: pull.changed_files, branch, ...merge },
  };
}

export function candidateOf({
  base,
  number,
  merged_at,
  merge_commit_sha,
}: z.infer<typeof CommitPullReply>): PullCandidate {
  const address: ThreadAddress = { repo: base.repo.full_name, number, kind: "pull_request" };
  // Before a merge, the commit is a trial merge that no clone has.
  return merged_at ? { address, mergedAt: inUtc(merged_at), mergeCommit: merge_commit_sha ?? undefined } : { address };
}
