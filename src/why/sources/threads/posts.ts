/** A post as gathered texts. An opening post inherits the facts of the commit or comment that led to its thread. */
import type { Post } from "../../../forge/forge.js";
import type { Extent } from "../../../text/lines.js";
import { type Features, fewness } from "../../rank/features.js";
import type { Gathered } from "../gathered.js";
import type { Link } from "./links.js";
import { isAboutThread, pointOf, questionFeatures } from "./talk.js";

/** How a post was reached. With no `link`, by its words. `among` counts the replies in its thread, where they were read. */
export type Reached = { link?: Link; among?: number };

const LONG_THREAD_POSTS = 500;
const QUOTED_BLOCK = /(?:^[ \t]*>.*\n?)+|^bq\. .*\n?|\{quote\}[^]*?\{quote\}/gm;

/** None for a bot's post, or for talk about the thread itself. A reply that quotes gives one text for each quote. */
export function gatheredPosts(post: Post, { link, among = 0 }: Reached = {}): Gathered[] {
  const { source, isOpening, onCode, title, thread } = post;
  if (post.isBot || (!isOpening && isAboutThread(source.text))) return [];
  const start = link?.start;
  const place = onCode && link?.relation === "brought" ? start?.written?.featuresOf(onCode) : undefined;
  const role = link && !link.confirmed ? "link unconfirmed" : place?.reviewOnLine ? "on this code" : "";
  // "See also #12" in a message may be about anything, but a comment at the code points at its reason.
  const isOnlyNamed = link && ((link.relation === "named" && start?.commit) || !link.confirmed);
  const shared = { post: 1, namedThread: Number(Boolean(isOnlyNamed)), linkedThread: Number(Boolean(link)) };
  const about = { source, role, commit: start?.commit, tests: start?.tests, lineage: start?.lineage };
  if (isOpening) {
    const wholeBranch = Number(link !== undefined && (speaksForMore(link.via ?? link) || link.among > 1));
    const facts = { ...start?.facts, ...shared, wholeBranch, report: Number(source.address.kind !== "pull_request") };
    return [{ ...about, facts, code: start?.code, inThread: { thread, title } }];
  }
  const mergedAt = (link?.via ?? link)?.thread.change?.mergedAt;
  const quotesCode = start?.written?.quotedIn(source.text.replace(QUOTED_BLOCK, "")) ?? 0;
  // A reply has little else to be about in the thread of a small change or of a comment, or where it is at the code.
  const { fewOtherLines = 0, fewFiles = 0, commentAbove = 0 } = (link && !isOnlyNamed && start?.facts) || {};
  const focus = Math.max(commentAbove, place?.reviewNearby ?? 0, quotesCode);
  const facts: Features = {
    fewOtherLines: Math.max(fewOtherLines, focus),
    fewFiles: Math.max(fewFiles, focus),
    ...shared,
    ...place,
    reply: 1,
    quotesCode,
    reviewOfCode: Number(onCode !== undefined),
    byOpener: Number(Boolean(post.isByOpener)),
    inLongThread: 1 - fewness(among, LONG_THREAD_POSTS),
    inThreadOfWriter: start?.facts.wroteLine ?? 0,
    afterMerge: Number(mergedAt !== undefined && (source.address.date ?? "") > mergedAt),
    ...(place?.reviewNearby && { onMatchingCode: place.reviewNearby * (start?.facts.onMatchingCode ?? 0) }),
  };
  const reviewed = onCode && [onCode.path, ...onCode.above, ...onCode.lines].join("\n");
  // A line is compared with what its commit changed, and a question with what the post was written under.
  const code = start?.written && !start.facts.onMatchingCode ? start.code : { added: reviewed, near: title };
  return answersIn(source.text, post.inReplyTo).map(({ within, answers }) => {
    const point = answers ? pointOf(answers) : "";
    const inThread = { thread, title, answered: answers };
    const answersOnCode = start?.written?.quotedIn(answers ?? "") ?? 0;
    const own = { ...facts, ...questionFeatures(point), answersOnCode };
    return { ...about, within, code, inThread, title: point, facts: own };
  });
}

/** The stretches between a reply's quotes, each with what it answers. */
function answersIn(text: string, inReplyTo: string | undefined): { within?: Extent; answers?: string }[] {
  const quotes = [...text.matchAll(QUOTED_BLOCK)].filter(({ index }) => !isInFence(text, index));
  if (quotes.length === 0) return [{ answers: inReplyTo }];
  return [undefined, ...quotes]
    .map((quote, at) => ({
      within: { start: quote ? quote.index + quote[0].length : 0, end: quotes[at]?.index ?? text.length },
      answers: quote ? quote[0].replace(/^[ \t>]+|^bq\. |\{quote\}/gm, "") : inReplyTo,
    }))
    .filter(({ within }) => within.start < within.end);
}

function isInFence(text: string, offset: number): boolean {
  return text.slice(0, offset).split("```").length % 2 === 0;
}

/** Whether a pull request has other commits than this one. */
function speaksForMore({ start, thread }: Link): boolean {
  const isSquash = start.commit?.subject.trimEnd().endsWith(`(#${thread.number})`);
  return !isSquash && (thread.change?.commits ?? 1) > 1;
}
