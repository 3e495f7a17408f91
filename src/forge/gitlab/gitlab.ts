/** GitLab, hosted or self-managed. Merge requests and issues are numbered apart. */
import * as z from "zod/mini";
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
import type { Client } from "../client/client.js";
import { Absent, Forbidden } from "../client/failures.js";
import { nameOf, type Thread, type ThreadRef } from "../forge.js";
import { inUtc, type PostData } from "../threads/posts.js";
import { referencesIn } from "../references.js";
import { hostOf } from "../services.js";
import { anchorOf } from "./anchors.js";
import * as rest from "./replies.js";

const MERGE_REQUEST = { mark: "!", kind: "pull_request" } as const;
const ISSUE = { mark: undefined, kind: "issue" } as const;
type ThreadType = typeof MERGE_REQUEST | typeof ISSUE;

/** The users that stand for a project's or a group's access token, and GitLab's own. */
const BOT_USER = /^(?:project|group)_\d+_bot|^service_account_|^GitLab-?(?:Duo|\w+-Bot)$/i;
const FILES_AT_ONCE = 8;

export class GitLab implements CodeHost {
  readonly client: Client;
  readonly #repository: Repository;

  constructor(client: Client, repository: Repository) {
    this.client = client;
    this.#repository = repository;
  }

  async about(repo: string): ReturnType<CodeHost["about"]> {
    const request = { path: rest.pathOf(repo), what: repo, schema: rest.ProjectReply, keepMs: REPOSITORY_KEEP_MS };
    const { path_with_namespace: name, forked_from_project: parent } = await this.client.get(request);
    return { name, parent: parent?.path_with_namespace };
  }

  async pullRequestsOf(repo: string, commit: string, what: string): Promise<PullCandidate[]> {
    const path = `${rest.pathOf(repo)}/repository/commits/${commit}/merge_requests`;
    const found = await this.client.list({ path, what, schema: rest.ThreadReply }).catch(async (error: unknown) => {
      // It answers 404 for a commit that was never pushed, as for a project that may not be read.
      if (error instanceof Absent && (await this.about(repo))) return [];
      throw error;
    });
    return found
      .map((each) => this.#opened(each, repo, MERGE_REQUEST))
      .map(({ address, change }) => ({ address, mergedAt: change?.mergedAt, mergeCommit: change?.mergeCommit }));
  }

  async closedBy(pullRequest: Thread): Promise<ThreadRef[]> {
    const path = `${threadPathOf(pullRequest)}/closes_issues`;
    const what = `the issues that ${pullRequest.label} closes`;
    const closed = await this.client.list({ path, what, schema: rest.ClosedReply });
    return closed.flatMap(({ web_url: url = "" }) => this.#referencesIn(url));
  }

  async open(address: ThreadAddress, what: string): Promise<ThreadData> {
    const threadType = address.mark || address.kind === "pull_request" ? MERGE_REQUEST : ISSUE;
    const reply = await this.client.get({
      path: threadPathOf({ ...address, ...threadType }),
      what,
      schema: rest.ThreadReply,
    });
    return this.#opened(reply, address.repo, threadType);
  }

  replies(thread: Thread): AsyncIterable<PostData>[] {
    return thread.counts.comments > 0 ? [this.#notesOf(thread)] : [];
  }

  search(repo: string, words: readonly string[]): Promise<ThreadData[]>[] {
    const fields = { search: words.join(" "), per_page: SEARCH_RESULTS };
    const request = { what: `a search of ${repo}`, keepMs: SEARCH_KEEP_MS };
    // The lists search titles and descriptions, and need no token.
    const inOpenings = [MERGE_REQUEST, ISSUE].map(async (threadType) => {
      const path = `${listPathOf(repo, threadType)}?${query(fields)}`;
      const found = await this.client
        .get({ ...request, path, schema: z.array(rest.ThreadReply) })
        .catch((error: unknown) => {
          if (meansNoIssues(error, threadType)) return [];
          throw error;
        });
      return found.map((each) => this.#opened(each, repo, threadType));
    });
    const inComments = async () => {
      if (!(await this.client.hasToken())) return [];
      const path = `${rest.pathOf(repo)}/search?${query({ scope: "notes", ...fields })}`;
      const notes = await this.client.get({ ...request, path, schema: z.array(rest.FoundNoteReply), quota: "search" });
      const addresses = notes.flatMap(({ noteable_type: type, noteable_iid: number }) =>
        number ? [{ repo, number, ...(type === "MergeRequest" ? MERGE_REQUEST : ISSUE) }] : [],
      );
      return Promise.all(addresses.map((address) => this.open(address, nameOf(address))));
    };
    return [...inOpenings, inComments()];
  }

  async listings(repo: string): Promise<ThreadListing[]> {
    const { client } = this;
    return [MERGE_REQUEST, ISSUE].map((threadType) => ({
      name: listPathOf(repo, threadType),
      async *changedSince(since) {
        // In the order of creation, a thread that changes during the run does not leave its page.
        const fields = { scope: "all", order_by: "created_at", sort: "asc", updated_after: since };
        const request = {
          path: `${listPathOf(repo, threadType)}?${query(fields)}`,
          what: repo,
          schema: rest.ListedReply,
        };
        try {
          for await (const { iid: number, updated_at: updatedAt } of client.each(request, MOST_LISTED_PAGES))
            yield { address: { repo, number, ...threadType }, updatedAt };
        } catch (error) {
          if (!meansNoIssues(error, threadType)) throw error;
        }
      },
    }));
  }

  async *#notesOf(thread: Thread): AsyncGenerator<PostData> {
    const { client } = this;
    const what = `the comments of ${thread.label}`;
    // A token is needed even where the project is public.
    const request = {
      path: `${threadPathOf(thread)}/discussions`,
      what,
      schema: rest.DiscussionReply,
      needsToken: true,
    };
    const discussions = await client.list(request);
    const within = { client, repository: this.#repository, repo: thread.repo, what };
    for (let at = 0; at < discussions.length; at += FILES_AT_ONCE) {
      const batch = discussions.slice(at, at + FILES_AT_ONCE).map(async ({ id: conversation, notes }) => {
        const position = notes[0]?.position;
        const onCode = position ? await anchorOf(position, within) : undefined;
        return notes
          .filter(({ system }) => !system)
          .map(({ id, body, author, created_at: date }) => {
            const url = `${thread.opening.source.address.url}#note_${id}`;
            return { url, body, date, ...authorOf(author), onCode, ...(notes.length > 1 && { conversation }) };
          });
      });
      yield* (await Promise.all(batch)).flat();
    }
  }

  #opened(reply: z.infer<typeof rest.ThreadReply>, askedIn: string, threadType: ThreadType): ThreadData {
    const { iid: number, title, web_url: url, description: body, created_at: date, state } = reply;
    // A fast-forward makes no commit of its own, and an old merge has no time.
    const merge = state === "merged" && {
      mergedAt: inUtc(reply.merged_at ?? date),
      mergeCommit: reply.merge_commit_sha ?? reply.squash_commit_sha ?? reply.sha ?? undefined,
    };
    const files = Number.parseInt(reply.changes_count ?? "", 10) || undefined;
    return {
      address: { repo: this.#referencesIn(url)[0]?.repo ?? askedIn, number, ...threadType },
      title,
      written: { url, body, date, ...authorOf(reply.author) },
      counts: { comments: reply.user_notes_count ?? 1, codeComments: 0 },
      change: threadType === MERGE_REQUEST ? { files, branch: reply.source_branch, ...merge } : undefined,
    };
  }

  #referencesIn(url: string): ThreadRef[] {
    return referencesIn(url, hostOf(this.client.server), "gitlab");
  }
}

/** A project that keeps its issues in Jira has them turned off here, and answers 403 for their list. */
function meansNoIssues(error: unknown, listed: ThreadType): boolean {
  return error instanceof Forbidden && listed === ISSUE;
}

function listPathOf(repo: string, { mark }: Pick<ThreadRef, "mark">): string {
  return `${rest.pathOf(repo)}/${mark ? "merge_requests" : "issues"}`;
}

function threadPathOf(address: ThreadAddress): string {
  return `${listPathOf(address.repo, address)}/${address.number}`;
}

function authorOf(user: z.infer<typeof rest.ThreadReply>["author"]): Pick<PostData, "author" | "isBot"> {
  return { author: user?.username, isBot: user?.bot || BOT_USER.test(user?.username ?? "") };
}
