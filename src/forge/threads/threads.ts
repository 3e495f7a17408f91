/** A `Forge` over a repository's code host and its Jira, of which it may lack either. Every post read is made searchable. */
import { CouldNotLook } from "../../evidence/call.js";
import { compareText } from "../../evidence/signals.js";
import type { ThreadAddress, CodeHost, ThreadData, Tracker } from "./adapter.js";
import { withContext } from "./conversation.js";
import { type Forge, nameOf, type Post, type Reference, sameRepo, type Thread, type ThreadRef } from "../forge.js";
import type { Jira } from "../jira/jira.js";
import { labelOf, postOf, recordOf, type PostData } from "./posts.js";
import { findPullRequest, type Project, projectOf } from "./project.js";
import { readAhead } from "./read-ahead.js";
import { leadsIn } from "../references.js";
import type { HostNames, Site } from "../services.js";

/** `folder` is the repository's, in the workspace. */
type ThreadsParts = { folder: string; hosts: HostNames; code?: { host: CodeHost; site: Site }; jira?: Jira };

const LONGEST_SEARCH_CHARS = 200;

export class Threads implements Forge {
  readonly #hosts: HostNames;
  readonly #code: ThreadsParts["code"];
  readonly #jira: Jira | undefined;
  /** One cache serves all the repositories of a workspace that are on one server, and each is read ahead by itself. */
  readonly #readAheadKey: string;
  #knownProject: Promise<Project> | undefined;

  constructor({ folder, hosts, code, jira }: ThreadsParts) {
    this.#readAheadKey = `read ahead ${folder}`;
    this.#hosts = hosts;
    this.#code = code;
    this.#jira = jira;
  }

  async isFrugal(): Promise<boolean> {
    const client = this.#code?.host.client;
    return client !== undefined && client.mayAsk && !(await client.hasToken());
  }

  get requestsSpent(): number {
    return this.#trackers.reduce((sum, { client }) => sum + client.spent, 0);
  }

  cached(): "none" | "some" | "all" {
    const caches = this.#trackers.map(({ client }) => client.cache);
    if (caches.every((cache) => cache.recall(this.#readAheadKey))) return "all";
    return caches.some((cache) => cache.hasPosts()) ? "some" : "none";
  }

  async isOwn({ repo, mark }: ThreadRef): Promise<boolean> {
    const own = mark === "-" ? await this.#jira?.projects() : await this.repositories();
    return !repo || Boolean(own?.some((each) => sameRepo(each, repo)));
  }

  async repositories(): Promise<string[]> {
    return (await this.#project()).repos;
  }

  referencesIn(text: string): Reference[] {
    return leadsIn(text, this.#hosts).flatMap(({ ref }) => (ref && this.#trackerOf(ref) ? [ref] : []));
  }

  async pullRequestOf(commit: string): ReturnType<Forge["pullRequestOf"]> {
    const host = this.#code?.host;
    const merged = host?.client.cache.recall<ThreadAddress>(`merged ${commit}`);
    if (merged) return { ref: { ...merged, kind: "pull_request" }, confirmed: true };
    return host?.client.attempt(async () => findPullRequest(host, await this.#project(), commit));
  }

  async closedBy(pullRequest: Thread): Promise<ThreadRef[]> {
    const host = this.#code?.host;
    const listed = (await host?.client.attempt(() => host.closedBy(pullRequest))) ?? [];
    // Branches are often named in lower case. Jira tells `PAY-123` from the `FIX-123` that this also makes.
    const inBranch = this.referencesIn(pullRequest.change?.branch?.toUpperCase() ?? "");
    return [...listed, ...inBranch.filter(({ kind }) => kind === "ticket")];
  }

  async thread(ref: ThreadRef): Promise<Thread | undefined> {
    const tracker = this.#trackerOf(ref);
    if (!tracker) throw new CouldNotLook("unavailable", `${nameOf(ref)} is on no forge that this repository names`);
    const { home, repos } = tracker === this.#jira ? NO_PROJECT : await this.#project();
    const address = { ...ref, repo: ref.repo ?? home };
    const open = () => tracker.open(address, nameOf(seenFrom(home, address)));
    const opened = await (tracker.client.freshness === "cached" ? tracker.client.attempt(open) : open());
    if (!opened) return undefined;
    const { address: found, counts, change } = opened;
    const { cache } = tracker.client;
    if (change?.mergeCommit && !cache.recall(`merged ${change.mergeCommit}`))
      cache.remember(`merged ${change.mergeCommit}`, found);
    const opening = openingOf(tracker, opened, home);
    return { ...found, counts, change, label: opening.thread, opening, isGuess: !ref.repo && repos.length > 1 };
  }

  async replies(thread: Thread): Promise<Post[]> {
    const tracker = this.#trackerOf(thread);
    if (!tracker) return [];
    const { client } = tracker;
    const lists = tracker.replies(thread).map(async (list) => {
      const written: PostData[] = [];
      const isWhole = await client.attempt(async () => {
        for await (const each of list) written.push(each);
        return true;
      });
      return { written, isWhole };
    });
    const read = await Promise.all(lists);
    const { ref, title } = thread.opening;
    const inOrder = read
      .flatMap(({ written }) => written)
      .map((each) => recordOf({ ref: { ...ref, kind: thread.kind }, thread: thread.label, title }, each))
      .filter(({ text }) => text.trim() !== "")
      .sort((a, b) => compareText(a.date, b.date));
    const records = withContext(inOrder, thread.opening.source.address.author);
    if (read.every(({ isWhole }) => isWhole)) client.cache.savePosts(`${nameOf(thread)} replies`, records);
    return records.map(postOf);
  }

  async search(words: readonly string[]): Promise<Post[]> {
    const plain = plainWordsOf(words);
    if (plain.length === 0) return [];
    const { home } = await this.#project();
    const searches = this.#trackers.flatMap((tracker) =>
      tracker.search(home, plain).map(async (search) => {
        const found = (await tracker.client.attempt(() => search)) ?? [];
        return found.map((opened, rank) => ({ rank, post: openingOf(tracker, opened, home) }));
      }),
    );
    const posts = (await Promise.all(searches)).flat().sort((a, b) => a.rank - b.rank);
    return [...new Map(posts.map(({ post }) => [post.source.address.url, post])).values()];
  }

  /** Reads every thread into the cache, from where an earlier run stopped. Gives the number read. */
  async readAhead(): Promise<number> {
    const tracker = this.#code?.host ?? this.#jira;
    if (!tracker) return 0;
    const listings = await tracker.listings((await this.#project()).home);
    return readAhead(this, tracker.client, listings, this.#readAheadKey);
  }

  get #trackers(): Tracker[] {
    return [this.#code?.host, this.#jira].filter((tracker) => tracker !== undefined);
  }

  #trackerOf({ mark }: ThreadRef): Tracker | undefined {
    return mark === "-" ? this.#jira : this.#code?.host;
  }

  async #project(): Promise<Project> {
    return this.#code ? (this.#knownProject ??= projectOf(this.#code.host, this.#code.site)) : NO_PROJECT;
  }
}

const NO_PROJECT: Project = { home: "", repos: [] };

function openingOf({ client }: Tracker, { address, title, written }: ThreadData, home: string): Post {
  const record = recordOf({ ref: address, thread: labelOf(seenFrom(home, address)), title }, written, true);
  client.cache.savePosts(nameOf(address), [record]);
  return postOf(record);
}

function seenFrom<Ref extends ThreadAddress>(home: string, address: Ref): Ref {
  return sameRepo(address.repo, home) ? { ...address, repo: "" } : address;
}

/** The words that fit, with nothing in them that could be an operator, and so lead a search out of the project. */
function plainWordsOf(words: readonly string[]): string[] {
  const kept: string[] = [];
  for (const word of words) {
    const plain = word.replace(/[^\p{L}\p{N}_]/gu, " ").trim();
    if (plain && [...kept, plain].join('" "').length < LONGEST_SEARCH_CHARS) kept.push(plain);
  }
  return kept;
}
