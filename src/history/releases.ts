/**
 * The first release that shipped a commit, or a cherry-pick of it. A release is a tag with a digit in its name, so not
 * `latest`. Tags are read a few at a time from the commit's date on, so the cost does not grow with the history.
 */
import { LRUCache } from "lru-cache";
import type { Call } from "../evidence/call.js";
import { compareText } from "../evidence/signals.js";
import type { Source } from "../evidence/source.js";
import { readCommit } from "../git/commit.js";
import type { Repository } from "../git/repository.js";
import { commitsNewIn, listTags, type Tag, tagsStamp } from "../git/tags.js";
import { oncePer, type Workspace } from "../workspace/workspace.js";

/** For each name that a commit goes by, the place of the first tag that holds it. */
type FirstTags = Map<string, number>;
type KnownTags = { stamp: string; tags: Tag[]; batches: LRUCache<number, FirstTags> };

/** Each batch costs a process, so a project that tags every merge gets larger ones. */
const LEAST_TAGS_A_BATCH = 12;
const MOST_BATCHES = 32;
const MOST_CACHED_NAMES = 400_000;
/** The clocks of an author and of whoever made the release may disagree. */
const SKEW_SECONDS = 86_400;
const PICKED_FROM = /(?<=cherry.picked from (?:commit )?)[0-9a-f]{40,64}/gi;

const stateOf = oncePer<Repository, { known?: KnownTags }>(() => ({}));

/** For the commits of these sources, by id. One that no release holds is left out. */
export async function releasesOf(
  workspace: Workspace,
  sources: readonly Source[],
  call: Call,
): Promise<Map<string, string>> {
  const ids = new Map<Repository, Set<string>>();
  for (const { address } of sources) {
    const repository = address.commit && (await workspace.repository(address.repository ?? address.path));
    if (repository) ids.set(repository, (ids.get(repository) ?? new Set<string>()).add(address.commit as string));
  }
  const found = await Promise.all([...ids].map(([repository, own]) => releasesIn(repository, [...own], call)));
  return new Map(found.flatMap((each) => [...each]));
}

async function releasesIn(repository: Repository, ids: readonly string[], call: Call): Promise<Map<string, string>> {
  const { tags, batches } = await knownTagsOf(repository, call);
  const size = Math.max(LEAST_TAGS_A_BATCH, Math.ceil(tags.length / MOST_BATCHES));
  const reading = new Map<number, Promise<FirstTags>>();
  const read = async (first: number) => {
    const firstTags = batches.get(first) ?? (await firstTagsIn(repository, tags.slice(0, first + size), first, call));
    batches.set(first, firstTags);
    return firstTags;
  };
  const found = new Map<string, string>();
  const lookUp = async (id: string) => {
    const { date, message } = await readCommit(repository, id);
    const writtenAt = Date.parse(date) / 1000;
    const names = namesOf(id, writtenAt, message.text);
    const from = tags.findIndex(({ time }) => time >= writtenAt - SKEW_SECONDS);
    for (let first = from - (from % size); from >= 0 && first < tags.length; first += size) {
      if (!reading.has(first)) reading.set(first, read(first));
      const firstTags = await reading.get(first);
      const tag = tags[Math.min(...names.map((name) => firstTags?.get(name) ?? Infinity))];
      if (tag) return void found.set(id, tag.name);
    }
  };
  if (tags.length > 0) await Promise.all(ids.map(lookUp));
  return found;
}

async function knownTagsOf(repository: Repository, call: Call): Promise<KnownTags> {
  const state = stateOf(repository);
  const stamp = tagsStamp(repository);
  if (state.known?.stamp === stamp) return state.known;
  const tags = (await listTags(repository, call.signal)).filter(({ name }) => /\d/.test(name));
  tags.sort((a, b) => a.time - b.time || compareText(sortKeyOf(a), sortKeyOf(b)));
  const sizeCalculation = (firstTags: FirstTags) => firstTags.size + 1;
  return (state.known = { stamp, tags, batches: new LRUCache({ maxSize: MOST_CACHED_NAMES, sizeCalculation }) });
}

/** Among tags of one moment: `v1.9.0` before `v1.10.0`, both before one package's `cli@1.2.0`, and a moving `v1` last. */
function sortKeyOf({ name }: Tag): string {
  const rank = /^v?\d+\.\d/.test(name) ? "0" : /\d\.\d/.test(name) ? "1" : "2";
  return rank + name.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
}

/** Among the tags from `first` on. */
async function firstTagsIn(
  repository: Repository,
  tags: readonly Tag[],
  first: number,
  call: Call,
): Promise<FirstTags> {
  const batch = tags.slice(first);
  const commits = await commitsNewIn(repository, batch, tags.slice(0, first), call.signal);
  const unclaimed = new Map(commits.map((commit) => [commit.id, commit]));
  const firstTags: FirstTags = new Map();
  batch.forEach((tag, i) => {
    for (const waiting = [tag.commit]; waiting.length > 0; ) {
      const commit = unclaimed.get(waiting.pop() as string);
      if (!commit) continue;
      unclaimed.delete(commit.id);
      waiting.push(...commit.parents);
      // A copy, because a slice would keep git's whole output alive.
      for (const name of namesOf(commit.id, commit.writtenAt, commit.message))
        if (!firstTags.has(name)) firstTags.set(Buffer.from(name).toString(), first + i);
    }
  });
  return firstTags;
}

/** A cherry-pick keeps the time of writing and the subject, or names its original. */
function namesOf(id: string, writtenAt: number, message: string): string[] {
  const subject = message.trimStart().split("\n", 1)[0]?.trimEnd();
  return [id, `${writtenAt} ${subject}`, ...(message.match(PICKED_FROM) ?? [])];
}
