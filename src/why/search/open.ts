/** One commit or thread, named by its id or number: its whole message, its files and its diff. */
import type { Call } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { shortId } from "../../evidence/hash.js";
import type { Source } from "../../evidence/source.js";
import { type Forge, sameRepo } from "../../forge/forge.js";
import { forgeOf } from "../../forge/open.js";
import { ancestorIds, ancestorNamed, isAncestor } from "../../git/ancestors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { commitsNumbered } from "../../git/log/log-grep.js";
import { type FilePatch, quotablePatches } from "../../git/diff/patches.js";
import { searchedHunks } from "../../history/index/commit-words.js";
import type { History } from "../../history/history.js";
import { isAmong } from "../../history/path-history.js";
import { isSubfolder } from "../../git/repository.js";
import { isProse, roleOfPath } from "../../syntax/roles.js";
import { shown } from "../../text/display.js";
import { pullRequestOf } from "../story/entry.js";

export type NamedChange = {
  commit?: Commit;
  /** The opening post of the thread that was asked for. */
  post?: Source;
  /** The commits that a merge brought in, or that name the thread. Oldest first. */
  others: Commit[];
  /** Of the commit and the others, source first. `isShown` is false for generated files and files of secrets. */
  patches: { patch: FilePatch; isShown: boolean }[];
  notes: string[];
};

const COMMIT_ID = /^(?:commit |https?:\/\/\S+\/commits?\/)?([0-9a-f]{7,64})$/i;
const THREAD_NUMBER =
  /^(?<mark>(?:(?:PR|MR|pull request|issue) ?[#!]?|[#!]|GH-|https?:\/\/\S+\/(?:pulls?|issues|merge_requests)\/))?(?<number>[1-9]\d{0,8})(?:\/files)?$/i;
const MOST_OTHERS = 50;

/** Undefined if the query names neither, and so is a text to search for: `deadbeef` and `404` may be either. */
export async function openNamed(history: History, query: string, call: Call): Promise<NamedChange | undefined> {
  const { repository, tip } = history;
  const id = COMMIT_ID.exec(query.trim())?.[1]?.toLowerCase();
  const object = id ? await repository.objects.read(id) : undefined;
  if (id && object?.type === "commit" && object.id.startsWith(id)) {
    const opened = await withDiff(history, await readCommit(repository, object.id), [], call);
    if (opened.patches.length === 0 && isSubfolder(repository))
      throw new WhereforeError(
        "refused",
        `The commit ${shown(id)} changed nothing in this workspace`,
        "open the repository's top folder",
      );
    const isReached = await isAncestor(repository, object.id, tip.id, call.signal);
    return { ...opened, notes: isReached ? [] : ["not in this branch's history"] };
  }
  const { mark, number } = THREAD_NUMBER.exec(query.trim())?.groups ?? {};
  return number ? openThread(history, Number(number), mark, call) : undefined;
}

async function openThread(
  history: History,
  number: number,
  mark: string | undefined,
  call: Call,
): Promise<NamedChange | undefined> {
  const { workspace, repository, tip } = history;
  const forge = mark ? await forgeOf(workspace, repository, call) : undefined;
  if (mark?.startsWith("http") && !(await isOwnThread(forge, `${mark}${number}`, call))) return undefined;
  const ids = await commitsNumbered(repository, tip.id, number, MOST_OTHERS, call.signal);
  const naming = (await Promise.all(ids.map((id) => readCommit(repository, id)))).reverse();
  let commit = naming.find(({ message }) => pullRequestOf(message.text) === number);
  if (!mark && !commit) return undefined;
  const thread = await call.attempt(async () =>
    (forge ?? (await forgeOf(workspace, repository, call)))?.thread({
      number,
      kind: !mark || /!|^MR|^PR|^pull|merge_requests/i.test(mark) ? "pull_request" : undefined,
    }),
  );
  const merged = thread?.change?.mergeCommit;
  if (merged) commit ??= await ancestorNamed(repository, merged, tip.id, call.signal);
  if (!thread && naming.length === 0) return undefined;
  const opened = await withDiff(history, commit, commit ? [] : naming, call);
  return { ...opened, post: thread?.opening.source, notes: mark ? [] : [`to search for ${number}, give it in terms`] };
}

/** Another project's #12 is not ours, and the token is not for it. */
async function isOwnThread(forge: Forge | undefined, url: string, call: Call): Promise<boolean> {
  const repo = forge?.referencesIn(url)[0]?.repo;
  const ours = repo === undefined ? [] : await call.attempt(async () => forge?.repositories());
  return ours?.some((each) => sameRepo(each, repo ?? "")) ?? false;
}

async function withDiff(
  history: History,
  commit: Commit | undefined,
  naming: Commit[],
  call: Call,
): Promise<Omit<NamedChange, "notes">> {
  const { repository, path } = history;
  const [first, ...merged] = commit?.parents ?? [];
  const brought = await Promise.all(
    merged.map((tip) =>
      call.attempt(() =>
        ancestorIds(repository, { tip, except: [first as string], limit: MOST_OTHERS + 1 }, call.signal),
      ),
    ),
  );
  const ids = brought.flatMap((each) => each ?? []);
  if (commit && first && ids.length > MOST_OTHERS)
    call.addGap(
      "unavailable",
      `only the newest ${MOST_OTHERS} merged commits are read; give the range ${shortId(first)}..${shortId(commit.id)}`,
    );
  const others = [
    ...naming,
    ...(await Promise.all(
      ids
        .slice(0, MOST_OTHERS)
        .reverse()
        .map((id) => readCommit(repository, id)),
    )),
  ];
  const all = commit ? [...others, commit] : others;
  const read = await call.attempt(() => quotablePatches(repository, all, call.signal));
  const isAsked = isAmong(path?.names ?? ["."]);
  const patchesOf = ({ id }: Commit) =>
    read?.get(id)?.filter((patch) => isAsked(patch.path) || isAsked(patch.oldPath)) ?? [];
  const orderOf = ({ path }: FilePatch) => (roleOfPath(path) === "test" ? 1 : isProse(path) ? 2 : 0);
  const patches = all
    .flatMap(patchesOf)
    .sort((a, b) => orderOf(a) - orderOf(b))
    .map((patch) => ({ patch, isShown: patch.hunks.length > 0 && searchedHunks(patch).length === patch.hunks.length }));
  // What happened beside a subfolder workspace is not shown.
  const isOurs = (each: Commit) => !isSubfolder(repository) || patchesOf(each).length > 0;
  return {
    commit: patches.length > 0 || !isSubfolder(repository) ? commit : undefined,
    others: others.filter(isOurs),
    patches,
  };
}
