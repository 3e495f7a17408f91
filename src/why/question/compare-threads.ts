/** The features that compare a post's whole thread with a question. An answer seldom has the words, but its thread does. */
import { type Features, fewness } from "../rank/features.js";
import type { Read } from "../rank/measure.js";
import type { Gathered } from "../sources/gathered.js";
import type { AskedMatcher, Held } from "./asked.js";

/** A thread matches as well as this many of its best posts do. */
const BEST_POSTS = 3;
/** A thread's share of the question is divided by the best one's, or by this if even that is less. */
const WEAKEST_BEST = 0.2;
const MANY_POSTS = 200;

/** Gives no features for a passage that is not in a post. */
export function threadComparer(
  matcher: AskedMatcher,
  heldBy: (text?: string) => Held,
  passages: readonly Read[],
): (passage: Read) => Features {
  const threads = new Map<string, { title: number; posts: Map<Gathered, Held[]> }>();
  const heldIn = ({ passage }: Read) => passage.sentences.map(({ text }) => heldBy(text));
  for (const read of passages) {
    const { inThread } = read.gathered;
    if (!inThread) continue;
    const thread = threads.get(inThread.thread) ?? { title: matcher.share(heldBy(inThread.title)), posts: new Map() };
    thread.posts.set(read.gathered, [...(thread.posts.get(read.gathered) ?? []), ...heldIn(read)]);
    threads.set(inThread.thread, thread);
  }
  const matches = new Map(
    [...threads].map(([label, { title, posts }]) => {
      const shares = [...posts.values()].map((held) => matcher.share(...held)).sort((a, b) => b - a);
      const best = shares.slice(0, BEST_POSTS).reduce((sum, share) => sum + share, 0) / BEST_POSTS;
      return [label, { title, best, count: posts.size }];
    }),
  );
  const bestOf = (part: "title" | "best") => Math.max(WEAKEST_BEST, ...[...matches.values()].map((each) => each[part]));
  const [bestTitle, bestThread] = [bestOf("title"), bestOf("best")];
  return (read) => {
    const { inThread } = read.gathered;
    const match = inThread && matches.get(inThread.thread);
    if (!match) return {};
    return {
      askedInPost: matcher.share(...heldIn(read)),
      askedInExchange: matcher.share(heldBy(inThread.title), heldBy(inThread.answered), ...heldIn(read)),
      threadTitleNearBest: match.title / bestTitle,
      threadNearBest: match.best / bestThread,
      oneOfFewPosts: fewness(match.count, MANY_POSTS),
    };
  };
}
