/** The first message to a model that drives a search: the task, its code, and what the first pass already knows. */
import { shortId } from "../../evidence/hash.js";
import { cut } from "../../text/display.js";
import { Lines } from "../../text/lines.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Subject } from "./subject.js";

const CONTEXT_LINES = 8;
const LONGEST_CODE_LINES = 60;
const LONGEST_LINE_CHARS = 300;
const LISTED_STEPS = 12;

/** Redacted. */
export function briefOf({ redactOutgoing: redact }: Workspace, { task, first }: Subject): string {
  const steps = first.lineage.slice(-LISTED_STEPS).map(({ commit, change }) => `${shortId(commit)} ${change}`);
  const known = [
    steps.length > 0 && `Its commits, newest first: ${steps.join(", ")}.`,
    first.leads.length > 0 && `Threads that are named and were not read: ${first.leads.join(", ")}.`,
    `Already searched: ${first.searched.join(", ")}.`,
    first.note,
  ];
  const facts = redact(known.filter(Boolean).join("\n"));
  if (!first.code) return `${redact(task)}\n\n${facts}`;
  const { path, fileText, startLine, endLine } = first.code;
  const lines = new Lines(fileText);
  const from = Math.max(1, startLine - CONTEXT_LINES);
  const to = Math.min(lines.count, endLine + CONTEXT_LINES, from + LONGEST_CODE_LINES);
  const code = redact(fileText, lines.startOf(from), lines.endOf(to)).split("\n");
  const numbered = code.map((text, i) => `${from + i} ${cut(text, LONGEST_LINE_CHARS)}`);
  return `${redact(task)}\n\n${[redact(path), ...numbered].join("\n")}\n\n${facts}`;
}
