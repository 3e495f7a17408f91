/** GitHub and Enterprise Server. */
import * as z from "zod/mini";
import {
  type ThreadAddress,
  type PullCandidate,
  type CodeHost,
  type ThreadListing,
  type ThreadData,
  query,
  REPOSITORY_KEEP_MS,
  SEARCH_KEEP_MS,
  SEARCH_RESULTS,
} from "../threads/adapter.js";
import type { Client } from "../client/client.js";
import { Absent, NotCached } from "../client/failures.js";
import type { Thread, ThreadRef } from "../forge.js";
import { anchorInHunk, inUtc, type PostData } from "../threads/posts.js";
import * as graphql from "./graphql.js";
import { candidateOf, openedIssue, openedPull } from "./opened.js";
import * as rest from "./replies.js";

const PAGE_SIZE = 100;
const SearchReply = z.object({ incomplete_results: z.boolean(), items: z.array(rest.IssueReply) });

export class GitHub implements CodeHost {
  readonly client: Client;

  constructor(client: Client) {
    this.client = client;
  }

  async about(repo: string): ReturnType<CodeHost["about"]> {
    const request = { path: `/repos/${repo}`, what: repo, schema: rest.RepositoryReply, keepMs: REPOSITORY_KEEP_MS };
    const { full_name: name, parent, has_issues } = await this.client.get(request);
    // A fork starts with its issues turned off. One that turned them on is a project in its own right.
    return { name, parent: parent?.full_name, isOwnProject: has_issues };
  }

  async pullRequestsOf(repo: string, commit: string, what: string): Promise<PullCandidate[]> {
    const path = `/repos/${repo}/commits/${commit}/pulls`;
    return (await this.client.list({ path, what, schema: rest.CommitPullReply })).map(candidateOf);
  }

  async closedBy(pullRequest: Thread): Promise<ThreadRef[]> {
    const { client } = this;
    const canRead = client.mayAsk ? await client.hasToken() : client.holds(graphql.closedIssuesKey(pullRequest));
    return canRead ? graphql.readClosedIssues(client, pullRequest) : [];
  }

  /** Pull requests, issues and discussions share one run of numbers, and each has its own way in. */
  async open(address: ThreadAddress, what: string): Promise<ThreadData> {
    const { client } = this;
    const { repo, number, kind } = address;
    if (kind === "discussion" || client.holds(graphql.discussionKey(address)))
      return graphql.readDiscussion(client, address);
    const pullPath = `/repos/${repo}/pulls/${number}`;
    if (kind !== "pull_request" && !client.holds(pullPath)) {
      try {
        const issue = await client.get({ path: `/repos/${repo}/issues/${number}`, what, schema: rest.IssueReply });
        if (!issue.pull_request) return openedIssue(issue, repo);
      } catch (error) {
        if (!(error instanceof Absent && (await client.hasToken()))) throw error;
        return graphql.readDiscussion(client, address).catch((other: unknown) => {
          throw other instanceof Absent || other instanceof NotCached ? error : other;
        });
      }
    }
    return openedPull(await client.get({ path: pullPath, what: `PR ${what}`, schema: rest.PullReply }));
  }

  replies(thread: Thread): AsyncIterable<PostData>[] {
    const { kind, counts } = thread;
    const comments = kind === "discussion" ? graphql.readDiscussionComments : commentsOn;
    return [
      counts.comments > 0 && comments,
      kind === "pull_request" && reviewsOf,
      counts.codeComments > 0 && codeCommentsOn,
    ]
      .filter((read) => read !== false)
      .map((read) => read(this.client, thread));
  }

  search(repo: string, words: readonly string[]): Promise<ThreadData[]>[] {
    return ["pull-request", "issue"].map(async (kind) => {
      // In quotes, no word can be an operator.
      const q = `repo:${repo} is:${kind} "${words.join('" "')}"`;
      const { items, incomplete_results: isCutShort } = await this.client.get({
        path: `/search/issues?${query({ q, per_page: SEARCH_RESULTS })}`,
        what: `a search of ${repo}`,
        schema: SearchReply,
        quota: "search",
        keepMs: SEARCH_KEEP_MS,
      });
      if (isCutShort) this.client.call.addGap("timeout", "GitHub's search stopped early; use fewer words");
      return items.map((item) => openedIssue(item, repo));
    });
  }

  async listings(repo: string): Promise<ThreadListing[]> {
    const { client } = this;
    const issues: ThreadListing = {
      name: `issues ${repo}`,
      isOldestFirst: true,
      changedSince: (time) => changedIssuesAndPulls(client, repo, time),
    };
    const discussions: ThreadListing = {
      name: `discussions ${repo}`,
      changedSince: (time) => graphql.changedDiscussions(client, repo, time),
    };
    return (await client.hasToken()) ? [issues, discussions] : [issues];
  }
}

export async function* commentsOn(client: Client, { repo, number, label: what }: Thread): AsyncGenerator<PostData> {
  const path = `/repos/${repo}/issues/${number}/comments`;
  for await (const comment of client.each({ path, what, schema: rest.CommentReply })) yield rest.writtenOf(comment);
}

async function* reviewsOf(client: Client, { repo, number, label: what }: Thread): AsyncGenerator<PostData> {
  const path = `/repos/${repo}/pulls/${number}/reviews`;
  for await (const { submitted_at: created_at, ...review } of client.each({ path, what, schema: rest.ReviewReply })) {
    if (created_at) yield { ...rest.writtenOf({ ...review, created_at }), isReview: true };
  }
}

async function* codeCommentsOn(client: Client, { repo, number, label: what }: Thread): AsyncGenerator<PostData> {
  const request = { path: `/repos/${repo}/pulls/${number}/comments`, what, schema: rest.CodeCommentReply };
  for await (const comment of client.each(request)) {
    const { path, diff_hunk: hunk, original_line: last, original_start_line: first } = comment;
    const count = first && last ? Math.max(1, last - first + 1) : 1;
    const onCode = anchorInHunk(path, comment.subject_type === "file" ? "" : hunk, count);
    yield { ...rest.writtenOf(comment), onCode, conversation: String(comment.in_reply_to_id ?? comment.id) };
  }
}

/** Pages by date, not by number: a thread that changes during the run would shift every later page by one. */
async function* changedIssuesAndPulls(
  client: Client,
  repo: string,
  time: string | undefined,
): ReturnType<ThreadListing["changedSince"]> {
  for (let [since, page] = [time, 1]; ; ) {
    // GitHub lists what changed after a time, and many threads can change in one second.
    const after = since && inUtc(new Date(Date.parse(since) - 1000).toISOString());
    const fields = { state: "all", sort: "updated", direction: "asc", per_page: PAGE_SIZE, page, since: after };
    const path = `/repos/${repo}/issues?${query(fields)}`;
    const items = await client.get({ path, what: repo, schema: z.array(rest.ListedReply) });
    for (const { number, pull_request, updated_at: updatedAt } of items)
      yield { address: { repo, number, kind: pull_request ? "pull_request" : "issue" }, updatedAt };
    const last = items.at(-1)?.updated_at;
    if (!last || items.length < PAGE_SIZE) return;
    if (since && last <= since) page++;
    else [since, page] = [last, 1];
  }
}
