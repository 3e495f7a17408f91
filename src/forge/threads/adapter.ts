/** What each service must give: its threads as plain data. Caching, labels, order and reading ahead are shared. */
import type { Client } from "../client/client.js";
import type { CodeAnchor, Post, Thread, ThreadKind, ThreadRef } from "../forge.js";

export interface Tracker {
  readonly client: Client;
  /** Undefined for a reference that turns out to be none. `what` names it in a gap. */
  open(address: Address, what: string): Promise<Opened | undefined>;
  /** The lists that hold a thread's replies, in any order. Each may fail alone. */
  replies(thread: Thread): AsyncIterable<Written>[];
  /** One promise for each search that is sent, with its threads best first. The words hold only letters, digits and spaces. */
  search(home: string, words: readonly string[]): Promise<Opened[]>[];
  /** The lists that reading ahead goes through. */
  listings(home: string): Promise<Listing[]>;
}

export interface CodeHost extends Tracker {
  /** `isOwnProject` for a fork that keeps its own threads. */
  about(repo: string): Promise<{ name: string; parent?: string; isOwnProject?: boolean }>;
  /** Those that hold the commit, merged or not. */
  pullRequestsOf(repo: string, commit: string, what: string): Promise<Candidate[]>;
  /** The issues that it closes, as the service itself lists them. */
  closedBy(pullRequest: Thread): Promise<ThreadRef[]>;
}

export type Address = ThreadRef & { repo: string };
export type Candidate = { address: Address; mergedAt?: string; mergeCommit?: string };

/** `address` is where it is now, which after a transfer is not where it was asked for. */
export type Opened = Pick<Thread, "counts" | "change"> & {
  address: Address & { kind: ThreadKind };
  title: string;
  written: Written;
};

export type Written = Pick<Post, "conversation"> & {
  url: string;
  body?: string | null;
  /** Undefined for a deleted user. */
  author?: string;
  isBot?: boolean;
  date: string;
  isReview?: boolean;
  onCode?: CodeAnchor;
};

export type Listing = {
  name: string;
  /** Then a stopped run can go on from the last thread that it read. */
  isOldestFirst?: boolean;
  changedSince(time: string | undefined): AsyncIterable<{ address: Address; updatedAt: string }>;
};

export const SEARCH_RESULTS = 5;
/** GitHub allows 10 searches a minute without a token, and their results change slowly. */
export const SEARCH_KEEP_MS = 3_600_000;
export const REPOSITORY_KEEP_MS = 7 * 24 * 3_600_000;
/** Ends a chain of paging links that loops. */
export const MOST_LISTED_PAGES = 10_000;

/** With the fields that are undefined left out. */
export function query(fields: Record<string, string | number | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])).toString();
}
