/**
 * Ranks files in three rounds, each dearer and over fewer: every file by its postings, a shortlist by its name and
 * its importers, and the best of those by reading them. Nothing is parsed.
 */
import type { Call } from "../evidence/call.js";
import { compareText, type Signal, scoreOf } from "../evidence/signals.js";
import type { Mention } from "./bug-report.js";
import { definedNames, fileNameMatch, importShare, mentionedFiles, termMatches } from "./file-signals.js";
import type { IndexedFile } from "./index/code-index.js";
import type { Matches } from "./matching.js";
import { type OpenFile, openFile } from "./open-file.js";
import { type Passage, passagesOf } from "./passages.js";
import type { Search } from "./request.js";
import { roleOf } from "./roles.js";
import { FILE_WEIGHTS, ROLE_DISCOUNTS, signalsOf } from "./weights.js";

type Measures = Partial<Record<keyof typeof FILE_WEIGHTS, number>>;
type Candidate = { file: IndexedFile; measures: Measures; mentions: Mention[]; signals: Signal[]; score: number };
export type RankedFile = Candidate & { opened: OpenFile; matches: Matches; passages: Passage[] };

const SHORTLIST = 60;

/** At least the best `count` files that match at all, best first, and how many match. */
export async function rankFiles(
  search: Search,
  count: number,
  call: Call,
): Promise<{ files: RankedFile[]; matching: number }> {
  const { candidates, matching } = byPostings(search, Math.max(SHORTLIST, 2 * count));
  const shortlist = byName(search, candidates).slice(0, Math.max(count, 15));
  return { files: await byReading(search, shortlist, call), matching };
}

function byPostings(search: Search, count: number): { candidates: Candidate[]; matching: number } {
  const { index, matcher, query, isInScope } = search;
  const mentioned = mentionedFiles(index, query);
  const columns = {
    termMatch: termMatches(index, matcher, "body", 2, 0.6),
    definitionTerms: termMatches(index, matcher, "definition", 1, 0.3),
    pathTerms: termMatches(index, matcher, "path", 0.01, 0),
    opening: termMatches(index, matcher, "opening", 1, 0),
    definesName: definedNames(index, query, "defines"),
    definesType: definedNames(index, query, "definesType"),
    mentioned: new Float32Array(index.files.length),
  };
  for (const [number, { weight }] of mentioned) columns.mentioned[number] = weight;
  const numbers: number[] = [];
  let best = 0;
  index.files.forEach(({ path }, number) => {
    const matches = columns.termMatch[number]! + columns.pathTerms[number]! + columns.definesName[number]! > 0;
    if (!matches || !isInScope(path)) return;
    numbers.push(number);
    best = Math.max(best, columns.termMatch[number]!);
  });
  // A long query is never matched whole, so shares of it are measured against the best that any file does.
  for (const name of ["termMatch", "definitionTerms", "pathTerms", "opening"] as const) {
    for (const number of numbers) columns[name][number]! /= best || 1;
  }
  const named = Object.entries(columns) as [keyof typeof columns, Float32Array][];
  const scores = new Float64Array(numbers.length);
  for (const [name, column] of named) {
    const weight = FILE_WEIGHTS[name];
    for (let i = 0; i < numbers.length; i++) scores[i]! += weight * column[numbers[i]!]!;
  }
  for (let i = 0; i < numbers.length; i++) scores[i]! *= 1 - discountOf(search, index.files[numbers[i]!]!);
  const least = scores.toSorted().at(-count) ?? 0;
  const chosen = [...numbers.keys()].filter((i) => scores[i]! >= least).sort((a, b) => scores[b]! - scores[a]!);
  const candidates = chosen.slice(0, count).map((i) => {
    const number = numbers[i]!;
    const measures = Object.fromEntries(named.map(([name, column]) => [name, column[number]]));
    return {
      file: index.files[number]!,
      measures,
      mentions: mentioned.get(number)?.mentions ?? [],
      signals: [],
      score: 0,
    };
  });
  return { candidates, matching: numbers.length };
}

function byName(search: Search, candidates: Candidate[]): Candidate[] {
  for (const { file, measures } of candidates) {
    const { ofName, ofQuery } = fileNameMatch(search.matcher, file.path);
    measures.fileName = ofName ** 1 * ofQuery ** 0.5;
    measures.fileNameQ = ofQuery;
    measures.imported = importShare(search.index, file.path);
    measures.size = Math.log1p(file.lengths.defines) / 6;
    measures.bytes = Math.log1p(file.size / 500) / 6;
    measures.depth = 1 / file.path.split("/").length;
  }
  return ranked(search, candidates);
}

async function byReading(search: Search, candidates: Candidate[], call: Call): Promise<RankedFile[]> {
  const { workspace, matcher, query } = search;
  const files: RankedFile[] = [];
  for (const candidate of candidates) {
    await call.breathe();
    const opened = openFile(workspace, candidate.file, call);
    if (!opened) continue;
    const matches = matcher.matchesIn(opened.text);
    files.push({ ...candidate, opened, matches, passages: passagesOf(matcher, opened, matches) });
  }
  const most = (passages: Passage[], measure: "terms" | "phrases" | "nameMatch") =>
    passages.reduce((best, passage) => Math.max(best, passage[measure]), 0);
  const best = Math.max(...files.map(({ passages }) => most(passages, "terms"))) || 1;
  for (const { measures, passages } of files) {
    measures.bestPassage = most(passages, "terms") / best;
    measures.phrases = most(passages, "phrases");
    measures.bestName = most(passages, "nameMatch") / best;
    measures.top3 =
      passages
        .map((p) => p.terms)
        .sort((a, b) => b - a)
        .slice(0, 4)
        .reduce((a, b) => a + b, 0) /
      4 /
      best;
  }
  for (const text of query.quotedTexts) {
    const holders = files.filter(({ opened }) => opened.text.includes(text));
    for (const { measures } of holders) measures.quotedText = Math.max(measures.quotedText ?? 0, 1 / holders.length);
  }
  return ranked(search, files);
}

export function ranked<C extends Candidate>(search: Search, candidates: C[]): C[] {
  for (const candidate of candidates) {
    const signals = signalsOf(candidate.measures, FILE_WEIGHTS);
    const discount = discountOf(search, candidate.file);
    if (discount > 0) signals.push({ name: `${roleOf(candidate.file)}File`, points: -discount * scoreOf(signals) });
    candidate.signals = signals;
    candidate.score = scoreOf(signals);
  }
  return candidates.sort((a, b) => b.score - a.score || compareText(a.file.path, b.file.path));
}

/** The share of its score that a file loses for not being the kind of file that was asked for. */
function discountOf({ query }: Search, file: IndexedFile): number {
  const role = roleOf(file);
  const isNamed = !query.isReport && query.mentions.some(({ path }) => `/${file.path}`.endsWith(`/${path}`));
  return isNamed || query.roles.has(role) ? 0 : ROLE_DISCOUNTS[role];
}
