/** What words say of a commit or of some code: whether it is a fix, and of what sort. */
import type { Commit } from "../../git/commit.js";
import { isRevert } from "../../git/reverts.js";
import { withoutTrailers } from "../../git/trailers.js";
import { routineOf } from "../../history/index/routine.js";

/** Gravest first. */
export const SORTS = ["security", "revert", "bugFix", "workaround", "compatibility", "performance"] as const;
export type Sort = (typeof SORTS)[number];

const anyOf = (list: string) => new RegExp(`\\b(?:${list.trim().split(/,\s+/).join("|")})\\b`, "i");

/** Words that mark a fix wherever they stand in a message or a comment. */
const HARMS: [Sort, RegExp][] = [
  [
    "security",
    anyOf(`insecure, security, vulnerab\\w+, exploit\\w*, attack\\w*, malicious\\w*, untrusted, xss, csrf, ssrf, redos,
    (?:sql|script|header|command|code) injection, denial of service, cve, ghsa, (?:path|directory) traversal, spoof\\w*`),
  ],
  ["workaround", anyOf("work(?:s|ed|ing)?[- ]?arounds?, (?:a|known|upstream) bug in")],
  [
    "bugFix",
    anyOf(`bugs?, regression, crash\\w*, panic\\w*, segfault\\w*, leak\\w*, hangs?, hanging, deadlock\\w*, races?, racy,
    (?:over|under)flow\\w*, corrupt\\w*, infinite, use[- ]after[- ]free, out[- ]of[- ](?:bounds|memory), npe, data loss`),
  ],
];
/** In a subject or a stated reason, these are enough too. */
const FAULTS: [Sort, RegExp][] = [
  [
    "bugFix",
    anyOf(`(?:bug|hot)?fix(?:e[sd]|ing)?, prevent\\w*, avoid\\w*, guard\\w*, correct(?:ly|ed|s)?, properly, wrong\\w*, incorrect\\w*,
    broken?, breaks?, fail\\w*, otherwise, repair\\w*, (?:do not|don'?t|never|stop) \\w+, ensure[sd]?`),
  ],
  ["compatibility", anyOf("(?:in)?compatib\\w+, portab\\w+, interop\\w*")],
  ["performance", anyOf("perf, performance, slow(?:er|ly|down|ness)?, quadratic")],
];
const CLOSES_ISSUE = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+\S*(?:#|\/issues\/|[A-Z]-)\d+/i;
/** The issue that such a commit closes is a request. */
const ADDITION = /^\W*(?:add|implement|introduce|create|support)/i;
/** What is fixed there is not how the program behaves. Formatting that has an object, such as a URL, is behaviour. */
const COSMETIC = anyOf(
  "typos?, spelling, grammar, wording, \\w*lint\\w*, rubocop, clippy, flake8, mypy, format(?:ting)?(?! (?!in\\b|of\\b|and\\b|with\\b|issue|error)\\w), whitespace, indentation, fix\\w* (?:\\S+ ){0,4}warnings?",
);
const NO_FIX = /^\W*(?:feat|docs?|style|refactor|tests?|ci)\b[^:]{0,40}:/i;
const TIDYING = anyOf("refactor\\w*, clean ?up, simplif\\w+, renam\\w+, upgrade\\w*, bump\\w*");
const MOST_LISTED = 8;

export function namesHarm(text: string): boolean {
  return sortOf(text, HARMS) !== undefined;
}

/** By its subject, the issue that it closes, or a harm that its body names. */
export function sortOfCommit({ subject, message }: Commit): Sort | undefined {
  if (isRevert(subject)) return "revert";
  if (NO_FIX.test(subject)) return sortOf(subject, HARMS);
  const text = withoutTrailers(message.text);
  return (
    sortOf(text, HARMS) ??
    sortOf(subject, FAULTS) ??
    (CLOSES_ISSUE.test(text) && !ADDITION.test(subject) ? "bugFix" : undefined)
  );
}

/** Its subject does not rule it out, so a test that came with it, or a reason in its thread, can make it one. */
export function mayBeFix({ subject }: Commit): boolean {
  return !NO_FIX.test(subject) && !TIDYING.test(subject);
}

/** For the words that state why some code is there. */
export function sortOfReason(reason: string): Sort | undefined {
  return sortOf(reason, [...HARMS, ...FAULTS]);
}

/** Releases, bumps and tidying are not kept for their effect. A long list under a version is a release's notes. */
export function isRoutine({ subject, message }: Commit): boolean {
  const isNotes = /\d+\.\d+\.\d+/.test(subject) && (message.text.match(/^[*-] /gm)?.length ?? 0) > MOST_LISTED;
  return isNotes || routineOf(subject, []) !== undefined || (COSMETIC.test(subject) && !namesHarm(subject));
}

function sortOf(text: string, table: readonly [Sort, RegExp][]): Sort | undefined {
  return table.find(([, pattern]) => pattern.test(text))?.[0];
}
