/** How a file or a folder came to be: its beginning, its turning points, what was reverted, and who worked on it. */
import { posix } from "node:path";
import type { Call } from "../../evidence/call.js";
import { datedId } from "../../evidence/hash.js";
import type { Story } from "../../evidence/results.js";
import { compareText, type Signal, scoreOf } from "../../evidence/signals.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { type LineCount, lineCounts } from "../../git/log/line-counts.js";
import { isRevert, reverts } from "../../git/reverts.js";
import { shallowClone } from "../../git/run.js";
import { streamSummaries } from "../../git/log/summaries.js";
import type { History } from "../../history/history.js";
import { isAmong, type PathHistory, pathHistory } from "../../history/path-history.js";
import { routineOf } from "../../history/index/routine.js";
import { isAuthoredPath, isProse, roleOfPath } from "../../syntax/roles.js";
import { counted } from "../../text/display.js";
import { isBot } from "../passages/noise.js";
import { type Entry, pullRequestOf, reasonIn, reasonInThread } from "./entry.js";
import { subjectOf } from "./title.js";

export type PathStory = Omit<Story, "changes"> & {
  /** Oldest first. */
  entries: Entry[];
  /** The same, in the order in which they get the budget. */
  byImportance: Entry[];
  /** The part of its first commit's files that are its own, from 0 to 1. Undefined where the history is cut off. */
  firstFocus?: number;
};

/**
 * `position` is its place in the history, from 0 for the oldest to 1. `own` are the files that it changed under the path, and
 * `focus` is their share of all the code that it changed. Both are filled in by `countLines`.
 */
type StoryCommit = { commit: Commit; position: number; own: LineCount[]; focus: number; addsCode?: boolean };

/** Counting lines takes a diff, so only the likeliest commits of each stretch of the history are counted. */
const ERAS = 10;
const COUNTED_PER_ERA = 16;
/** Turning points: the commits that are told besides the first, the moves and the reverts. */
const MOST_TURNS = 12;
const MOST_REVERTS = 3;
const MOST_MOVES = 2;
const LISTED_AUTHORS = 3;
/** What a turn loses for each one already chosen from the same stretch, so that one busy month is not the whole story. */
const CROWDING = 0.8;

/** Undefined if no commit changed it. */
export async function storyOf(history: History, path: string, call: Call): Promise<PathStory | undefined> {
  const { repository, tip } = history;
  const changed = history.path ?? (await pathHistory(repository, tip, path, call));
  const commits = (await Promise.all(changed.ids.map((id) => readCommit(repository, id)))).reverse();
  commits.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const [oldest, newest] = [commits[0], commits.at(-1)];
  if (!oldest || !newest) return undefined;
  const all = commits.map((commit, i): StoryCommit => ({ commit, position: i / commits.length, own: [], focus: 1 }));
  const isCutOff = tip.cutOff.size > 0 && (await isInCutOff(history, changed));
  if (isCutOff) call.addGap("shallowClone", shallowClone().gap.detail);
  const began = isCutOff ? undefined : all.find(({ commit }) => changed.touches.get(commit.id)?.added);
  const revertPairs = revertPairsAmong(all);
  const alwaysTold = new Set([began, ...revertPairs.flat()].filter((each) => each !== undefined));
  const others = shortlistOf(all, changed).filter((each) => !alwaysTold.has(each));
  await countLines(history, [...alwaysTold, ...others], changed, call);
  const plain = new Map<StoryCommit | undefined, Entry | undefined>();
  for (const each of [...alwaysTold, ...others]) plain.set(each, await entryOf(history, each, call));

  const worthOf = (each?: StoryCommit) => scoreOf(plain.get(each)?.signals ?? []);
  const told = (each: StoryCommit | undefined, role: Entry["role"], notes: string[] = []) => {
    const entry = plain.get(each);
    return entry && { ...entry, role, notes: [...notes, ...entry.notes] };
  };
  const turns = spreadOut(
    others.filter((each) => !isMove(each)),
    worthOf,
  ).map((each) => told(each, "turn"));
  const moves = others
    .filter(isMove)
    .sort((a, b) => b.own.length - a.own.length)
    .slice(0, MOST_MOVES)
    .map((each) => told(each, "moved", formerPlace(each, "renamedFrom", path)));
  const undone = revertPairs
    .filter(([revert]) => revert !== began)
    .sort(([a], [b]) => worthOf(b) - worthOf(a))
    .slice(0, MOST_REVERTS)
    .map(([revert, original]) => told(revert, "reverted", original && [`undoes ${datedId(original.commit)}`]));
  const interleaved = Array.from({ length: MOST_TURNS }, (_, i) => [turns[i], undone[i], moves[i]]).flat();
  const byImportance = [began && told(began, "began", formerPlace(began, "path", path)), ...interleaved].filter(
    (each) => each !== undefined,
  );
  return {
    path,
    commits: commits.length,
    firstDate: oldest.date,
    lastDate: newest.date,
    authors: authorsOf(commits),
    entries: byImportance.toSorted((a, b) => commits.indexOf(a.commit) - commits.indexOf(b.commit)),
    byImportance,
    firstFocus: began?.focus,
  };
}

/** Each revert, with the commit that it undoes if that is among them. */
function revertPairsAmong(all: readonly StoryCommit[]): [StoryCommit, StoryCommit?][] {
  return all
    .filter(({ commit }) => isRevert(commit.subject))
    .slice(-ERAS * MOST_REVERTS)
    .map((revert) => {
      const original = all.findLast(
        ({ commit, position }) => position < revert.position && reverts(revert.commit, commit),
      );
      return original ? [revert, original] : [revert];
    });
}

/** By what is known without a diff: new files, many files and a long message. */
function shortlistOf(all: readonly StoryCommit[], { touches }: PathHistory): StoryCommit[] {
  const estimate = ({ commit }: StoryCommit) => {
    const { files = 0, added = 0 } = touches.get(commit.id) ?? {};
    return (
      Math.log2(1 + 3 * added) +
      Math.log2(1 + files) / 2 +
      Math.log2(1 + Math.min(commit.message.text.length, 1000) / 60)
    );
  };
  const worthy = all.filter(({ commit }) => !routineOf(commit.subject, []) && !isBot(commit.author));
  return Array.from({ length: ERAS }, (_, era) =>
    worthy
      .filter((each) => eraOf(each) === era)
      .sort((a, b) => estimate(b) - estimate(a))
      .slice(0, COUNTED_PER_ERA),
  ).flat();
}

const eraOf = ({ position }: StoryCommit) => Math.floor(position * ERAS);

async function countLines(
  { repository }: History,
  candidates: readonly StoryCommit[],
  { names }: PathHistory,
  call: Call,
) {
  const byId = new Map(candidates.map((each) => [each.commit.id, each]));
  const counts = await call.attempt(() => lineCounts(repository, [...byId.keys()], names, call.signal));
  const isOwn = isAmong(names);
  for await (const { id, changes } of streamSummaries(repository, [...byId.keys()], "paths", call.signal)) {
    const own = changes.filter(({ path }) => isOwn(path)).length;
    // A change brings its tests and docs along, and is no less about its own files for that.
    const elsewhere = changes.filter(({ path }) => !isOwn(path) && isCode(path)).length;
    const addsCode = changes.some(({ path, isNew }) => isNew && isOwn(path) && isCode(path));
    Object.assign(byId.get(id) ?? {}, { own: counts?.get(id) ?? [], focus: own / (own + elsewhere || 1), addsCode });
  }
}

/** A shallow clone hides the beginning of whatever its oldest commit already has. */
async function isInCutOff({ repository, tip }: History, { names }: PathHistory): Promise<boolean> {
  const places = [...tip.cutOff].flatMap((id) =>
    names.map((name) => `${id}:${repository.toGitPath(name).replace(/^\.$/, "")}`),
  );
  return (await Promise.all(places.map((place) => repository.objects.read(place)))).some(Boolean);
}

async function entryOf(
  history: History,
  { commit, own, focus, addsCode }: StoryCommit,
  call: Call,
): Promise<Entry | undefined> {
  const title = subjectOf(commit);
  if (!title) return undefined;
  const pullRequest = pullRequestOf(commit.message.text);
  const reason = reasonIn([commit.message]) ?? (await reasonInThread(history, commit, call));
  const written = own.filter(({ path }) => isAuthoredPath(path));
  const lines = written.reduce(
    (sum, { path, added, removed }) => sum + (added + removed) * (isCode(path) ? 1 : 0.2),
    0,
  );
  const signals: Signal[] = [
    { name: "lines", points: Math.log2(1 + Math.min(lines, 1000)) / 2 },
    { name: "focus", points: 2.5 * focus },
    { name: "statesReason", points: reason ? 1.5 : 0 },
    { name: "addsCode", points: addsCode ? 1 : 0 },
    // The same few lines in many files are a sweep, such as a rename.
    { name: "sweep", points: written.length >= 8 && lines / written.length < 15 ? -2 : 0 },
  ].filter(({ points }) => points !== 0);
  return { commit, title, reason, pullRequest, notes: own.length > 1 ? [counted(own.length, "file")] : [], signals };
}

/** Best first. */
function spreadOut(candidates: readonly StoryCommit[], worthOf: (each: StoryCommit) => number): StoryCommit[] {
  const chosen: StoryCommit[] = [];
  const worth = (each: StoryCommit) =>
    worthOf(each) - CROWDING * chosen.filter((other) => eraOf(other) === eraOf(each)).length;
  for (const rest = [...candidates]; rest.length > 0 && chosen.length < MOST_TURNS; )
    chosen.push(rest.sort((a, b) => worth(a) - worth(b) || a.position - b.position).pop() as StoryCommit);
  return chosen;
}

function isMove({ own }: StoryCommit): boolean {
  const renamed = own.filter(({ renamedFrom }) => renamedFrom);
  const lines = own.reduce((sum, { added, removed }) => sum + added + removed, 0);
  return renamed.length > own.length / 2 && lines < 20 * renamed.length;
}

/** Says where its files were, unless that is inside `path`. */
function formerPlace({ own }: StoryCommit, side: "path" | "renamedFrom", path: string): string[] {
  const files = own.flatMap((file) => file[side] ?? []);
  let common = files[0] ?? path;
  while (common !== "." && !files.every(isAmong([common]))) common = posix.dirname(common);
  return isAmong([path])(common) || common === "." ? [] : [`${side === "path" ? "as" : "from"} ${common}`];
}

function isCode(path: string): boolean {
  return isAuthoredPath(path) && roleOfPath(path) !== "test" && !isProse(path);
}

function authorsOf(commits: readonly Commit[]): Story["authors"] {
  const authors = new Map<string, Story["authors"][number]>();
  for (const { author: name, date } of commits.filter(({ author }) => !isBot(author)))
    authors.set(name, { name, commits: (authors.get(name)?.commits ?? 0) + 1, lastDate: date });
  return [...authors.values()]
    .sort((a, b) => b.commits - a.commits || compareText(a.name, b.name))
    .slice(0, LISTED_AUTHORS);
}
