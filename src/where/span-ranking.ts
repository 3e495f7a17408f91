/** Ranks the pieces of the best files. This is where files are parsed, so it is given few. */
import type { Call } from "../evidence/call.js";
import { compareText, type Signal, scoreOf } from "../evidence/signals.js";
import type { Definition, LineRange, Outline } from "../syntax/types.js";
import type { Lines } from "../text/lines.js";
import type { Piece } from "./cut.js";
import type { RankedFile } from "./file-ranking.js";
import { definedTerm } from "./index/fields.js";
import { rarityOf } from "./matching.js";
import { evidenceIn, nameMatchOf } from "./passages.js";
import type { Search } from "./request.js";
import { SPAN_WEIGHTS, signalsOf } from "./weights.js";

type Measures = Partial<Record<keyof typeof SPAN_WEIGHTS, number>>;

export type RankedSpan = Piece & {
  path: string;
  lines: Lines;
  outline: Outline;
  /** The definition that it is, or is part of, with those around it: `Session.send`. */
  symbol?: string;
  measures: Measures;
  signals: Signal[];
  score: number;
};

/** The pieces that hold something of the query, or that the best of those lean on, best first. */
export async function rankSpans(
  search: Search,
  files: readonly RankedFile[],
  call: Call,
  longestChars?: number,
): Promise<RankedSpan[]> {
  const spans: RankedSpan[] = [];
  for (const file of files) {
    await call.breathe();
    if (call.expired && spans.length > 0) {
      call.addGap("timeout", "only the best files were cut into spans; ask again, or raise --timeout");
      break;
    }
    const outline = await file.opened.outline();
    for (const span of measureSpans(search, file, outline, file.opened.pieces(outline, longestChars))) {
      span.measures.file = file.score / files[0]!.score;
      spans.push(span);
    }
  }
  // A long query is never matched whole, so shares of it are measured against the best that any span does.
  const best = spans.reduce((most, { measures }) => Math.max(most, measures.termMatch ?? 0), 0) || 1;
  for (const { measures } of spans) {
    for (const name of ["termMatch", "phrases", "nameTerms", "parentTerms", "wholeDefinition"] as const) {
      if (measures[name]) measures[name] /= best;
    }
  }
  const matching = rescored(spans.filter(hasEvidence));
  addLeanedOn(search, matching.slice(0, 3), spans);
  return rescored(spans.filter(hasEvidence));
}

function hasEvidence({ measures }: RankedSpan): boolean {
  const { termMatch, nameTerms, stackFrame, quotedText, leanedOn } = measures;
  return Boolean(termMatch || nameTerms || stackFrame || quotedText || leanedOn);
}

function measureSpans(
  search: Search,
  { opened, matches, mentions }: RankedFile,
  outline: Outline,
  pieces: Piece[],
): RankedSpan[] {
  const { matcher, query } = search;
  const { lines, path } = opened;
  const evidenceOf = ({ startLine, endLine }: LineRange) =>
    evidenceIn(matcher, matches, lines.startOf(startLine), lines.endOf(endLine));
  const quoted = query.quotedTexts.filter((text) => lines.text.includes(text));
  const names = new Map(query.names.toReversed().map((name) => [definedTerm(name.name), name]));
  const wholes = new Map<Definition, number>();
  const parents = new Set(outline.definitions.map(({ parent }) => parent));

  return pieces.map((piece) => {
    const owner = outline.definitions[piece.owner ?? -1];
    const { terms, phrases } = evidenceOf(piece);
    const measures: Measures = { termMatch: terms, phrases, wholeDefinition: terms };
    if (owner) {
      const parent = owner.owner ?? outline.definitions[owner.parent ?? -1]?.name;
      const opens = piece.startLine <= owner.nameLine && owner.nameLine <= piece.endLine;
      const isContainer = parents.has(piece.owner) && !/function|method/.test(owner.kind);
      const nameShare = opens ? 1 : isContainer ? 0.3 : 0.7;
      measures.nameTerms = nameShare * nameMatchOf(matcher, wordOf(owner.name));
      measures.parentTerms = parent ? nameMatchOf(matcher, wordOf(parent)) : 0;
      const named = names.get(definedTerm(owner.name));
      if (named && isNamed(owner)) {
        const isOtherOwner = named.qualifier && parent && definedTerm(parent) !== definedTerm(named.qualifier);
        measures.definesName =
          nameShare * named.weight * (named.name === owner.name ? 1 : 0.5) * (isOtherOwner ? 0.5 : 1);
      }
      if (piece.shape === "part") {
        if (!wholes.has(owner)) wholes.set(owner, evidenceOf(owner).terms);
        measures.wholeDefinition = nameShare * wholes.get(owner)!;
      }
      measures.topLevel = Number(!parent && opens);
      measures.code = Number(/function|method/.test(owner.kind));
    }
    for (const { line = 0, symbol, weight } of mentions) {
      const holdsLine = piece.startLine <= line && line <= piece.endLine;
      const fit = symbol ? (owner?.name === symbol ? (holdsLine ? 1 : 0.8) : holdsLine ? 0.3 : 0) : Number(holdsLine);
      measures.stackFrame = Math.max(measures.stackFrame ?? 0, fit * weight);
    }
    if (quoted.some((text) => lines.slice(piece.startLine, piece.endLine).includes(text))) measures.quotedText = 1;
    const { startLine, endLine, shape } = piece;
    const symbol = symbolOf(outline, piece.owner);
    return {
      startLine,
      endLine,
      shape,
      owner: piece.owner,
      path,
      lines,
      outline,
      symbol,
      measures,
      signals: [],
      score: 0,
    };
  });
}

/** A heading or an operator's name, as one word. */
function wordOf(name: string): string {
  return name.replace(/[^\p{L}\p{N}]+/gu, "_");
}

const USED_NAME = /[\p{L}_$][\p{L}\p{N}_$]{2,100}(?=[(<{.])/gu;

/** Marks the definitions that the leading spans call: the next thing that a reader would look up. */
function addLeanedOn({ index }: Search, leaders: RankedSpan[], spans: RankedSpan[]): void {
  const used = new Map<string, { share: number; by: RankedSpan }>();
  leaders.forEach((leader, rank) => {
    for (const name of leader.lines.slice(leader.startLine, leader.endLine).match(USED_NAME) ?? []) {
      if (!used.has(name)) used.set(name, { share: 1 / (rank + 1), by: leader });
    }
  });
  const leaderName = leaders[0]?.outline.definitions[leaders[0].owner ?? -1]?.name;
  for (const span of spans) {
    const owner = span.outline.definitions[span.owner ?? -1];
    if (
      leaderName &&
      span.symbol !== leaders[0]?.symbol &&
      span.lines.slice(span.startLine, span.endLine).includes(leaderName + "(")
    )
      span.measures.leansOn = 1;
    const use = owner && owner.nameLine >= span.startLine && used.get(owner.name);
    if (!use || owner.name === use.by.outline.definitions[use.by.owner ?? -1]?.name) continue;
    const definers = index.postings("defines", definedTerm(owner.name)).files.length || 1;
    span.measures.leanedOn = (use.share * rarityOf(definers, index.files.length)) / rarityOf(1, index.files.length);
  }
}

const TEST_SYMBOL = /^tests?\./;

export function rescored(spans: RankedSpan[]): RankedSpan[] {
  for (const span of spans) {
    span.signals = signalsOf(span.measures, SPAN_WEIGHTS);
    const aside =
      span.shape === "preamble" ? "preamble" : TEST_SYMBOL.test(span.symbol ?? "") ? "inlineTest" : undefined;
    if (aside) span.signals.push({ name: aside, points: -0.4 * scoreOf(span.signals) });
    span.score = scoreOf(span.signals);
  }
  return spans.sort((a, b) => b.score - a.score || compareText(a.path, b.path) || a.startLine - b.startLine);
}

export function symbolOf({ definitions }: Outline, index: number | undefined): string | undefined {
  const names: string[] = [];
  for (let at = definitions[index ?? -1]; at; at = definitions[at.parent ?? -1]) {
    names.unshift(at.owner ? `${at.owner}.${at.name}` : at.name);
    if (at.kind === "section" || at.kind === "test") break;
  }
  return names.slice(-3).join(".") || undefined;
}

/** False for what only borrows a name: a heading, a test's title, an `impl` block, a C prototype. */
export function isNamed({ kind }: Definition): boolean {
  return !/^(?:section|test|impl|extension|instance|prototype)$/.test(kind);
}
