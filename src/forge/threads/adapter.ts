/** What each service must give: its threads as plain data. Caching, labels, order and reading ahead are shared. */
import type { Client } from "../client/client.js";
import type { Thread, ThreadKind, ThreadRef } from "../forge.js";
import type { PostData } from "./posts.js";

export interface Tracker {
  readonly client: Client;
  /** Undefined for a reference that turns out to be none. `what` names it in a gap. */
  open(address: ThreadAddress, what: string): Promise<ThreadData | undefined>;
  /** The lists that hold a thread's replies, in any order. Each may fail alone. */
  replies(thread: Thread): AsyncIterable<PostData>[];
  /** One promise for each search that is sent, with its threads best first. The words hold only letters, digits and spaces. */
  search(home: string, words: readonly string[]): Promise<ThreadData[]>[];
  /** The lists that reading ahead goes through. */
  listings(home: string): Promise<ThreadListing[]>;
}

export interface CodeHost extends Tracker {
  /** `isOwnProject` for a fork that keeps its own threads. */
  about(repo: string): Promise<{ name: string; parent?: string; isOwnProject?: boolean }>;
  /** Those that hold the commit, merged or not. */
  pullRequestsOf(repo: string, commit: string, what: string): Promise<PullCandidate[]>;
  /** The issues that it closes, as the service itself lists them. */
  closedBy(pullRequest: Thread): Promise<ThreadRef[]>;
}

export type ThreadAddress = ThreadRef & { repo: string };
export type PullCandidate = { address: ThreadAddress; mergedAt?: string; mergeCommit?: string };

/** `address` is where it is now, which after a transfer is not where it was asked for. */
export type ThreadData = Pick<Thread, "counts" | "change"> & {
  address: ThreadAddress & { kind: ThreadKind };
  title: string;
  written: PostData;
};

export type ThreadListing = {
  name: string;
  /** If so, a stopped run can go on from the last thread that it read. */
  isOldestFirst?: boolean;
  changedSince(time: string | undefined): AsyncIterable<{ address: ThreadAddress; updatedAt: string }>;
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
