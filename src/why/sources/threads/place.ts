/** Where a post stands in the code that was merged. It was written on a draft, so the lines need only be alike. */
import { posix } from "node:path";
import type { CodeAnchor } from "../../../forge/forge.js";
import type { Lineage, TracedPlace } from "../../../lineage/types.js";
import { wordsOf } from "../../../text/terms.js";
import { type Features, fewness } from "../../rank/features.js";

/** The traced code as one commit left it. */
export type WrittenCode = {
  featuresOf(anchor: CodeAnchor): Features;
  /** From 0 to 1: how surely the code in a post is this code, as when the post proposed it. */
  quotedIn(post: string): number;
};

/** Below this, the comment is on code that did not survive its review. */
const LEAST_LIKENESS = 0.3;
/** The commented line counts as much as this many of those above it. It may be the very one that the review changed. */
const OWN_LINE_WEIGHT = 2;
const FAR_LINES = 30;
/** One word, such as `return`, is on many lines. */
const LEAST_TELLING_WORDS = 2;
const CODE_IN_POST = /```[^]*?(?:```|$)|`[^`\n]+`/g;

export function writtenCode({ repository, unit }: Lineage, place: TracedPlace): WrittenCode {
  const { fileText, startLine, endLine } = place;
  const name = posix.basename(repository.toGitPath(place.path));
  let lines: Set<string>[] | undefined;
  const known = new Map<string, Features>();
  const featuresOf = (anchor: CodeAnchor): Features => {
    // Files are moved during a review, and seldom renamed.
    if (posix.basename(anchor.path) !== name) return {};
    if (unit === "file") return anchor.lines.length === 0 ? { reviewOnLine: 1 } : {};
    const { line: last, likeness } = likeliestLine(anchor, (lines ??= fileText.split("\n").map(tokensOf)), startLine);
    if (likeness < LEAST_LIKENESS) return {};
    const first = last - anchor.lines.length + 1;
    const distance = Math.max(0, startLine - last, first - endLine);
    // One comment on many lines, or on one of many, says less of the code that was asked about.
    const focus =
      fewness(anchor.lines.length - 1, 10 * FAR_LINES) * fewness(Math.max(0, first - startLine), 10 * FAR_LINES);
    const near = distance < FAR_LINES && { reviewNearby: Math.sqrt(likeness) * fewness(distance, FAR_LINES) };
    return { ...near, ...(distance === 0 && { reviewOnLine: likeness * focus }) };
  };
  const head = tokensOf(place.text.split("\n", 1)[0] ?? "");
  return {
    quotedIn(post) {
      const quoted = [...post.matchAll(CODE_IN_POST)].flatMap(([code]) => code.split("\n"));
      if (unit === "file" || head.size < LEAST_TELLING_WORDS || quoted.length === 0) return 0;
      const likeness = quoted.reduce((most, line) => Math.max(most, likenessOf(head, tokensOf(line))), 0);
      // A whole patch holds every line.
      return Math.max(0, 2 * likeness - 1) * fewness(quoted.length - 1, 10 * FAR_LINES);
    },
    featuresOf(anchor) {
      const key = JSON.stringify(anchor);
      return known.get(key) ?? known.set(key, featuresOf(anchor)).get(key)!;
    },
  };
}

/** The line on which the comment's lines, with those above them, fit best. Of equals, the one nearest to `near`. */
function likeliestLine({ lines, above }: CodeAnchor, file: readonly Set<string>[], near: number) {
  const shown = [...above, ...lines].slice(-4).map(tokensOf).toReversed();
  const weights = shown.map((tokens, up) => (tokens.size === 0 ? 0 : up === 0 ? OWN_LINE_WEIGHT : 1));
  const whole = weights.reduce((sum: number, weight) => sum + weight, 0);
  let best = { line: 0, likeness: 0 };
  for (let line = 1; line <= file.length && whole > 0; line++) {
    const fits = shown.map((tokens, up) => likenessOf(tokens, file[line - 1 - up]));
    const together = fits.reduce((sum, fit, up) => sum + fit * (weights[up] ?? 0), 0) / whole;
    // A line that is still the same says enough alone, unless it is as common as `return;`.
    const likeness = Math.max(together, (shown[0]?.size ?? 0) > 2 ? (3 * (fits[0] ?? 0) ** 2 + together) / 4 : 0);
    const isNearer = likeness === best.likeness && Math.abs(line - near) < Math.abs(best.line - near);
    if (likeness > best.likeness || isNearer) best = { line, likeness };
  }
  return best;
}

function tokensOf(line: string): Set<string> {
  return new Set(wordsOf(line));
}

function likenessOf(a: Set<string>, b: Set<string> | undefined): number {
  let shared = 0;
  for (const token of a) if (b?.has(token)) shared++;
  return shared && (2 * shared) / (a.size + (b?.size ?? 0));
}
