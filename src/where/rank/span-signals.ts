/** Measures each piece of one file against the query. What depends on other spans is left to span-ranking.ts. */
import type { Definition, LineRange, Outline } from "../../syntax/types.js";
import type { Lines } from "../../text/lines.js";
import { codeAt, commentsIn, decides, hasBranch } from "../files/code-lines.js";
import { LONGEST_PIECE_CHARS, type FilePiece, sizeOf } from "../files/pieces.js";
import {
  holderOf,
  holdsLine,
  isCallable,
  isContainer,
  isNamed,
  isTestCode,
  symbolOf,
  unitOf,
} from "../files/symbols.js";
import { definedTerm } from "../index/fields.js";
import type { Mention } from "../query/bug-report.js";
import { nameMatchOf, shareOf } from "../query/matching.js";
import type { Query } from "../query/query.js";
import type { CodeSearch } from "../query/request.js";
import { NAME_SHARES, SPAN_WEIGHTS } from "../weights.js";
import type { RankedFile } from "./file-ranking.js";
import { within } from "./matched-lines.js";
import { termMatchIn } from "./passages.js";

export type SpanMeasures = Record<keyof typeof SPAN_WEIGHTS, number>;

export const NO_MEASURES = Object.fromEntries(Object.keys(SPAN_WEIGHTS).map((name) => [name, 0])) as SpanMeasures;

/** What a piece is whatever the query, worked out once. */
type Traits = {
  symbol?: string;
  words: string;
  term: string;
  nameShare: number;
  hasBranch: boolean;
  commentary: number;
  isAside: boolean;
};

const LONGEST_COUNTED = 5;

const knownTraits = new WeakMap<FilePiece, Traits>();

export function* measureSpans({ matcher, query }: CodeSearch, file: RankedFile, outline: Outline, pieces: FilePiece[]) {
  const { opened, matches, mentions } = file;
  const { lines } = opened;
  const termMatchOf = ({ startLine, endLine }: LineRange) =>
    termMatchIn(matcher, matches, lines.startOf(startLine), lines.endOf(endLine));
  const wholes = new Map<Definition, number>();
  const wholeOf = (definition: Definition) => {
    if (!wholes.has(definition)) wholes.set(definition, termMatchOf(definition));
    return wholes.get(definition) ?? 0;
  };
  const quoted = query.quotedTexts.filter((text) => lines.text.includes(text));
  const names = new Map(query.names.toReversed().map((name) => [definedTerm(name.name), name]));
  const wholeNameLines = matches.offsets
    .filter((_, i) => matcher.terms[matches.terms[i]!] === matcher.wholeName)
    .map((offset) => lines.lineAt(offset));
  const inPath = matcher.matchesIn(opened.path).terms;

  for (const piece of pieces) {
    const traits = knownTraits.get(piece) ?? traitsOf(lines, outline, piece);
    knownTraits.set(piece, traits);
    const { nameShare } = traits;
    const owner = outline.definitions[piece.owner ?? -1];
    const parent = outline.definitions[owner?.parent ?? -1];
    const termMatch = termMatchOf(piece);
    const unit = outline.definitions[unitOf(outline, piece.owner) ?? -1];
    const isWhole = !unit || (unit === owner && piece.shape === "definition");
    const inherited = parent && isNamed(parent) ? restShareOf(parent) * nameMatchOf(matcher, parent.name) : 0;
    const named = owner && isNamed(owner) ? names.get(traits.term) : undefined;
    const matched = within(file.matched, piece);
    const inCode: number[] = [];
    const inDecisions: number[] = [];
    const around = [...inPath, ...matcher.termsInName(parent?.name ?? ""), ...matcher.termsInName(traits.words)];
    for (const { line, terms } of matched) {
      const code = traits.isAside ? "" : codeAt(lines, outline, line);
      around.push(...terms);
      if (/\S/.test(code)) inCode.push(...terms);
      if (decides(code)) inDecisions.push(...terms);
    }
    const measures: SpanMeasures = {
      ...NO_MEASURES,
      termMatch,
      wholeDefinition: isWhole ? termMatch : nameShare * wholeOf(unit),
      nameTerms: Math.max(nameShare * nameMatchOf(matcher, traits.words), inherited),
      coverage: shareOf(matcher, around),
      guessedName:
        owner && isCallable(owner) && isNamed(owner)
          ? nameShare * Number(matcher.termsInName(traits.words).some((term) => matcher.terms[term]!.guess))
          : 0,
      inCode: shareOf(matcher, inCode),
      inDecisions: shareOf(matcher, inDecisions),
      definesName: owner && named ? nameShare * fitOfName(named, owner, outline) : 0,
      askedKind: Number(nameShare === NAME_SHARES.opening && isOfKind(owner, query.kind)),
      stackFrame: mentions.reduce((most, mention) => Math.max(most, fitOfFrame(mention, piece, owner)), 0),
      quotedText: Number(quoted.some((text) => lines.slice(piece.startLine, piece.endLine).includes(text))),
      branches: Number(query.class !== "name" && traits.hasBranch),
      callable: Number(query.class !== "name" && (owner ? isCallable(owner) : traits.hasBranch)),
      commentary: query.isReport ? traits.commentary : 0,
      length: Math.min(LONGEST_COUNTED, sizeOf(lines, piece) / LONGEST_PIECE_CHARS),
      aside: Number(file.isDiscounted || (traits.isAside && !query.roles.has("test"))),
    };
    const hasWholeName = wholeNameLines.some(
      (line) => holdsLine(piece, line) || [owner, parent].some((each) => each?.nameLine === line),
    );
    yield { piece, symbol: traits.symbol, isAside: traits.isAside, matched, measures, hasWholeName };
  }
}

function traitsOf(lines: Lines, outline: Outline, { startLine, endLine, owner: index, shape }: FilePiece): Traits {
  const owner = outline.definitions[index ?? -1];
  const symbol = symbolOf(outline, index);
  const opens = owner && startLine <= owner.nameLine && owner.nameLine <= endLine;
  let commentLines = 0;
  for (const comment of commentsIn(outline, { startLine, endLine })) {
    commentLines += Math.min(comment.endLine, endLine) - Math.max(comment.startLine, startLine) + 1;
  }
  const commentary = Math.min(1, commentLines / (endLine - startLine + 1));
  const rest = commentary === 1 ? NAME_SHARES.other : restShareOf(owner);
  return {
    symbol,
    // A heading or a test's title, as one word.
    words: owner?.name.replace(/[^\p{L}\p{N}]+/gu, "_") ?? "",
    term: definedTerm(owner?.name ?? ""),
    nameShare: opens ? NAME_SHARES.opening : rest,
    hasBranch: hasBranch(lines.slice(startLine, endLine)),
    commentary,
    isAside: shape === "preamble" || isTestCode(lines, outline, index),
  };
}

function restShareOf(definition: Definition | undefined): number {
  return definition && isContainer(definition) ? NAME_SHARES.other : NAME_SHARES.restOfCode;
}

/** Half for another spelling, and half again for a member of something other than what the query says. */
function fitOfName({ name, qualifier, weight }: Query["names"][number], owner: Definition, outline: Outline): number {
  const holder = holderOf(outline, owner);
  const isOfAnother = qualifier && holder && definedTerm(holder) !== definedTerm(qualifier);
  return weight / (name === owner.name ? 1 : 2) / (isOfAnother ? 2 : 1);
}

function isOfKind(definition: Definition | undefined, kind: Query["kind"]): boolean {
  return kind !== undefined && (definition?.kind === kind || (kind === "class" && definition?.kind === "struct"));
}

/** A frame's line may be from another release, so its function's name counts for more. */
function fitOfFrame({ line = 0, symbol, weight }: Mention, piece: FilePiece, owner?: Definition): number {
  const hasLine = Number(holdsLine(piece, line));
  return weight * (symbol ? 0.75 * Number(owner?.name === symbol) + 0.25 * hasLine : hasLine);
}
