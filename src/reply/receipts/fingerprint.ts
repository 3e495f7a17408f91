/** Lets a receipt recognise a piece of text later, wherever it has moved, without holding the text. */
import { sha256 } from "../../evidence/hash.js";
import type { Lines } from "../../text/lines.js";
import { maskSecrets } from "../../text/redact.js";
import type { Fingerprint, KeptPiece } from "./receipt.js";

/** A secret is masked before hashing, whatever the settings: the hash of a short line would give it away. */
export function fingerprintOf(text: string, start: number, end: number): Fingerprint {
  const masked = maskSecrets(text, start, end);
  const column = start === 0 ? 0 : start - text.lastIndexOf("\n", start - 1) - 1;
  const checksum = masked === text.slice(start, end) ? sumOf(text, start, end) : undefined;
  return { column, length: end - start, sha256: sha256(masked), checksum };
}

/** The line nearest to its old one on which the piece now starts. A span must still be whole lines. */
export function findPiece(lines: Lines, piece: KeptPiece): number | undefined {
  const { text } = lines;
  const isPiece = (start: number) => {
    const end = start + piece.length;
    if (end > text.length) return false;
    if (piece.kind === "span" && ((text[start - 1] ?? "\n") !== "\n" || (text[end] ?? "\n") !== "\n")) return false;
    return (
      sha256(piece.checksum === undefined ? maskSecrets(text, start, end) : text.slice(start, end)) === piece.sha256
    );
  };
  if (piece.startLine <= lines.count && isPiece(lines.startOf(piece.startLine) + piece.column)) return piece.startLine;
  const distance = (line: number) => Math.abs(line - piece.startLine);
  let nearest: number | undefined;
  for (const start of possibleStarts(lines, piece)) {
    const line = lines.lineAt(start);
    if ((nearest === undefined || distance(line) < distance(nearest)) && isPiece(start)) nearest = line;
  }
  return nearest;
}

function* possibleStarts(lines: Lines, { checksum, column, length }: Fingerprint): Generator<number> {
  const { text } = lines;
  if (length > text.length) return;
  if (checksum === undefined) {
    for (let line = 1; line <= lines.count; line++) yield lines.startOf(line) + column;
    return;
  }
  let sum = sumOf(text, 0, length);
  for (let start = 0; start + length <= text.length; start++) {
    if (sum === checksum) yield start;
    sum += text.charCodeAt(start + length) - text.charCodeAt(start);
  }
}

function sumOf(text: string, start: number, end: number): number {
  let sum = 0;
  for (let i = start; i < end; i++) sum += text.charCodeAt(i);
  return sum;
}
