/** Turns what a service gave into posts, in one form for all services. */
import * as z from "zod/mini";
import { Source } from "../../evidence/source.js";
import { withLf } from "../../text/decode.js";
import { type CodeAnchor, nameOf, type Post, type ThreadKind, type ThreadRef } from "../forge.js";

/** A post as its service gave it. */
export type PostData = Pick<Post, "conversation"> & {
  url: string;
  body?: string | null;
  /** Undefined for a deleted user. */
  author?: string;
  isBot?: boolean;
  date: string;
  isReview?: boolean;
  onCode?: CodeAnchor;
};

/** A post as the cache holds it. */
export type PostRecord = Omit<Post, "source"> & {
  kind: ThreadKind | "review" | "thread_comment";
  url: string;
  author: string;
  date: string;
  text: string;
};
type PostContext = Pick<Post, "thread" | "title"> & { ref: ThreadRef & { kind: ThreadKind } };

/** It becomes a link on the web page, so no other scheme will do. */
export const WebUrl = z.string().check(z.regex(/^https?:\/\/\S+$/));
export const Time = z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time))));

const LINES_SHOWN_ABOVE = 3;
const KIND_WORDS = { pull_request: "PR", issue: "issue", discussion: "discussion", ticket: "ticket" };

export function postOf({ kind, url, author, date, text, ...post }: PostRecord): Post {
  return { ...post, source: new Source({ kind, url, author, date }, text) };
}

export function recordOf(within: PostContext, written: PostData, isOpening = false): PostRecord {
  // The forges' own pages call a deleted user "ghost".
  const { url, body, author = "ghost", isBot, date, isReview, conversation, onCode } = written;
  const { kind } = within.ref;
  return {
    ...within,
    kind: isOpening || kind === "discussion" ? kind : isReview || onCode ? "review" : "thread_comment",
    isOpening,
    url,
    author,
    date: inUtc(date),
    text: withLf([isOpening && within.title, body].filter(Boolean).join("\n\n")),
    isBot: Boolean(isBot) || author.endsWith("[bot]"),
    conversation,
    onCode,
  };
}

/** One form for every service, so that times can be compared as text. */
export function inUtc(time: string): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** `repo` is given only where it is not the project's own. */
export function labelOf(ref: ThreadRef & { kind: ThreadKind }): string {
  return `${ref.mark === "!" ? "MR" : KIND_WORDS[ref.kind]} ${nameOf(ref)}`;
}

/** A comment's hunk ends on the `count` lines that it was written on. Their text outlives a rebase, which numbers do not. */
export function anchorInHunk(path: string, hunk: string, count = 1): CodeAnchor {
  // The hunk's header and "\ No newline at end of file" are no lines of the file.
  const shown = withLf(hunk)
    .replace(/\n$/, "")
    .split("\n")
    .slice(1)
    .filter((line) => !line.startsWith("\\"));
  const isRemoved = shown.at(-1)?.startsWith("-");
  const side = shown.filter((line) => !line.startsWith(isRemoved ? "+" : "-")).map((line) => line.slice(1));
  return anchorAtEnd(path, side, count);
}

export function anchorAtEnd(path: string, lines: readonly string[], count: number): CodeAnchor {
  return { path, lines: lines.slice(-count), above: lines.slice(-count - LINES_SHOWN_ABOVE, -count) };
}
