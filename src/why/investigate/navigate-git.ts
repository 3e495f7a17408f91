/** The navigation steps that read git and the workspace. Each only fetches and cuts: none judges. */
import { CouldNotLook } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { shortId } from "../../evidence/hash.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { commitPatches, quotablePatches } from "../../git/diff/patches.js";
import { pickaxe } from "../../git/log/pickaxe.js";
import { shallowClone } from "../../git/run.js";
import { committedSource } from "../../git/tree.js";
import { commentsOf } from "../../syntax/comments.js";
import { abridged, counted, shown } from "../../text/display.js";
import { isProse } from "../../syntax/roles.js";
import { workingSource } from "../../workspace/disk.js";
import { normalisePath, resolveFile } from "../../workspace/paths.js";
import { formatPlace } from "../../workspace/place.js";
import { inEach, inEachRepository } from "../../workspace/repositories.js";
import { resolveRef } from "../../workspace/ref.js";
import { commentsNow } from "../sources/comments.js";
import { type History, openHistory } from "../../history/history.js";
import { nominateByMeaning } from "../../history/search/meaning.js";
import { isAmong, pathHistory } from "../../history/path-history.js";
import { rankAcross } from "../../history/search/across-repositories.js";
import { traceLineage } from "../../lineage/trace.js";
import { targetOf } from "../line/target.js";
import { bestFor, shownOfDoc, type ShownPassage, shownOf, type StepResult } from "./shown.js";
import { searchReadThreads } from "./navigate-forge.js";
import { commitIn, type StepScope } from "./scope.js";

const MOST_LISTED_COMMITS = 300;
const MOST_FOUND_COMMITS = 20;
const MOST_NAMED_FILES = 12;
/** An argument of a command: Windows allows 32,000 characters in all. */
const LONGEST_PICKAXE_CHARS = 2000;

export async function blameLine(
  scope: StepScope,
  input: { file: string; line: number; endLine?: number; commit?: string },
): Promise<StepResult> {
  const { workspace, call } = scope;
  const ref = await refAt(scope, input.commit, input.file);
  const lineage = await traceLineage(workspace, await targetOf(workspace, { ...input, ref }, call), call);
  const comments = (await commentsNow(workspace, lineage)).flatMap(({ source, role, within }) =>
    shownOf(source, role, within),
  );
  const commits = lineage.steps.flatMap(({ commit, step }) =>
    headOf(commit, `${step.change} it, at ${formatPlace(step.path, step.line)}`),
  );
  return {
    passages: [...comments, ...commits],
    note: `${counted(lineage.steps.length, "commit")} touched it, newest first`,
  };
}

export async function getCommit(scope: StepScope, input: { commit: string }): Promise<StepResult> {
  const { repository, commit } = await commitIn(scope, input.commit);
  const paths =
    (await scope.call.attempt(() => commitPatches(repository, commit, scope.call.signal)))?.map(({ path }) => path) ??
    [];
  const parents = commit.parents.map(shortId).join(" and ") || "none";
  const files =
    paths.length > 0
      ? `; changed ${counted(paths.length, "file")}: ${paths.slice(0, MOST_NAMED_FILES).join(", ")}`
      : "";
  return {
    passages: shownOf(commit.message, `by ${abridged(commit.author, 40)}`),
    note: `parents: ${parents}${files}`,
  };
}

export async function getCommitDiff(scope: StepScope, input: { commit: string; path?: string }): Promise<StepResult> {
  const path = input.path && normalisePath(scope.workspace, input.path);
  const { repository, commit } = await commitIn(scope, input.commit, path);
  const isWanted = isAmong([path || "."]);
  const all = (await quotablePatches(repository, [commit], scope.call.signal)).get(commit.id) ?? [];
  const patches = all.filter((patch) => isWanted(patch.path) || isWanted(patch.oldPath));
  for (const patch of patches.filter(({ isTooLarge }) => isTooLarge)) {
    scope.call.addGap(
      "skippedFile",
      `the change to ${patch.path} in ${shortId(commit.id)} is too large to read; use git show`,
    );
  }
  const passages = patches.flatMap(({ source, hunks }) => hunks.flatMap((hunk) => shownOf(source, "", hunk)));
  const note =
    commit.parents.length > 1
      ? "a merge has no diff of its own"
      : "to cite a comment or doc in it, use read_doc with this commit";
  return { passages, note };
}

export async function pickaxeSearch(
  scope: StepScope,
  { text, path }: { text: string; path?: string },
): Promise<StepResult> {
  if (text.length > LONGEST_PICKAXE_CHARS || text.includes("\0")) {
    throw new WhereforeError(
      "badArgument",
      `The text ${shown(text)} cannot be searched for`,
      "give a name, a literal or one line",
    );
  }
  const histories = await historiesOf(scope, path);
  const found = await inEach(histories, scope.call, async (history) => {
    const { repository, tip } = history;
    const paths = history.path?.names ?? [repository.folder ?? "."];
    const ids = await pickaxe(repository, { text, tip: tip.id, paths }, scope.call.signal);
    const where = histories.length > 1 ? ` in ${repository.folder ?? "."}/` : "";
    return listed(scope, history, ids, `added or removed it${where}, oldest first`);
  });
  const withHits = found.filter(({ passages }) => passages.length > 0);
  const notes = (withHits.length > 0 ? withHits : found.slice(0, 1)).map(({ note }) => note);
  return { passages: withHits.flatMap(({ passages }) => passages), note: notes.join("; ") };
}

export async function fileHistory(scope: StepScope, input: { path: string }): Promise<StepResult> {
  const path = normalisePath(scope.workspace, input.path);
  const history = await openHistory(scope.workspace, { ref: scope.ref, path }, scope.call);
  const { ids } = history.path ?? (await pathHistory(history.repository, history.tip, path, scope.call));
  return listed(scope, history, ids, "changed it, newest first");
}

export async function vectorSearch(
  scope: StepScope,
  { query, path }: { query: string; path?: string },
): Promise<StepResult> {
  const { call } = scope;
  const histories = await historiesOf(scope, path);
  const nominations = await inEach(histories, call, (history) => nominateByMeaning(history, query, call));
  const nominated = new Map(nominations.flatMap((each) => [...each]));
  const ranking = await rankAcross(histories, { text: query, limit: MOST_FOUND_COMMITS, nominated }, call);
  const { commits = [], searched = 0 } = ranking ?? {};
  const messages = commits.flatMap(({ commit }) => bestFor(query, shownOf(commit.message, "")).slice(0, 1));
  const posts = path || !histories[0] ? [] : await searchReadThreads(scope, histories[0].repository, query);
  return { passages: [...messages, ...posts], note: `searched ${counted(searched, "commit")}, best first` };
}

/** Of a source file, the comments. */
export async function readDoc(
  scope: StepScope,
  input: { path: string; query?: string; commit?: string },
): Promise<StepResult> {
  const { workspace, call } = scope;
  const commit = await resolveRef(
    workspace,
    await refAt(scope, input.commit, input.path),
    normalisePath(workspace, input.path),
  );
  const path = await resolveFile(workspace, input.path, call, commit);
  const read = async (kind: "doc" | "comment") =>
    commit
      ? committedSource(await workspace.repository(path), commit, path, kind)
      : workingSource(workspace.root, path, kind);
  const source = await read(isProse(path) || /(?:^|\/)[A-Z]+$/.test(path) ? "doc" : "comment");
  if (!source) throw new CouldNotLook("skippedFile", `${path} is not text, or is too large to read whole`);
  const isDoc = source.address.kind === "doc";
  const all = isDoc
    ? shownOfDoc(source)
    : commentsOf(path, source.text).flatMap((comment) => shownOf(source, "", comment));
  const passages = input.query ? bestFor(input.query, all, { matchingOnly: true }) : all;
  return { passages, note: `${isDoc ? "its prose" : "its comments"}${input.query ? " that match, best first" : ""}` };
}

async function refAt(scope: StepScope, commit: string | undefined, file: string): Promise<string | undefined> {
  return commit ? (await commitIn(scope, commit, normalisePath(scope.workspace, file))).commit.id : scope.ref;
}

/** With no path, that of the repository whose code is being investigated, or else all of them. */
async function historiesOf(
  { workspace, call, ref, path: home }: StepScope,
  given: string | undefined,
): Promise<History[]> {
  const open = (path: string | undefined) => openHistory(workspace, { ref, path }, call);
  if (given === undefined && home !== undefined) return [await open((await workspace.repository(home)).folder)];
  const path = given && normalisePath(workspace, given);
  return inEachRepository(workspace, { path, prefersOuter: ref !== undefined }, call, open);
}

/** A cut-off commit seems to have added everything, so it is a gap and not a result. */
async function listed(
  { call }: StepScope,
  { repository, tip }: History,
  all: readonly string[],
  did: string,
): Promise<StepResult> {
  if (tip.cutOff.size > 0) call.addGap("shallowClone", shallowClone().gap.detail);
  const ids = all.filter((id) => !tip.cutOff.has(id));
  const commits = await Promise.all(ids.slice(0, MOST_LISTED_COMMITS).map((id) => readCommit(repository, id)));
  const rest = ids.length > commits.length ? `; only the first ${commits.length} are listed, so narrow the search` : "";
  return {
    passages: commits.flatMap((commit) => headOf(commit, "")),
    note: `${counted(ids.length, "commit")} ${did}${rest}`,
  };
}

/** `get_commit` shows the other passages. */
function headOf(commit: Commit, caption: string): ShownPassage[] {
  return shownOf(commit.message, caption).slice(0, 1);
}
