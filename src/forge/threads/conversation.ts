/** Which post each reply answers. A forge keeps that only for reviews, and there only by conversation. */
import { cut } from "../../text/display.js";
import type { PostRecord } from "./posts.js";

/** Enough to hold the question. */
const LONGEST_KEPT_CHARS = 1500;
/** In the main conversation, a reply is not taken to answer anything further up. */
const MOST_POSTS_BETWEEN = 10;

/** `replies` are oldest first, and `opener` is the thread's author. */
export function withContext(replies: readonly PostRecord[], opener: string | undefined): PostRecord[] {
  const conversations = new Map<string | undefined, PostRecord[]>();
  return replies.map((reply) => {
    if (reply.isBot) return reply;
    const key = reply.conversation ?? (reply.onCode && reply.url);
    const earlier = conversations.get(key) ?? [];
    conversations.set(key, [...earlier.slice(-MOST_POSTS_BETWEEN), reply]);
    const others = earlier.filter(({ author }) => author !== reply.author);
    const addressed = others.findLast(({ author }) => reply.text.includes(`@${author}`));
    const last = others.at(-1);
    const follows = key !== undefined || (last === earlier.at(-1) && last?.text.includes("?"));
    const answered = addressed ?? (follows ? last : undefined);
    return {
      ...reply,
      isByOpener: reply.author === opener,
      inReplyTo: answered && cut(answered.text, LONGEST_KEPT_CHARS),
    };
  });
}
