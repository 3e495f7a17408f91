/** Ranks the pieces of the best files. This is where files are parsed, so it is given few. */
import type { Call } from "../../evidence/call.js";
import { compareText } from "../../evidence/signals.js";
import { rarityOf } from "../../text/rarity.js";
import { unitOf } from "../files/symbols.js";
import { definedTerm } from "../index/fields.js";
import type { CodeSearch } from "../query/request.js";
import { GUESSED_SPAN_WEIGHTS, LEANED_ON_OUTSIDE_A_FLOW, SPAN_WEIGHTS } from "../weights.js";
import type { RankedFile } from "./file-ranking.js";
import { meaningOfTexts } from "./meaning.js";
import { RankedSpan } from "./ranked-span.js";
import { measureSpans, type SpanMeasures } from "./span-signals.js";

const LEADERS = 3;
/** The dearer comparisons are made among this many of the best. */
const CONTENDERS = 30;
const EMBEDDED_CHARS = 600;
/** The share of their words that two spans have in common when one repeats the other. */
const REPEATS_FROM = 0.7;

/** The pieces that hold something of the query, or that the best of those call, best first. */
export async function rankSpans(search: CodeSearch, files: readonly RankedFile[], call: Call): Promise<RankedSpan[]> {
  const weights = search.matcher.hasGuesses ? GUESSED_SPAN_WEIGHTS : SPAN_WEIGHTS;
  const { spans, withName } = await measuredSpans(search, files, weights, call);
  // Some files are there by their path or their meaning alone.
  const unmatched = new Set(files.filter(({ matched }) => matched.length === 0).map(({ file }) => file.path));
  const wordless = spans.filter(({ path }) => unmatched.has(path)).slice(0, CONTENDERS);
  // Where the one name that was asked for is found, pieces with only some of its words are left out.
  const isCandidate = (span: RankedSpan) =>
    span.measures.stackFrame > 0 ||
    (withName.size > 0 ? withName.has(span) : hasEvidence(span.measures) || wordless.includes(span));
  const matching = sorted(spans.filter(isCandidate));
  await addMeaning(search, [...new Set([...matching.slice(0, CONTENDERS), ...wordless])], call);
  addLeanedOn(search, matching.slice(0, LEADERS), spans);
  const candidates = sorted(spans.filter(isCandidate));
  addCrowding(candidates);
  addRepetition(candidates.slice(0, CONTENDERS));
  return sorted(candidates);
}

/** Every piece of the files, with the measures that need no other span. `withName` has the query's one name whole. */
export async function measuredSpans(
  search: CodeSearch,
  files: readonly RankedFile[],
  weights: SpanMeasures,
  call: Call,
  isByFunction = false,
) {
  const spans: RankedSpan[] = [];
  const withName = new Set<RankedSpan>();
  for (const file of files) {
    await call.breathe();
    if (call.expired && spans.length > 0) {
      call.addGap("timeout", "only the best files were cut into spans; ask again, or raise --timeout");
      break;
    }
    const outline = await file.opened.outline();
    for (const measured of measureSpans(search, file, outline, file.opened.pieces(outline, isByFunction))) {
      measured.measures.file = file.score / files[0]!.score;
      spans.push(new RankedSpan(file.opened, outline, measured, weights));
      if (measured.hasWholeName) withName.add(spans.at(-1)!);
    }
  }
  // A long query is never matched whole, so shares of it are measured against the best that any span does.
  const bestOf = (name: keyof SpanMeasures) =>
    spans.reduce((most, { measures }) => Math.max(most, measures[name]), 0) || 1;
  const [match, coverage] = [bestOf("termMatch"), bestOf("coverage")];
  for (const { measures } of spans) {
    measures.termMatch /= match;
    measures.wholeDefinition /= match;
    measures.nameTerms /= match;
    measures.coverage /= coverage;
    measures.inCode /= coverage;
    measures.inDecisions /= coverage;
  }
  return { spans, withName };
}

function hasEvidence({ termMatch, nameTerms, quotedText, leanedOn }: SpanMeasures): boolean {
  return termMatch + nameTerms + quotedText + leanedOn > 0;
}

/** For spans that share their weights. */
function score(spans: readonly RankedSpan[]): void {
  for (const span of spans) span.score = 0;
  for (const [name, weight] of Object.entries(spans[0]?.weights ?? {}) as [keyof SpanMeasures, number][]) {
    if (weight !== 0) for (const span of spans) span.score += weight * span.measures[name];
  }
}

/** Scores them anew, and puts the best first. */
export function sorted(spans: RankedSpan[]): RankedSpan[] {
  score(spans);
  return spans.sort((a, b) => b.score - a.score || compareText(a.path, b.path) || a.startLine - b.startLine);
}

async function addMeaning(search: CodeSearch, spans: RankedSpan[], call: Call): Promise<void> {
  const texts = () => spans.map((span) => `${span.symbol ?? ""} ${span.text.slice(0, EMBEDDED_CHARS)}`);
  (await meaningOfTexts(search, texts, call))?.forEach((meaning, i) => (spans[i]!.measures.meaning = meaning));
}

const USED_NAME = /(?<![\w$])[\w$]{3,100}(?=[(<{.])/g;

/** Marks the definitions that the leading spans call: the next thing that a reader would look up. */
function addLeanedOn({ index, query }: CodeSearch, leaders: RankedSpan[], spans: RankedSpan[]): void {
  const definitionOf = ({ outline, owner }: RankedSpan) => outline.definitions[owner ?? -1];
  const shares = new Map<string, number>();
  leaders.forEach((leader, rank) => {
    for (const name of leader.text.match(USED_NAME) ?? []) {
      if (!shares.has(name) && name !== definitionOf(leader)?.name) shares.set(name, 1 / (rank + 1));
    }
  });
  for (const span of spans) {
    const definition = definitionOf(span);
    const share = definition && definition.nameLine >= span.startLine && shares.get(definition.name);
    if (!share) continue;
    const definers = index.postings("defines", definedTerm(definition.name)).files.length || 1;
    const worth = query.class === "flow" && span.measures.callable ? 1 : LEANED_ON_OUTSIDE_A_FLOW;
    span.measures.leanedOn = (worth * share * rarityOf(definers, index.files.length)) / rarityOf(1, index.files.length);
  }
}

/** The parts of one definition count as one, so that crowding never tears it apart. */
function addCrowding(spans: RankedSpan[]): void {
  const files = new Map<string, Map<unknown, number>>();
  for (const span of spans) {
    const ranks = files.get(span.path) ?? new Map<unknown, number>();
    files.set(span.path, ranks);
    const unit = unitOf(span.outline, span.owner) ?? span;
    if (!ranks.has(unit)) ranks.set(unit, ranks.size);
    span.measures.crowding = Math.log1p(ranks.get(unit) ?? 0);
  }
}

function addRepetition(spans: RankedSpan[]): void {
  const wordSets = spans.map((span) => new Set(span.text.match(/\w+/g)));
  wordSets.forEach((words, i) => {
    spans[i]!.measures.repetition = Number(wordSets.slice(0, i).some((earlier) => repeats(words, earlier)));
  });
}

function repeats(a: Set<string>, b: Set<string>): boolean {
  const needed = REPEATS_FROM * Math.max(a.size, b.size);
  let spare = a.size - needed;
  if (spare < 0 || b.size < needed) return false;
  for (const word of a) if (!b.has(word) && --spare < 0) return false;
  return true;
}
