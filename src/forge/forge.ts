/**
 * All that the rest of the program knows of a code host and its tracker. A forge serves one call: its methods throw
 * `CouldNotLook`, and share that call's time.
 */
import type { Source } from "../evidence/source.js";

export interface Forge {
  /** True with no token, when requests are scarce. */
  isFrugal(): Promise<boolean>;
  /** The requests for threads that this call has sent so far. "Not modified" is not counted. */
  readonly requestsSpent: number;
  /** How much of this project's threads the cache holds. `all` means as of the last reading ahead. */
  cached(): "none" | "some" | "all";
  /** Whether a reference is to this project, or to a Jira project that it works on. */
  isOwn(ref: ThreadRef): Promise<boolean>;
  /** The pull request that brought a commit in. Undefined if none is known. */
  pullRequestOf(commit: string): Promise<{ ref: ThreadRef; confirmed: boolean } | undefined>;
  /** The threads that a message or a post names, of those that this forge can open. Needs no request. */
  referencesIn(text: string): Reference[];
  /** The threads that a pull request closes, and that its text need not name: by a link made by hand, or by its branch. */
  closedBy(pullRequest: Thread): Promise<ThreadRef[]>;
  /** Undefined for a `cached` forge that does not hold it, and for a word that only looks like a ticket's key. */
  thread(ref: ThreadRef): Promise<Thread | undefined>;
  /** Every post after the opening one, oldest first. What cannot be read leaves a gap on the call. */
  replies(thread: Thread): Promise<Post[]>;
  /** The opening posts of this project's threads that hold all the words, best first. */
  search(words: readonly string[]): Promise<Post[]>;
  /** The repositories that are this project: its remotes, and what they were forked from. */
  repositories(): Promise<string[]>;
}

/**
 * `cached` opens no socket and makes no gap: it adds what happens to be known. `usual` falls back on the cache when
 * the host fails. `fresh` believes only the host.
 */
export type Freshness = "cached" | "usual" | "fresh";

/** GitLab's merge request is a `pull_request`. */
export type ThreadKind = "pull_request" | "issue" | "discussion" | "ticket";
export type ThreadRef = {
  /** By default the project's own. For a ticket, the key of its Jira project. */
  repo?: string;
  /** What stands before the number in place of `#`. Each has its own run of numbers: GitLab's `!12`, Jira's `PAY-12`. */
  mark?: "!" | "-";
  number: number;
  /** A hint that can save a request. */
  kind?: ThreadKind;
};
export type Reference = ThreadRef & { closes: boolean };

export type Thread = ThreadRef & {
  repo: string;
  kind: ThreadKind;
  /** "PR #212", "MR !9", "issue acme/tools#7", "ticket PAY-123". */
  label: string;
  opening: Post;
  /** A bare number was read in one of several repositories that it could mean. */
  isGuess: boolean;
  /** Zero saves the request for them. */
  counts: { comments: number; codeComments: number };
  /** For a pull request. Only GitHub counts its commits. */
  change?: { commits?: number; files?: number; mergeCommit?: string; mergedAt?: string; branch?: string };
};

export type Post = {
  /** An opening post is its title, a blank line and its body. */
  source: Source;
  /** Its thread's address, label and title. */
  ref: ThreadRef;
  thread: string;
  title: string;
  isOpening: boolean;
  isBot: boolean;
  /** The same for the posts that answer one another, as those under one review comment do. */
  conversation?: string;
  /** The start of the post that it answers. */
  inReplyTo?: string;
  /** For a reply: its author opened the thread. */
  isByOpener?: boolean;
  onCode?: CodeAnchor;
};

/** What a review comment was written on. */
export type CodeAnchor = {
  /** From the repository's top level. */
  path: string;
  /** Empty for a comment on the whole file. */
  lines: string[];
  /** The few lines that the reviewer was shown above them. */
  above: string[];
};

export function sameRepo(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function sameThread(a: ThreadRef, b: ThreadRef): boolean {
  return a.number === b.number && a.mark === b.mark && (!a.repo || !b.repo || sameRepo(a.repo, b.repo));
}

/** As people write it: `#12`, `group/project!12`, `PAY-12`. */
export function nameOf({ repo = "", mark, number }: ThreadRef): string {
  return `${repo}${mark ?? "#"}${number}`;
}
