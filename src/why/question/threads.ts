/** The way from a question to threads: the posts that were read before, the commits that fit it, and the forge's search. */
import type { Call } from "../../evidence/call.js";
import { type Post, sameThread, type Thread } from "../../forge/forge.js";
import { forgeOf, searchReadPosts } from "../../forge/open.js";
import { leadsIn } from "../../forge/references.js";
import { type Commit, readCommit } from "../../git/commit.js";
import type { Repository } from "../../git/repository.js";
import type { History } from "../../history/history.js";
import { historyWith } from "../../history/search/across-repositories.js";
import { mergesThatBrought } from "../../lineage/merges.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { fewness } from "../rank/features.js";
import type { Inquiry } from "../rank/inquiry.js";
import { type Gathered, keyOf, textOf } from "../sources/gathered.js";
import type { ThreadsRead } from "../sources/threads/leads.js";
import type { ThreadStart } from "../sources/threads/links.js";
import { writtenCode } from "../sources/threads/place.js";
import { gatheredPosts, type Reached } from "../sources/threads/posts.js";
import { type ThreadWalk, walkThreads } from "../sources/threads/walk.js";
import type { Asked, AskedMatcher } from "./asked.js";
import { MANY_FOUND } from "./messages.js";
import type { OpenQuestion } from "./open.js";

const MOST_NOMINEES = 300;
const MOST_THREADS_READ_WHOLE = 4;
const MOST_POSTS = 400;
const MOST_FOLLOWED = 3;
/** A commit with less of the question than this is not worth a request. */
const LEAST_SHARE = 0.35;
/** A forge's search wants every word, so a long query finds nothing. */
const SEARCH_WORDS = 3;
const MOST_THREADS_FOUND = 2;

/** Adds the posts to the inquiry. */
export async function readThreadsOfQuestion(
  open: OpenQuestion,
  inquiry: Inquiry,
  threads: ThreadWalk["threads"] = "fetch",
): Promise<ThreadsRead> {
  const { workspace, histories, matcher, files } = open;
  const { call } = inquiry;
  // A forge allows few requests, so they go to the repository with the likeliest commit.
  const likeliest = inquiry.ranking.passages.find(({ gathered }) => gathered.commit)?.gathered.commit;
  const history = (likeliest && historyWith(histories, likeliest)) ?? histories[0];
  if (!history) return { threads: [], leadsIn: (text) => leadsIn(text, {}) };
  const { repository } = history;
  const own = inquiry.gathered.filter(({ commit }) => commit && historyWith(histories, commit) === history);
  const isAnswered = () => inquiry.ranking.isClaimed;
  const linked: Gathered[] = [];
  const take = (post: Post, reached: Reached) => linked.push(...gatheredPosts(post, reached));
  const read = await walkThreads(
    workspace,
    { repository, starts: () => startsAmong(own, history, matcher, call), threads, isAnswered, take },
    call,
  );
  const inTime = (posts: readonly Post[] = []) =>
    posts
      .filter(({ source }) => !files.commit || Date.parse(source.address.date ?? "") <= Date.parse(files.commit.date))
      .flatMap((post) => gatheredPosts(post));
  const terms = [...matcher.asked.words, ...matcher.asked.guessParts].map(({ text }) => text);
  // Nothing links a post that is found by its words to a path, nor to a ref but its date.
  const cached = files.path
    ? []
    : await call.attempt(() => searchReadPosts(workspace, repository, terms, MOST_NOMINEES));
  const whole = await call.attempt(() => wholeThreadsOf(open, repository, cached ?? [], call));
  for (const each of bestMatching([...linked, ...inTime(cached), ...inTime(whole)], matcher)) inquiry.add(each);
  if (cached?.length) inquiry.searched.push("threads read before");
  if (files.path || threads === "cached" || workspace.settings.offline || isAnswered()) return read;
  const found = await call.attempt(() => searchForge(open, repository, inquiry, read.threads));
  for (const each of bestMatching(inTime(found), matcher)) inquiry.add(each);
  return read;
}

/** The commits whose message and code hold most of what is asked. */
function startsAmong(
  gathered: readonly Gathered[],
  { repository, tip }: History,
  matcher: AskedMatcher,
  call: Call,
): ThreadStart[] {
  const mergeOf = async ({ id }: Commit) =>
    (await mergesThatBrought({ repository, tip: await readCommit(repository, tip.id) }, id, call))[0];
  return gathered
    .flatMap((each) => {
      const { commit, source, facts, lineage } = each;
      if (!commit || source.address.kind !== "commit" || facts.routine) return [];
      const { own, withContext } = sharesOf(each, matcher);
      const onCode = (facts.onMatchingCode ?? 0) * (facts.wroteLine ?? 0);
      if (Math.max(withContext, onCode) < LEAST_SHARE) return [];
      const place = lineage?.steps.find((step) => step.commit.id === commit.id)?.after;
      const written = lineage && place && writtenCode(lineage, place);
      const match = matcher.share(matcher.heldBy(commit.subject)) + own + withContext + 2 * onCode;
      return { ...each, text: source.text, written, findMerge: () => mergeOf(commit), match };
    })
    .sort((a, b) => b.match - a.match)
    .slice(0, MOST_FOLLOWED);
}

/** An answer seldom has the question's words, so the threads of the best finds are read whole, as far as they are cached. */
async function wholeThreadsOf(
  { workspace, matcher }: OpenQuestion,
  repository: Repository,
  found: readonly Post[],
  call: Call,
): Promise<Post[]> {
  const forge = found.length > 0 ? await forgeOf(workspace, repository, call, "cached") : undefined;
  const bestFirst = found
    .map(({ ref, title, source }) => {
      const inTitle = matcher.heldBy(title);
      return { ref, share: matcher.share(inTitle) + matcher.share(inTitle, matcher.heldBy(source.text)) };
    })
    .sort((a, b) => b.share - a.share);
  const refs = bestFirst.filter(({ ref }, at) => bestFirst.findIndex((other) => sameThread(other.ref, ref)) === at);
  const posts: Post[] = [];
  for (const { ref } of refs.slice(0, MOST_THREADS_READ_WHOLE)) {
    const thread = await forge?.thread(ref);
    if (forge && thread) posts.push(thread.opening, ...(await forge.replies(thread)));
  }
  return posts;
}

/** The posts that hold most of what is asked. A post that is listed twice keeps the facts of its first entry. */
function bestMatching(posts: readonly Gathered[], matcher: AskedMatcher): Gathered[] {
  return [...new Map(posts.toReversed().map((each) => [keyOf(each), each])).values()]
    .map((each) => {
      const { own, withContext } = sharesOf(each, matcher);
      return { each, match: own + withContext + (each.facts.onMatchingCode ?? 0) / 2 };
    })
    .filter(({ match }) => match > 0)
    .sort((a, b) => b.match - a.match)
    .slice(0, MOST_POSTS)
    .map(({ each }, place) => ({ ...each, facts: { ...each.facts, foundFirst: fewness(place, MANY_FOUND) } }));
}

/** How much of what is asked a text holds: with what it answers, and also with its thread's title and its code. */
function sharesOf({ source, within, title, code }: Gathered, matcher: AskedMatcher) {
  const own = matcher.heldBy(`${title ?? ""}\n${textOf({ source, within })}`);
  const context = matcher.heldBy([code?.added, code?.removed, code?.near].join("\n"));
  return { own: matcher.share(own), withContext: matcher.share(own, context) };
}

/** The posts of the best threads that the forge's own search finds, unless all were read ahead. Adds those to `opened`. */
async function searchForge(
  { workspace, matcher }: OpenQuestion,
  repository: Repository,
  { call, searched }: Inquiry,
  opened: Thread[],
): Promise<Post[]> {
  const forge = await forgeOf(workspace, repository, call);
  if (!forge || forge.cached() === "all") return [];
  const found: Post[] = [];
  for (const words of searchesFor(matcher.asked))
    if (found.length < MOST_THREADS_FOUND) found.push(...(await forge.search(words)));
  searched.push("the forge's search");
  const shareOf = ({ title }: Post) => matcher.share(matcher.heldBy(title));
  const best = found
    .filter(
      ({ ref }, at) =>
        found.findIndex((other) => sameThread(other.ref, ref)) === at && !opened.some((each) => sameThread(each, ref)),
    )
    .sort((a, b) => shareOf(b) - shareOf(a))
    .slice(0, (await forge.isFrugal()) ? 1 : MOST_THREADS_FOUND);
  const threads = (await Promise.all(best.map(({ ref }) => call.attempt(() => forge.thread(ref))))).filter(
    (each) => each !== undefined,
  );
  opened.push(...threads);
  return [...found, ...(await Promise.all(threads.map((thread) => forge.replies(thread)))).flat()];
}

/** The question's rarest words as they were typed, and failing those the rarest guess. */
function searchesFor({ question, words, guesses }: Asked): string[][] {
  const worthOf = (word: string) =>
    Math.max(0, ...words.filter(({ text }) => keyTermsOf(word).includes(text)).map(({ worth }) => worth));
  const rarest = [...new Set(wordsOf(question))]
    .filter((word) => worthOf(word) > 0)
    .sort((a, b) => worthOf(b) - worthOf(a));
  const [guess] = guesses.toSorted((a, b) => b.worth - a.worth);
  return [rarest.slice(0, SEARCH_WORDS), guess ? [guess.text] : rarest.slice(0, rarest.length > 1 ? 1 : 0)].filter(
    (each) => each.length > 0,
  );
}
