/** Reads single lines of code in any language, by their look and with the help of an outline. */
import type { Comment, LineRange, Outline } from "../../syntax/types.js";
import type { Lines } from "../../text/lines.js";
import { firstWhere } from "../../text/sorted.js";
import { holdsLine } from "./symbols.js";

const LONGEST_LINE_CHARS = 300;
const DECISION =
  /\b(?:if|elif|elsif|unless|while|when|case|match|guard|except|catch|rescue|throw|raise|new)\b|[<>=!]=| [<>] /;
const BRANCH = /^[ \t]*(?:\} )?(?:else )?(?:if|elif|unless|guard|for|while|loop|switch|match|case|when|try)\b/m;
const LOGS = /\b_?(?:s?log(?:ger|ging)?|console)\??\.\w+\(|\b(?:trace|debug|info|warn|error)!\(/i;
const REPORTS =
  /\b(?:throw|raise|Err)\b|(?:error|fail|exception|\bmetric|\b_?log(?!_?(?:in|out|on|off)(?![a-z])))[\w.]*\(/i;
const ACT_VERB =
  /\b(?:try)?_?(?:emit|publish|dispatch|send|post|enqueue|deliver|perform|exec|execute|spawn|save|persist|insert|commit|write|upload|redirect)\w*!?\(/i;
const ACT =
  /\b(?:fetch|request|[pP]ut(?:[A-Z_]\w*)?|trigger|apply_async|Do)\(|\b(?:INSERT INTO|DELETE FROM|UPDATE \w+)\b|\w <- /;

/** The line up to its comment. Empty for an import, a line of a bundle, and a line that the file does not have. */
export function codeAt(lines: Lines, outline: Outline, line: number): string {
  if (line < 1 || line > lines.count || lines.endOf(line) - lines.startOf(line) > LONGEST_LINE_CHARS) return "";
  const isImport = outline.imports.some((range) => holdsLine(range, line));
  return isImport ? "" : beforeComment(lines, outline, line);
}

/** The comments that have a line in the range. */
export function commentsIn({ comments }: Outline, { startLine, endLine }: LineRange): Comment[] {
  return comments.slice(
    firstWhere(comments, (comment) => comment.endLine >= startLine),
    firstWhere(comments, (comment) => comment.startLine > endLine),
  );
}

function beforeComment(lines: Lines, outline: Outline, line: number): string {
  const [comment] = commentsIn(outline, { startLine: line, endLine: line });
  return lines.text.slice(lines.startOf(line), comment?.start ?? lines.endOf(line)).trimEnd();
}

/** It tests something, or makes, throws or catches an error. */
export function decides(code: string): boolean {
  return DECISION.test(code);
}

export function logs(code: string): boolean {
  return LOGS.test(code);
}

/** It only tells what happened, or that something went wrong. */
export function reports(code: string): boolean {
  return REPORTS.test(code);
}

/** It sends, stores or runs something. */
export function actsOutside(code: string): boolean {
  return ACT_VERB.test(code) || ACT.test(code);
}

/** How many more round brackets it opens than it closes. */
export function openBrackets(code: string): number {
  return code.split("(").length - code.split(")").length;
}

/** Whether any of its lines opens a branch or a loop. */
export function hasBranch(text: string): boolean {
  return BRANCH.test(text);
}
