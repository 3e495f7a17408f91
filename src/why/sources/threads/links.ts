/** Follows a commit or a comment to its threads, and says how sure each link is. It reads no replies and judges nothing. */
import type { Call } from "../../../evidence/call.js";
import { type Forge, nameOf, type Reference, sameRepo, sameThread, type Thread } from "../../../forge/forge.js";
import { pullRequestNamedBy } from "../../../forge/references.js";
import type { Commit } from "../../../git/commit.js";
import type { Gathered } from "../gathered.js";
import type { WrittenCode } from "./place.js";

/** A message or a comment that bears on what was asked, and may lead to threads. Their posts inherit from it. */
export type ThreadStart = Pick<Gathered, "facts" | "code" | "tests" | "commit" | "lineage"> & {
  /** A commit's message, or a comment. */
  text: string;
  written?: WrittenCode;
  /** Asked only when the forge knows no pull request for the commit. */
  findMerge?: () => Promise<Commit | undefined>;
};

export type Link = {
  start: ThreadStart;
  thread: Thread;
  relation: "brought" | "closed" | "named";
  confirmed: boolean;
  /** How many threads were closed or named alongside it, itself included. */
  among: number;
  /** The pull request that leads to it, where the start does not. */
  via?: Link;
};

/** A squash or a release note names many, and nothing says which is this code's. */
const MOST_FOLLOWED = 3;
/** A thread opened this long after the commit that names it is another tracker's number. */
const LATEST_OPENING_MS = 90 * 24 * 3_600_000;

/** The pull request that brought the commit in, then what the text names. */
export async function directLinks(forge: Forge, start: ThreadStart, call: Call): Promise<Link[]> {
  const { commit } = start;
  const found = commit && (await forge.pullRequestOf(commit.id));
  const own = commit && pullNamedBy(forge, commit);
  const merge = found || own ? undefined : await call.attempt(async () => start.findMerge?.());
  const known = found ?? (merge && (await forge.pullRequestOf(merge.id)));
  const ref = known?.ref ?? own ?? (merge && pullNamedBy(forge, merge));
  const thread = ref && (await call.attempt(() => forge.thread(ref)));
  const confirmed = known ? known.confirmed : thread?.change?.mergeCommit === (merge ?? commit)?.id;
  // Some projects end a subject with the number, and not the pull request's.
  const first: Link | undefined =
    thread?.kind === "pull_request"
      ? { start, thread, relation: "brought", confirmed, among: 1 }
      : thread && { start, thread, relation: "closed", confirmed: isPlausible(thread, start), among: 1 };
  // A merge's subject has the branch's name, and so often a ticket's key.
  const inMerge = forge.referencesIn(merge?.subject ?? "").filter(({ kind }) => kind === "ticket");
  const others = [...forge.referencesIn(start.text), ...inMerge].filter((each) => !ref || !sameThread(each, ref));
  const home = first?.confirmed ? first.thread.repo : undefined;
  return [...(first ? [first] : []), ...(await follow(forge, others, { start, home }, call))];
}

/** The issues and tickets that a pull request closes. */
export async function closedLinks(forge: Forge, via: Link, call: Call): Promise<Link[]> {
  const written = forge.referencesIn(via.thread.opening.source.text).filter(isClosed);
  const listed = (await forge.closedBy(via.thread)).map((ref) => ({ ...ref, closes: true }));
  return follow(forge, [...listed, ...written], { start: via.start, via, home: via.thread.repo }, call);
}

/** The other threads of this project that a pull request names. */
export async function namedLinks(forge: Forge, via: Link, call: Call): Promise<Link[]> {
  const ours = await forge.repositories();
  const named = forge
    .referencesIn(via.thread.opening.source.text)
    .filter((each) => !isClosed(each) && (!each.repo || ours.some((repo) => sameRepo(repo, each.repo ?? ""))));
  return follow(forge, named, { start: via.start, via, home: via.thread.repo }, call);
}

/** Work on a ticket is marked by its key alone. */
function isClosed({ closes, kind }: Reference): boolean {
  return closes || kind === "ticket";
}

/** The thread that a squash or a merge says it is. */
export function pullNamedBy(forge: Forge, { message }: Commit): Reference | undefined {
  const named = pullRequestNamedBy(message.text);
  // The forge reads the name: on GitLab `#12` is an issue, and on GitHub `!12` is nothing.
  return named && forge.referencesIn(nameOf(named))[0];
}

async function follow(
  forge: Forge,
  named: readonly Reference[],
  { start, via, home }: { start: ThreadStart; via?: Link; home?: string },
  call: Call,
): Promise<Link[]> {
  const references = named.filter((each, at) => named.findIndex((other) => sameThread(other, each)) === at);
  const closingFirst = references.toSorted((a, b) => Number(isClosed(b)) - Number(isClosed(a)));
  const links = closingFirst.slice(0, MOST_FOLLOWED).map(async (reference): Promise<Link[]> => {
    const thread = await call.attempt(() => forge.thread({ ...reference, repo: reference.repo ?? home }));
    if (!thread) return [];
    const among = references.filter((other) => isClosed(other) === isClosed(reference)).length;
    const confirmed = via ? via.confirmed : isPlausible(thread, start);
    return [{ start, thread, via, among, confirmed, relation: isClosed(reference) ? "closed" : "named" }];
  });
  return (await Promise.all(links)).flat();
}

function isPlausible({ isGuess, opening }: Thread, { commit }: ThreadStart): boolean {
  const lateMs = commit ? Date.parse(opening.source.address.date ?? "") - Date.parse(commit.date) : 0;
  return !isGuess && !(lateMs > LATEST_OPENING_MS);
}
