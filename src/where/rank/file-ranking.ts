/**
 * Ranks files in three rounds, each dearer and over fewer: every file by its postings, a shortlist by its name and
 * place, and the best of those by reading them. Nothing is parsed.
 */
import type { Call } from "../../evidence/call.js";
import { compareText, type Signal, scoreOf } from "../../evidence/signals.js";
import type { Mention } from "../query/bug-report.js";
import { definedNames, fileNameMatch, mentionedFiles, termMatches } from "./file-signals.js";
import type { IndexedFile } from "../index/code-index.js";
import type { Matches } from "../query/matching.js";
import { type MatchedLine, matchedLinesOf } from "./matched-lines.js";
import { meaningOfFiles } from "./meaning.js";
import { type OpenFile, openFile } from "../files/open-file.js";
import { type CodePassage, passagesOf } from "./passages.js";
import type { CodeSearch } from "../query/request.js";
import { roleOf } from "../files/roles.js";
import { FILE_WEIGHTS, GUESSED_FILE_WEIGHTS, ROLE_DISCOUNTS, signalsOf } from "../weights.js";

type Measures = Partial<Record<keyof typeof FILE_WEIGHTS, number>>;
/** `number` is the file's place in the index, if that is at hand. */
type FileCandidate = { file: IndexedFile; number?: number; measures: Measures; mentions: Mention[] };
type FileScore = { signals: Signal[]; score: number; isDiscounted: boolean };
export type RankedFile = FileCandidate &
  FileScore & { opened: OpenFile; matches: Matches; matched: MatchedLine[]; passages: CodePassage[] };

const SHORTLIST = 60;
const FEWEST_READ = 12;
const COUNTED_PASSAGES = 4;
/** A file that defines this many names has all of `substance`. */
const MANY_DEFINITIONS = 400;
/** In a larger scope, only the shortlist is embedded. */
const MOST_EMBEDDED_FILES = 5000;
/** A file with no word of the query is a candidate from this much `meaning` up. */
const CLEARLY_RELATED = 0.05;

/** At least the best `count` files, best first, and how many match at all. */
export async function rankFiles(
  search: CodeSearch,
  count: number,
  call: Call,
): Promise<{ files: RankedFile[]; matching: number }> {
  const meanings = await meaningsInScope(search, call);
  const { candidates, matching } = byPostings(search, meanings, Math.max(SHORTLIST, 2 * count));
  const late = meanings
    ? undefined
    : await meaningOfFiles(
        search,
        candidates.map(({ file }) => file),
        call,
      );
  candidates.forEach(({ file, measures }, i) => {
    measures.fileName = fileNameMatch(search.matcher, file.path);
    measures.substance = Math.min(1, Math.log1p(file.lengths.defines) / Math.log(MANY_DEFINITIONS));
    measures.shallow = 1 / file.path.split("/").length;
    // Until it is read, the whole file stands in for its passages: else one with no telling name would never be read.
    measures.bestPassage = measures.morePassages = measures.termMatch;
    if (late) measures.meaning = late[i];
  });
  const fewest = search.query.asksForChain ? 2 * FEWEST_READ : FEWEST_READ;
  const best = ranked(search, candidates).filter((each, i) => i < Math.max(count, fewest) || isNamedWithLine(each));
  const files = await byReading(search, best, call);
  return { files, matching: Math.max(files.length, matching) };
}

/** The query points at a line of it, as a stack frame does. */
export function isNamedWithLine({ mentions }: FileCandidate): boolean {
  return mentions.some(({ line }) => line);
}

/** Files that something other than the query's words led to. Those that are not among `known` score nothing. */
export async function readFiles(search: CodeSearch, files: IndexedFile[], known: readonly RankedFile[], call: Call) {
  const others = files.filter((file) => !known.some((each) => each.file === file));
  const read = await readAll(
    search,
    others.map((file) => ({ file, measures: {}, mentions: [] })),
    call,
  );
  return [...known.filter(({ file }) => files.includes(file)), ...ranked(search, read)];
}

/** By file number. */
async function meaningsInScope(search: CodeSearch, call: Call): Promise<Float32Array | undefined> {
  const { workspace, index, isInScope } = search;
  if (!workspace.settings.semantic) return undefined;
  const numbers = [...index.files.keys()].filter((number) => isInScope(index.files[number]!.path));
  if (numbers.length > MOST_EMBEDDED_FILES) return undefined;
  const meanings = await meaningOfFiles(
    search,
    numbers.map((number) => index.files[number]!),
    call,
  );
  const column = new Float32Array(index.files.length);
  meanings?.forEach((meaning, i) => (column[numbers[i]!] = meaning));
  return column;
}

/** This round touches every file of the workspace, so it works on columns of numbers and makes no object a file. */
function byPostings(search: CodeSearch, meanings: Float32Array | undefined, count: number) {
  const { index, matcher, query, isInScope } = search;
  const mentioned = mentionedFiles(index, query);
  const columns = {
    termMatch: termMatches(index, matcher, "body"),
    definitionTerms: termMatches(index, matcher, "definition"),
    pathTerms: termMatches(index, matcher, "path"),
    definesName: definedNames(index, query),
    mentioned: new Float32Array(index.files.length),
    meaning: meanings ?? new Float32Array(index.files.length),
  };
  for (const [number, { weight }] of mentioned) columns.mentioned[number] = weight;
  const { termMatch, definitionTerms, pathTerms, definesName, meaning } = columns;
  const holders = holdersOfName(search);
  const numbers: number[] = [];
  let best = 0;
  for (let number = 0; number < index.files.length; number++) {
    const words = termMatch[number]! + pathTerms[number]! + definesName[number]! + columns.mentioned[number]!;
    if ((words === 0 && meaning[number]! < CLEARLY_RELATED) || !isInScope(index.files[number]!.path)) continue;
    if (holders && !holders.has(number)) continue;
    numbers.push(number);
    best = Math.max(best, termMatch[number]!);
  }
  // A long query is never matched whole, so shares of it are measured against the best that any file does.
  for (const column of [termMatch, definitionTerms, pathTerms])
    for (const number of numbers) column[number]! /= best || 1;
  const named = Object.entries(columns) as [keyof typeof columns, Float32Array][];
  const scores = new Float32Array(numbers.length);
  for (const [name, column] of named) {
    const weight = weightsOf(search)[name];
    for (let i = 0; i < numbers.length; i++) scores[i]! += weight * column[numbers[i]!]!;
  }
  for (let i = 0; i < numbers.length; i++) scores[i]! *= 1 - discountOf(search, index.files[numbers[i]!]!);
  const least = scores.toSorted().at(-count) ?? 0;
  const chosen = [...numbers.keys()].filter((i) => scores[i]! >= least).sort((a, b) => scores[b]! - scores[a]!);
  const framed = [...mentioned.keys()].filter((number) => isInScope(index.files[number]!.path));
  const shortlist = new Set([...chosen.slice(0, count).map((i) => numbers[i]!), ...framed.slice(0, count)]);
  const candidates = [...shortlist].map((number): FileCandidate => {
    const measures: Measures = {};
    for (const [name, column] of named) measures[name] = column[number];
    return { file: index.files[number]!, number, measures, mentions: mentioned.get(number)?.mentions ?? [] };
  });
  return { candidates, matching: matcher.hasGuesses ? sureMatches(search, numbers) : numbers.length };
}

/** How many of the files have a term beyond doubt. */
function sureMatches({ index, matcher }: CodeSearch, numbers: number[]): number {
  const isSure = new Uint8Array(index.files.length);
  for (const { files, counts } of matcher.terms.flatMap(({ body, path }) => [body, path]))
    for (let i = 0; i < files.length; i++) if (counts[i]! >= 1) isSure[files[i]!] = 1;
  return numbers.filter((number) => isSure[number]).length;
}

/** Where the one name that was asked for exists, a file with only some of its words is about something else. */
function holdersOfName({ index, matcher, isInScope }: CodeSearch): Set<number> | undefined {
  if (!matcher.wholeName) return undefined;
  const { term, body } = matcher.wholeName;
  const holders = [...body.files, ...index.postings("path", term).files];
  return holders.some((number) => isInScope(index.files[number]!.path)) ? new Set(holders) : undefined;
}

async function readAll({ workspace, matcher }: CodeSearch, candidates: FileCandidate[], call: Call) {
  const files: Omit<RankedFile, keyof FileScore>[] = [];
  for (const candidate of candidates) {
    await call.breathe();
    const opened = openFile(workspace, candidate.file, call);
    if (!opened) continue;
    const matches = matcher.matchesIn(opened.text, candidate.number);
    files.push({
      ...candidate,
      opened,
      matches,
      matched: matchedLinesOf(opened.lines, matches),
      passages: passagesOf(matcher, opened, matches),
    });
  }
  return files;
}

async function byReading(search: CodeSearch, candidates: FileCandidate[], call: Call): Promise<RankedFile[]> {
  const { query } = search;
  // The index may have had a guess's words where the text does not have the guess.
  const files = (await readAll(search, candidates, call)).filter(
    ({ matched, measures: { pathTerms, definesName, mentioned, meaning } }) =>
      matched.length > 0 || query.guesses.length === 0 || pathTerms || definesName || mentioned || meaning,
  );
  const best = Math.max(0, ...files.map(({ passages }) => passages[0]?.termMatch ?? 0)) || 1;
  for (const { measures, passages } of files) {
    const shares = passages.slice(0, COUNTED_PASSAGES).map(({ termMatch }) => termMatch / best);
    measures.bestPassage = shares[0];
    measures.morePassages = shares.reduce((sum, share) => sum + share, 0) / COUNTED_PASSAGES;
  }
  for (const text of query.quotedTexts) {
    const holders = files.filter(({ opened }) => opened.text.includes(text));
    for (const { measures } of holders) measures.quotedText = Math.max(measures.quotedText ?? 0, 1 / holders.length);
  }
  return ranked(search, files);
}

function ranked<C extends FileCandidate>(search: CodeSearch, candidates: C[]): (C & FileScore)[] {
  return candidates
    .map((candidate) => {
      const signals = signalsOf(candidate.measures, weightsOf(search));
      const discount = discountOf(search, candidate.file);
      if (discount > 0) signals.push({ name: `${roleOf(candidate.file)}File`, points: -discount * scoreOf(signals) });
      return { ...candidate, signals, score: scoreOf(signals), isDiscounted: discount > 0 };
    })
    .sort((a, b) => b.score - a.score || compareText(a.file.path, b.file.path));
}

function weightsOf({ matcher }: CodeSearch): typeof FILE_WEIGHTS {
  return matcher.hasGuesses ? GUESSED_FILE_WEIGHTS : FILE_WEIGHTS;
}

function discountOf({ query }: CodeSearch, file: IndexedFile): number {
  const role = roleOf(file);
  if (role === "source" || query.roles.has(role)) return 0;
  // A report names the tests and scripts that show the bug; a question names the file that it wants.
  const isNamed = !query.isReport && query.mentions.some(({ path }) => `/${file.path}`.endsWith(`/${path}`));
  return isNamed ? 0 : ROLE_DISCOUNTS[role];
}
