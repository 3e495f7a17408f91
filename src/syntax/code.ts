/** Turns what the walk found into an outline in lines: comments join their definitions, and clauses their function. */
import type { Extent, Lines } from "../text/lines.js";
import { breaksAt, indentOf } from "./breaks.js";
import { commentRuns, scanComments, standsAlone } from "./comments.js";
import type { Language } from "./languages.js";
import { Margins } from "./margins.js";
import type { Definition, LineRange, Outline } from "./types.js";
import type { WalkResult, FoundDefinition } from "./walk.js";

const TYPES = new Set(
  "class struct interface trait impl enum object extension protocol actor record mixin union".split(" "),
);
const MEMBER_KINDS = new Map([
  ["function", "method"],
  ["variable", "field"],
]);
/** A line that goes on with the statement above it. */
const CONTINUATION = /^(?:\{$|[.?:|&=]|(?:else|elif|elsif|elseif|catch|except|finally|rescue|ensure|where)\b)/;

export function codeOutline(found: WalkResult, lines: Lines, language: Language, hasClauses = false): Outline {
  const comments = commentRuns(allComments(found, lines.text, language), lines, language);
  const margins = new Margins(lines, comments, found.attached);
  const placed = found.definitions.map((each) => place(each, found.definitions[each.parent ?? -1], lines, margins));
  const definitions = hasClauses ? joinClauses(placed, margins) : placed;
  const imports = runsOf(
    found.imports.map((each) => margins.linesOf(each)),
    lines,
  );

  const inSignature = new Set<number>();
  for (const { signature } of placed) {
    for (let line = signature.startLine + 1; line <= signature.endLine; line++) inSignature.add(line);
  }
  const starts = new Set<number>();
  for (const start of found.starts) {
    const line = lines.lineAt(start);
    if (inSignature.has(line) || start !== lines.startOf(line) + indentOf(lines, line)) continue;
    if (!CONTINUATION.test(lines.text.slice(start, Math.min(start + 10, lines.endOf(line)))))
      starts.add(margins.topOf(line));
  }
  for (const comment of comments) if (standsAlone(comment, lines)) starts.add(margins.topOf(comment.startLine));
  for (const { startLine } of definitions) starts.add(startLine);
  return {
    definitions,
    comments,
    imports,
    breaks: breaksAt(
      [...starts].sort((a, b) => a - b),
      lines,
      definitions,
    ),
  };
}

/** The walk skips one-line nodes and the insides of macros, so the lexer adds the comments that the tree does not deny. */
function allComments({ comments, literals }: WalkResult, text: string, language: Language): Extent[] {
  const byStart = (a: Extent, b: Extent) => a.start - b.start;
  const known = [...comments, ...literals].sort(byStart);
  let next = 0;
  const unseen = scanComments(text, language).filter(({ start, end }) => {
    while ((known[next]?.end ?? Infinity) <= start) next++;
    return (known[next]?.start ?? Infinity) >= end && !text.slice(start, end).includes("\n");
  });
  return [...comments, ...unseen].sort(byStart);
}

function place(
  found: FoundDefinition,
  parent: FoundDefinition | undefined,
  lines: Lines,
  margins: Margins,
): Definition {
  const { name, owner } = found;
  const { startLine, endLine } = margins.linesOf(found);
  const nameLine = Math.min(lines.lineAt(found.nameAt), endLine);
  let firstLine = startLine;
  while (firstLine < nameLine && margins.isMargin(firstLine)) firstLine++;
  const opensOn =
    found.bodyAt === undefined ? headerEnd(lines, nameLine, endLine) : bodyOpening(found.bodyAt, lines, margins);
  const isMember = parent !== undefined && TYPES.has(parent.kind);
  const memberKind = MEMBER_KINDS.get(found.kind);
  return {
    name,
    ...(owner && { owner }),
    kind: (isMember && memberKind) || found.kind,
    startLine: margins.topOf(startLine),
    endLine,
    nameLine,
    signature: { startLine: firstLine, endLine: Math.min(Math.max(opensOn, nameLine), endLine) },
    ...(parent && { parent: found.parent }),
  };
}

/** A body with no bracket of its own, as in Python, opens on the last line of code above it. */
function bodyOpening(bodyAt: number, lines: Lines, margins: Margins): number {
  let line = lines.lineAt(bodyAt);
  if (lines.text[bodyAt] === "{" || bodyAt > lines.startOf(line) + indentOf(lines, line)) return line;
  do line--;
  while (line > 1 && margins.isFiller(line));
  return line;
}

const LONGEST_HEADER = 12;

/** With no body to go by, a signature runs on for as long as its lines end inside a list of parameters. */
function headerEnd(lines: Lines, nameLine: number, endLine: number): number {
  let open = 0;
  for (let line = nameLine; line <= Math.min(endLine, nameLine + LONGEST_HEADER); line++) {
    const text = lines.text.slice(lines.startOf(line), Math.min(lines.endOf(line), lines.startOf(line) + 300));
    open += text.split("(").length - text.split(")").length;
    if (open <= 0 || !/[(,\w]$/.test(text) || /\bfunction\b.*\)$|\bdo$/.test(text)) return line;
  }
  return nameLine;
}

function joinClauses(clauses: Definition[], margins: Margins): Definition[] {
  const joined: Definition[] = [];
  const newIndexes: number[] = [];
  const lastChildOf = new Map<number | undefined, number>();
  for (const clause of clauses) {
    const parent = newIndexes[clause.parent ?? -1];
    const index = lastChildOf.get(parent) ?? -1;
    const previous = joined[index];
    const isClause = previous?.name === clause.name && previous.kind === clause.kind && clause.kind !== "instance";
    if (isClause && !margins.startsDoc(clause.startLine)) {
      previous.endLine = clause.endLine;
      newIndexes.push(index);
    } else {
      lastChildOf.set(parent, joined.length);
      newIndexes.push(joined.length);
      joined.push(parent === undefined ? clause : { ...clause, parent });
    }
  }
  return joined;
}

/** Joins ranges that only blank lines part. */
function runsOf(ranges: LineRange[], lines: Lines): LineRange[] {
  const runs: LineRange[] = [];
  for (const range of ranges) {
    const last = runs.at(-1);
    const between = last && lines.text.slice(lines.endOf(last.endLine), lines.startOf(range.startLine));
    if (last && !between?.trim()) last.endLine = Math.max(last.endLine, range.endLine);
    else runs.push(range);
  }
  return runs;
}
