/** The comments that may speak for some code: as it stands, as it stood when it was written, and in its tests. */
import type { Source } from "../../evidence/source.js";
import { committedSource } from "../../git/tree.js";
import type { Lineage, TracedPlace } from "../../lineage/types.js";
import { indentOf, isBlankLine } from "../../syntax/breaks.js";
import { commentsOf, standsAlone } from "../../syntax/comments.js";
import type { Comment } from "../../syntax/types.js";
import { Lines } from "../../text/lines.js";
import { workingSource } from "../../workspace/disk.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type Features, fewness } from "../rank/features.js";
import { type Edit, MAIN_EDITS } from "./edits.js";
import { type Gathered, textOf } from "./gathered.js";
import { namesIn, openersAbove } from "./surroundings.js";

export async function commentsNow(workspace: Workspace, lineage: Lineage): Promise<Gathered[]> {
  const { repository, tip, place, unit, steps } = lineage;
  const source = place.commit
    ? await committedSource(repository, tip, place.path, "comment")
    : workingSource(workspace.root, place.path, "comment");
  // A file that changed since it was traced has other lines.
  if (source?.text !== place.fileText) return [];
  return commentsOn(source, place, unit === "file").map((comment) => {
    const [opening = ""] = textOf(comment).match(/\p{L}[^\n]{8,}/u) ?? [];
    const isNewIn = ({ before, after }: (typeof steps)[number]) =>
      after.fileText.includes(opening) && !before?.fileText.includes(opening);
    const writtenWithCode = Number(steps.some((step) => step.changedLogic && isNewIn(step)));
    return { ...comment, facts: { ...comment.facts, writtenWithCode } };
  });
}

/** Only those right at the code that have since been lost, from the main edits. */
export async function commentsThen({ repository, place, unit }: Lineage, edits: readonly Edit[]): Promise<Gathered[]> {
  const gathered: Gathered[] = [];
  const known = new Set<string>();
  const now = lettersOf(place.fileText);
  for (const { traced, commit } of edits.slice(0, MAIN_EDITS)) {
    const source = await committedSource(repository, commit, traced.after.path, "comment");
    if (source?.text !== traced.after.fileText) continue;
    for (const comment of commentsOn(source, traced.after, unit === "file")) {
      const letters = lettersOf(textOf(comment));
      if (comment.facts.commentNearby || comment.facts.commentOnName || now.includes(letters) || known.has(letters))
        continue;
      known.add(letters);
      gathered.push({ ...comment, role: `${comment.role} then`, facts: { ...comment.facts, sinceRemoved: 1 } });
    }
  }
  return gathered;
}

const MOST_TESTS_READ = 3;
const MOST_COMMENTS_A_TEST = 6;

/** What the edits wrote in the tests that came with them. */
export async function commentsInTests({ repository }: Lineage, edits: readonly Edit[]): Promise<Gathered[]> {
  const gathered: Gathered[] = [];
  for (const edit of edits.slice(0, MAIN_EDITS)) {
    const patches = edit.patches.filter(({ path }) => edit.tests.includes(path));
    for (const { path, hunks } of patches.slice(0, MOST_TESTS_READ)) {
      const source = await committedSource(repository, edit.commit, path, "comment");
      if (!source) continue;
      const added = new Set(
        hunks.flatMap(({ lines }) => lines.flatMap((line) => (line.sign === "+" ? line.newLine : []))),
      );
      const comments = commentsOf(path, source.text).filter(({ startLine }) => added.has(startLine));
      const [role, facts] = [`came with the commit that ${edit.role}`, { ...edit.facts, commentInTest: 1 }];
      for (const within of comments.slice(0, MOST_COMMENTS_A_TEST))
        gathered.push({ ...edit, source, within, role, facts });
    }
  }
  return gathered;
}

const HEAD_LINES = 30;
const NEARBY_LINES = 12;
const LONGEST_BLOCK_LINES = 60;
const MOST_COMMENTS = 16;
/** A name that the file uses more often than this is not what a far comment is about. */
const MOST_USES = 6;
const DECORATOR = /^\s*(?:@\w|#\[|\[[A-Z])/;

type Position = { role: string; facts: Features };

/** `source` is the file that holds `place`. For a whole file, the comment at its head speaks. */
export function commentsOn(source: Source, place: Omit<TracedPlace, "commit">, isWholeFile: boolean): Gathered[] {
  const lines = new Lines(source.text);
  const comments = commentsOf(place.path, source.text);
  const openers = openersAbove(lines, place.startLine);
  const names = namesIn(lines.slice(place.startLine)).filter((name) => source.text.split(name).length <= MOST_USES + 1);
  const away = ({ startLine, endLine }: Comment) => Math.max(0, place.startLine - endLine, startLine - place.startLine);

  const positionOf = (comment: Comment, next: Comment | undefined): Position | undefined => {
    const { startLine } = comment;
    if (isWholeFile)
      return startLine <= HEAD_LINES ? { role: "heads the file", facts: { commentAbove: 1 } } : undefined;
    const on = lineUnder(comment, lines);
    if (away(comment) === 0) return { role: "on the line", facts: { commentAbove: 1 } };
    if (on === place.startLine) return { role: "on it", facts: { commentAbove: 1 } };
    const nearness = fewness(away(comment), LONGEST_BLOCK_LINES);
    if (openers.includes(on)) return { role: "on the block around it", facts: { commentOnBlock: 1, nearness } };
    if (startLine > place.startLine && startLine <= Math.min(place.endLine, place.startLine + LONGEST_BLOCK_LINES))
      return { role: "inside it", facts: { commentInside: 1, nearness } };
    const isLastAbove = on < place.startLine && (next?.startLine ?? Infinity) > place.startLine;
    if (isLastAbove && away(comment) <= NEARBY_LINES && isUnbroken(lines, on, place.startLine))
      return { role: "a few lines above", facts: { commentOnGroup: 1, nearness } };
    const about = `${source.text.slice(comment.start, comment.end).replace(/https?:\S+/g, "")} ${lines.slice(on)}`;
    if (names.some((name) => about.includes(name)))
      return { role: "on a name that it uses", facts: { commentOnName: 1, nearness } };
    return away(comment) <= NEARBY_LINES ? { role: "nearby", facts: { commentNearby: 1, nearness } } : undefined;
  };

  return comments
    .flatMap((comment, at) => {
      const position = positionOf(comment, comments[at + 1]);
      if (!position) return [];
      const facts = { ...position.facts, apiDoc: Number(comment.isDoc) };
      return [{ source, within: comment, role: position.role, facts }];
    })
    .sort((a, b) => away(a.within) - away(b.within))
    .slice(0, MOST_COMMENTS);
}

/** The line of code that a comment stands on: its own, the next past any decorators, or a docstring's definition. */
export function lineUnder(comment: Comment, lines: Lines): number {
  if (!standsAlone(comment, lines)) return comment.startLine;
  const isDocstring = /^\s*r?["']/.test(lines.slice(comment.startLine));
  if (isDocstring) return openersAbove(lines, comment.startLine)[0] ?? comment.endLine + 1;
  let line = comment.endLine + 1;
  while (DECORATOR.test(lines.slice(line))) line++;
  return line;
}

/** Whether the lines are one run of statements, with no blank line and no end of a block between. */
function isUnbroken(lines: Lines, from: number, to: number): boolean {
  for (let line = from; line <= to; line++) {
    if (isBlankLine(lines, line) || indentOf(lines, line) < indentOf(lines, from)) return false;
  }
  return true;
}

/** Rewrapping or re-indenting a comment does not change it. */
function lettersOf(text: string): string {
  return text.replace(/[\s/*#;-]+/g, "");
}
