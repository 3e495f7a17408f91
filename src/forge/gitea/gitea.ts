/** Gitea, and Forgejo, which Codeberg runs. Their replies have the shape of GitHub's, under some other routes. */
import * as z from "zod/mini";
import { parentsOfAncestors } from "../../git/ancestors.js";
import { readCommit } from "../../git/commit.js";
import type { Repository } from "../../git/repository.js";
import {
  type ThreadAddress,
  type PullCandidate,
  type CodeHost,
  type ThreadListing,
  MOST_LISTED_PAGES,
  type ThreadData,
  query,
  REPOSITORY_KEEP_MS,
  SEARCH_KEEP_MS,
  SEARCH_RESULTS,
} from "../threads/adapter.js";
import { type Client, MOST_PAGES } from "../client/client.js";
import { Absent, NotCached, tooLong } from "../client/failures.js";
import type { Thread, ThreadRef } from "../forge.js";
import { commentsOn } from "../github/github.js";
import { candidateOf, openedIssue, openedPull } from "../github/opened.js";
import * as rest from "../github/replies.js";
import { anchorInHunk, type PostData } from "../threads/posts.js";

/** How far above a commit to look for the end of the rebase that brought it in. Each is a request. */
const MOST_REBASED = 12;

const GiteaReview = z.object({
  id: z.int(),
  state: z.string(),
  comments_count: z.int(),
  ...rest.ReviewReply.shape,
  /** Empty for a review that only holds comments on code. */
  html_url: z.string(),
});
const CodeComment = z.extend(rest.CommentReply, {
  path: z.string(),
  diff_hunk: z.string(),
  position: z.int(),
  original_position: z.int(),
});
const PullCommit = z.object({ sha: z.string(), commit: z.object({ message: z.string() }) });

export class Gitea implements CodeHost {
  readonly client: Client;
  readonly #repository: Repository;

  constructor(client: Client, repository: Repository) {
    this.client = client;
    this.#repository = repository;
  }

  async about(repo: string): ReturnType<CodeHost["about"]> {
    const request = { path: `/repos/${repo}`, what: repo, schema: rest.RepositoryReply, keepMs: REPOSITORY_KEEP_MS };
    const { full_name: name, parent } = await this.client.get(request);
    return { name, parent: parent?.full_name };
  }

  /** Gitea knows a pull request only by the last commit that its merge made, so the commits above this one are tried too. */
  async pullRequestsOf(repo: string, commit: string, what: string): Promise<PullCandidate[]> {
    const own = await this.#mergedAs(repo, commit, what);
    if (own) return [own];
    // It answers 404 for a repository that may not be read, as for a commit with no pull request.
    await this.about(repo);
    for (const later of await this.#commitsAbove(commit)) {
      const pull = await this.#mergedAs(repo, later, what);
      if (pull) return (await this.#holds(pull.address, commit, what)) ? [pull] : [];
    }
    return [];
  }

  /** It has no links but those in the text. */
  async closedBy(): Promise<ThreadRef[]> {
    return [];
  }

  async open({ repo, number, kind }: ThreadAddress, what: string): Promise<ThreadData> {
    const { client } = this;
    const pullPath = `/repos/${repo}/pulls/${number}`;
    if (kind !== "pull_request" && !client.holds(pullPath)) {
      const issue = await client.get({ path: `/repos/${repo}/issues/${number}`, what, schema: rest.IssueReply });
      if (!issue.pull_request) return openedIssue(issue, repo);
    }
    return openedPull(await client.get({ path: pullPath, what: `PR ${what}`, schema: rest.PullReply }));
  }

  replies(thread: Thread): AsyncIterable<PostData>[] {
    const comments = thread.counts.comments > 0 ? [commentsOn(this.client, thread)] : [];
    return thread.kind === "pull_request" ? [...comments, this.#reviewsOf(thread)] : comments;
  }

  search(repo: string, words: readonly string[]): Promise<ThreadData[]>[] {
    return ["pulls", "issues"].map(async (type) => {
      const path = `/repos/${repo}/issues?${query({ q: words.join(" "), type, state: "all", limit: SEARCH_RESULTS })}`;
      const request = { path, what: `a search of ${repo}`, schema: z.array(rest.IssueReply), keepMs: SEARCH_KEEP_MS };
      const found = await this.client.get(request).catch((error: unknown) => {
        // Its issues are turned off. If the repository itself is absent, the search for pull requests says so.
        if (error instanceof Absent && type === "issues") return [];
        throw error;
      });
      return found.map((item) => openedIssue(item, repo));
    });
  }

  async listings(repo: string): Promise<ThreadListing[]> {
    const { client } = this;
    async function* changedSince(since: string | undefined): ReturnType<ThreadListing["changedSince"]> {
      const request = { path: `/repos/${repo}/issues?${query({ state: "all", since })}`, what: repo };
      for await (const item of client.each({ ...request, schema: rest.ListedReply }, MOST_LISTED_PAGES)) {
        const kind = item.pull_request ? "pull_request" : "issue";
        yield { address: { repo, number: item.number, kind }, updatedAt: item.updated_at };
      }
    }
    return [{ name: `issues ${repo}`, changedSince }];
  }

  async *#reviewsOf({ repo, number, label: what }: Thread): AsyncGenerator<PostData> {
    const path = `/repos/${repo}/pulls/${number}/reviews`;
    const reviews = (await this.#allReviews(path, what)).filter(({ state }) => state !== "PENDING");
    for (const { submitted_at: created_at, ...review } of reviews) {
      if (created_at && review.html_url.startsWith("http"))
        yield { ...rest.writtenOf({ ...review, created_at }), isReview: true };
    }
    const lists = reviews
      .filter(({ comments_count: count }) => count > 0)
      .map(({ id }) => this.client.get({ path: `${path}/${id}/comments`, what, schema: z.array(CodeComment) }));
    for (const comment of (await Promise.all(lists)).flat()) {
      const { path: file, diff_hunk: hunk, position, original_position: oldPosition } = comment;
      // Its pages show the comments on one line as one conversation.
      const conversation = `${file} ${position} ${oldPosition}`;
      yield { ...rest.writtenOf(comment), onCode: anchorInHunk(file, hunk), conversation };
    }
  }

  /** This list has no paging links, and others' unsent drafts are left out after paging, so only an empty page ends it. */
  async #allReviews(path: string, what: string): Promise<z.infer<typeof GiteaReview>[]> {
    const reviews: z.infer<typeof GiteaReview>[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const more = await this.client.get({ path: `${path}?limit=50&page=${page}`, what, schema: z.array(GiteaReview) });
      if (more.length === 0) return reviews;
      reviews.push(...more);
    }
    throw tooLong(what);
  }

  async #mergedAs(repo: string, commit: string, what: string): Promise<PullCandidate | undefined> {
    try {
      const path = `/repos/${repo}/commits/${commit}/pull`;
      return candidateOf(await this.client.get({ path, what, schema: rest.CommitPullReply }));
    } catch (error) {
      if (error instanceof Absent || error instanceof NotCached) return undefined;
      throw error;
    }
  }

  /** The run of commits that follow it on the way to HEAD, up to the first merge. */
  async #commitsAbove(commit: string): Promise<string[]> {
    const tip = await this.#repository.head();
    const parents = tip
      ? await parentsOfAncestors(this.#repository, { tip, since: commit }, this.client.call.signal)
      : [];
    // Newest first, so that of two children the older stays.
    const childOf = new Map([...parents].flatMap(([child, ids]) => ids.map((id) => [id, { child, ids }] as const)));
    const above: string[] = [];
    for (let next = childOf.get(commit); next && above.length < MOST_REBASED; next = childOf.get(next.child)) {
      above.push(next.child);
      if (next.ids.length > 1) break;
    }
    return above;
  }

  /** By its message, since a rebase gives a commit a new id. */
  async #holds({ repo, number }: ThreadAddress, commit: string, what: string): Promise<boolean> {
    const message = (await readCommit(this.#repository, commit)).message.text.trim();
    const path = `/repos/${repo}/pulls/${number}/commits?verification=false&files=false`;
    const commits = await this.client.list({ path, what, schema: PullCommit });
    return commits.some((each) => each.sha === commit || each.commit.message.trim() === message);
  }
}
