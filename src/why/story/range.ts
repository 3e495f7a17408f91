/** What changed in a range, a period or a path, and why: one entry for each pull request, merge or lone commit. */
import type { Call } from "../../evidence/call.js";
import { compareText, type Signal, scoreOf } from "../../evidence/signals.js";
import { pullRequestNamedBy } from "../../forge/references.js";
import { ancestorIds } from "../../git/ancestors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { isRevert } from "../../git/reverts.js";
import { shallowClone } from "../../git/run.js";
import { type Summary, streamSummaries } from "../../git/log/summaries.js";
import { ancestorQueryOf, type History, isBounded } from "../../history/history.js";
import { isAmong } from "../../history/path-history.js";
import { isSubfolder } from "../../git/repository.js";
import { routineOf } from "../../history/index/routine.js";
import { isAuthoredPath, isProse, roleOfPath } from "../../syntax/roles.js";
import { counted } from "../../text/display.js";
import { type Entry, pullRequestOf, reasonIn, reasonInThread } from "./entry.js";
import { subjectOf, titleOf } from "./title.js";

export type ChangeList = {
  /** Newest first. */
  entries: Entry[];
  /** How many changes of each routine kind were only counted. */
  routine: Record<string, number>;
  commits: number;
  /** False for a path alone, whose commits are listed one by one. */
  isGrouped: boolean;
};

/** A merge with the commits that it brought in, or one commit. */
type Group = { head: Summary; members: Summary[] };

const MOST_COMMITS = 5000;
const NOT_SHIPPED = /^\.(?:github|circleci|gitlab-ci|travis|buildkite|pre-commit|devcontainer|changeset)\b/;
const BREAKING = /^\w+(?:\([^)\n]*\))?!:|\bBREAKING\b|\bCVE-\d|\b[Ss]ecurity\b/;
const CHORE = /^(?:chore|refactor|build|ci|tests?|docs?|style|maint)\b/i;

/** For a path with no range or period, its `most` newest commits are listed one by one. */
export async function listChanges(history: History, most: number, call: Call): Promise<ChangeList> {
  const { repository, path, tip } = history;
  const isGrouped = isBounded(history) || !path;
  const ids = isGrouped ? await idsInPeriod(history, call) : await newestOf(history, path.ids, most);
  const isCutOff = isGrouped ? ids.some((id) => tip.cutOff.has(id)) : tip.cutOff.size > 0;
  if (isCutOff) call.addGap("shallowClone", shallowClone().gap.detail);
  const summaries = new Map<string, Summary>();
  for await (const summary of streamSummaries(repository, ids, "paths", call.signal))
    summaries.set(summary.id, summary);

  const isOurs = ({ id, changes }: Summary) =>
    path ? path.touches.has(id) : changes.length > 0 || !isSubfolder(repository);
  const groups = (isGrouped ? groupsOf(summaries) : [...summaries.values()].map((head) => ({ head, members: [head] })))
    .map(({ head, members }) => ({ head, members: members.filter(isOurs) }))
    .filter(({ members }) => members.length > 0);
  const routine: ChangeList["routine"] = {};
  const entries = await Promise.all(
    groups.map(async (group) => {
      const entry = await entryOf(history, group, call);
      const kind = entry && isGrouped ? routineKindOf(entry.title.text, pathsOf(group, history), !path) : undefined;
      if (kind) routine[kind] = (routine[kind] ?? 0) + 1;
      return kind ? undefined : entry;
    }),
  );
  return {
    entries: entries.filter((entry) => entry !== undefined),
    routine: Object.fromEntries(Object.entries(routine).sort(([a], [b]) => compareText(a, b))),
    isGrouped,
    commits: isGrouped ? groups.reduce((sum, { members }) => sum + members.length, 0) : path.ids.length,
  };
}

/** One repository after another, since each has its own releases. */
export function joinListings(listings: readonly ChangeList[]): ChangeList {
  const routine: ChangeList["routine"] = {};
  for (const [kind, count] of listings.flatMap((each) => Object.entries(each.routine)))
    routine[kind] = (routine[kind] ?? 0) + count;
  return {
    entries: listings.flatMap(({ entries }) => entries),
    routine,
    commits: listings.reduce((sum, { commits }) => sum + commits, 0),
    isGrouped: listings.some(({ isGrouped }) => isGrouped),
  };
}

/** Within one repository the order is git's, which a wrong clock does not upset. */
export function newestFirst(listings: readonly ChangeList[]): Entry[] {
  const entries = listings.flatMap((each) => each.entries);
  return listings.length > 1 ? entries.sort((a, b) => Date.parse(b.commit.date) - Date.parse(a.commit.date)) : entries;
}

/** The order in which entries get the budget. */
export function byImportance(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => scoreOf(b.signals) - scoreOf(a.signals));
}

/** Newest first. Of too many, a path's own are kept, though their merges are then lost. */
async function idsInPeriod(history: History, call: Call): Promise<string[]> {
  const { repository, path } = history;
  const query = { ...ancestorQueryOf(history), limit: path ? undefined : MOST_COMMITS + 1 };
  const all = await ancestorIds(repository, query, call.signal);
  const ids = path && all.length > MOST_COMMITS ? all.filter((id) => path.touches.has(id)) : all;
  if (ids.length > MOST_COMMITS)
    call.addGap("unavailable", `only the newest ${MOST_COMMITS} commits are listed; give a shorter range`);
  return ids.slice(0, MOST_COMMITS);
}

async function newestOf({ repository }: History, ids: readonly string[], most: number): Promise<string[]> {
  const commits = await Promise.all(ids.map((id) => readCommit(repository, id)));
  return commits
    .sort((a, b) => Date.parse(b.date) - Date.parse(a.date))
    .slice(0, most)
    .map(({ id }) => id);
}

/**
 * Newest first. Each commit belongs to the oldest merge that brought it in. A merge of a branch that itself took
 * several pull requests, as from `develop`, is opened up.
 */
function groupsOf(summaries: ReadonlyMap<string, Summary>): Group[] {
  const groups: Group[] = [];
  const split = (tip: string, pool: Map<string, Summary>) => {
    const chain: Summary[] = [];
    for (let each = pool.get(tip); each; each = pool.get(each.parents[0] ?? "")) chain.push(each);
    for (const { id } of chain) pool.delete(id);
    for (const head of chain.toReversed()) {
      const brought = takeAncestors(head.parents.slice(1), pool);
      const members =
        head.parents.length > 1 ? [...brought.values()].filter(({ parents }) => parents.length < 2) : [head];
      const pulls = [...brought.values()].filter(({ message }) => pullRequestOf(message)).length;
      if (pulls < (pullRequestOf(head.message) ? 2 : 1)) groups.push({ head, members });
      else for (const parent of head.parents.slice(1)) split(parent, brought);
    }
  };
  // Dates can cut a history into several lines.
  const pool = new Map(summaries);
  for (const id of summaries.keys()) split(id, pool);
  const places = new Map([...summaries.keys()].map((id, place) => [id, place]));
  return groups.sort((a, b) => (places.get(a.head.id) ?? 0) - (places.get(b.head.id) ?? 0));
}

/** Removes from the pool all that these commits reach. */
function takeAncestors(tips: readonly string[], pool: Map<string, Summary>): Map<string, Summary> {
  const found = new Map<string, Summary>();
  for (const waiting = [...tips]; waiting.length > 0; ) {
    const summary = pool.get(waiting.pop() as string);
    if (!summary) continue;
    pool.delete(summary.id);
    found.set(summary.id, summary);
    waiting.push(...summary.parents);
  }
  return found;
}

async function entryOf(history: History, group: Group, call: Call): Promise<Entry | undefined> {
  const read = ({ id }: Summary) => readCommit(history.repository, id);
  const largestFirst = group.members.toSorted((a, b) => b.changes.length - a.changes.length);
  const [head, members] = await Promise.all([read(group.head), Promise.all(largestFirst.map(read))]);
  const title = titleOf(head) ?? subjectOf(members[0] as Commit);
  if (!title) return undefined;
  const pullRequest = pullRequestOf(head.message.text);
  const messages = [head, ...members.filter(({ id }) => id !== head.id)].map(({ message }) => message);
  await call.breathe();
  const reason = reasonIn(messages, title) ?? (await reasonInThread(history, head, call));
  const paths = pathsOf(group, history);
  const signals: Signal[] = [
    { name: "sourceFiles", points: Math.min(2, Math.log2(1 + paths.filter(isShipped).length) / 2) },
    { name: "statesReason", points: reason ? 1 : 0 },
    { name: "breaking", points: messages.some(({ text }) => BREAKING.test(text)) ? 2 : 0 },
    { name: "revert", points: isRevert(title.text) ? 0.5 : 0 },
    { name: "chore", points: CHORE.test(title.text) ? -1.5 : 0 },
  ].filter(({ points }) => points !== 0);
  const mark = pullRequestNamedBy(head.message.text)?.mark ?? "#";
  const notes = [
    ...(pullRequest && pullRequestOf(title.text) !== pullRequest ? [`${mark}${pullRequest}`] : []),
    ...(members.length > 1 ? [counted(members.length, "commit")] : []),
  ];
  return { commit: head, title, reason, pullRequest, commits: members.length, notes, signals };
}

function pathsOf({ members }: Group, { path }: History): string[] {
  const paths = members.flatMap(({ changes }) => changes.map((change) => change.path));
  return [...new Set(paths)].filter(isAmong(path?.names ?? ["."]));
}

/** Whoever names a path wants its changes, even if it is a test or a doc. */
function routineKindOf(title: string, paths: readonly string[], isWholeProject: boolean): string | undefined {
  const kind = routineOf(title, isWholeProject ? paths : []);
  if (kind || !isWholeProject || paths.length === 0 || paths.some(isShipped)) return kind;
  return paths.some((path) => roleOfPath(path) === "test")
    ? "tests"
    : paths.some((path) => NOT_SHIPPED.test(path))
      ? "CI"
      : "docs";
}

function isShipped(path: string): boolean {
  const role = roleOfPath(path);
  const isSiteOrManual = isProse(path) || /(?:^|\/)docs?\//.test(path);
  return isAuthoredPath(path) && role !== "test" && role !== "example" && !isSiteOrManual && !NOT_SHIPPED.test(path);
}
