/** What the index alone says of each file: no file is read. Every measure runs from 0 to about 1. */
import { cachedTermsOf } from "../../text/cached-terms.js";
import { partsOf } from "../../text/terms.js";
import { rarityOf } from "../../text/rarity.js";
import type { Mention } from "../query/bug-report.js";
import type { CodeIndex } from "../index/code-index.js";
import { definedTerm } from "../index/fields.js";
import { type Matcher, saturated } from "../query/matching.js";
import type { Query } from "../query/query.js";
import { CURVES, QUERY_WEIGHTS } from "../weights.js";

/** BM25 over one field, by file number. */
export function termMatches(index: CodeIndex, matcher: Matcher, field: "body" | "definition" | "path"): Float32Array {
  const curve = CURVES[field];
  const scores = new Float32Array(index.files.length);
  const lengths = index.lengthsOf(field);
  const usualLength = index.averageLengths[field] || 1;
  for (const {
    share,
    [field]: { files, counts },
  } of matcher.terms) {
    for (let i = 0; i < files.length; i++) {
      const length = lengths[files[i]!]! / usualLength;
      scores[files[i]!]! += share * saturated(counts[i]!, length, curve);
    }
  }
  return scores;
}

/** The files that define the query's names. A name that many files define says little about any of them. */
export function definedNames(index: CodeIndex, { names, guesses }: Query): Float32Array {
  const scores = new Float32Array(index.files.length);
  let total = 0;
  for (const { name, weight } of [...names, ...guesses.map(({ text }) => ({ name: text, weight: 1 }))]) {
    const { files } = index.postings("defines", definedTerm(name));
    if (files.length > 0) total += weight;
    const rarity = rarityOf(files.length, index.files.length) / rarityOf(1, index.files.length);
    for (const file of files) scores[file]! += weight * rarity;
  }
  return total > 1 ? scores.map((score) => score / Math.sqrt(total)) : scores;
}

type MentionedFile = { weight: number; mentions: Mention[] };

/** The files that stack frames and typed paths point at, by the longest end that the two paths share. */
export function mentionedFiles(index: CodeIndex, { mentions }: Query): Map<number, MentionedFile> {
  const mentioned = new Map<number, MentionedFile>();
  const resolved = new Map<string, number[]>();
  let frames = 0;
  for (const mention of mentions) {
    const files = resolved.get(mention.path) ?? filesEndingLike(index, mention.path);
    resolved.set(mention.path, files);
    if (files.length === 0) continue;
    const isFrame = mention.line !== undefined || mention.symbol !== undefined;
    const weight = (isFrame ? 1 / Math.sqrt(++frames) : 1) / files.length;
    for (const file of files) {
      const known = mentioned.get(file) ?? { weight: 0, mentions: [] };
      mentioned.set(file, {
        weight: Math.max(known.weight, weight),
        mentions: [...known.mentions, { ...mention, weight }],
      });
    }
  }
  return mentioned;
}

const MOST_NAMESAKES = 5;
const INSTALLED = /\/(?:site-packages|dist-packages|node_modules|gems|lib\/python[\d.]*)\//i;

function filesEndingLike(index: CodeIndex, path: string): number[] {
  const segments = path.split("/").reverse();
  const term = cachedTermsOf(/[\w$]+/.exec(segments[0] ?? "")?.[0] ?? "").at(-1) ?? "";
  // A file of an installed package is ours only if its folder agrees too: many packages have a `utils.py`.
  let longest = INSTALLED.test(path) ? 2 : 1;
  let best: number[] = [];
  for (const file of index.postings("path", term).files) {
    const own = index.files[file]!.path.split("/").reverse();
    let shared = 0;
    while (shared < own.length && own[shared] === segments[shared]) shared++;
    if (shared > longest) [longest, best] = [shared, []];
    if (shared === longest) best.push(file);
  }
  return best.length <= MOST_NAMESAKES ? best : [];
}

/** A file that stands for its folder. */
const FOLDER_FILE = /^(?:index|mod|init|__init__|lib|package)$/;

/** What other code would call this file: `retry` for both `net/retry.ts` and `net/retry/index.ts`. */
function moduleNameOf(path: string): string {
  const segments = path.split("/");
  const stem = (segments.at(-1) ?? "").replace(/(?<=.)\..*/, "");
  return FOLDER_FILE.test(stem) ? (segments.at(-2) ?? stem) : stem;
}

/**
 * How much of a file's name the query says, and how much of the query that is. File names are often cut short or run
 * together, so `auth` counts for "authentication", and `urldispatcher` for "dispatching".
 */
export function fileNameMatch(matcher: Matcher, path: string): number {
  const name = moduleNameOf(path);
  const parts = partsOf(name);
  const whole = parts.join("");
  const covered = parts.map(() => 0);
  let ofQuery = 0;
  for (const { term, word, share } of matcher.terms) {
    let best = 0;
    if (parts.length > 1 && (term === whole || word === whole)) covered.fill((best = 1));
    parts.forEach((part, i) => {
      const likeness = likenessOf(part, term, word);
      covered[i] = Math.min(1, covered[i]! + likeness);
      best = Math.max(best, likeness);
    });
    ofQuery += share * best;
  }
  const ofName = covered.reduce((sum, each) => sum + each, 0) / (parts.length || 1);
  return ofName * Math.sqrt(ofQuery);
}

function likenessOf(part: string, term: string, word: string): number {
  const stem = cachedTermsOf(part)[0] ?? part;
  if (stem === term) return 1;
  const isCutShort = stem.length >= 3 && word.startsWith(stem);
  const isRunTogether = term.length >= 4 && part.includes(term);
  return isCutShort || isRunTogether ? QUERY_WEIGHTS.looseFileName : 0;
}
