/** A piece of a file, with how well it answers a query. */
import type { Signal } from "../../evidence/signals.js";
import type { Outline } from "../../syntax/types.js";
import type { Lines } from "../../text/lines.js";
import type { OpenFile } from "../files/open-file.js";
import { LONGEST_PIECE_CHARS, type FilePiece } from "../files/pieces.js";
import { signalsOf } from "../weights.js";
import type { MatchedLine } from "./matched-lines.js";
import type { SpanMeasures } from "./span-signals.js";

type MeasuredPiece = {
  piece: FilePiece;
  symbol?: string;
  isAside: boolean;
  matched: MatchedLine[];
  measures: SpanMeasures;
};

export class RankedSpan implements FilePiece {
  readonly path: string;
  readonly lines: Lines;
  readonly outline: Outline;
  readonly startLine: number;
  readonly endLine: number;
  readonly shape: FilePiece["shape"];
  readonly owner?: number;
  /** The definition that it is, or is part of, with those around it: `Session.send`. */
  readonly symbol?: string;
  /** Imports, a licence, or a test in a file of source. */
  readonly isAside: boolean;
  readonly matched: MatchedLine[];
  readonly measures: SpanMeasures;
  readonly weights: SpanMeasures;
  /** The sum of `signals`. */
  score = 0;

  constructor(
    file: OpenFile,
    outline: Outline,
    { piece, symbol, isAside, matched, measures }: MeasuredPiece,
    weights: SpanMeasures,
  ) {
    this.path = file.path;
    this.lines = file.lines;
    this.outline = outline;
    this.startLine = piece.startLine;
    this.endLine = piece.endLine;
    this.shape = piece.shape;
    this.owner = piece.owner;
    this.symbol = symbol;
    this.isAside = isAside;
    this.matched = matched;
    this.measures = measures;
    this.weights = weights;
  }

  /** Cut short where it is one long line. */
  get text(): string {
    return this.lines.slice(this.startLine, this.endLine).slice(0, LONGEST_PIECE_CHARS);
  }

  /** Made on demand: thousands are ranked, and a receipt lists a few dozen. */
  get signals(): Signal[] {
    return signalsOf(this.measures, this.weights);
  }
}
