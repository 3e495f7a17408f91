/** What the searches for a name's definitions and for its uses have in common. */
import type { Call } from "../../evidence/call.js";
import { compareText, type Signal } from "../../evidence/signals.js";
import type { Lines } from "../../text/lines.js";
import type { IndexedFile } from "../index/code-index.js";
import type { CodeSearch } from "../query/request.js";
import { isProse } from "../../syntax/roles.js";
import { roleOf } from "../files/roles.js";
import { NAME_WEIGHTS, ROLE_DISCOUNTS, signalsOf } from "../weights.js";

/** One line of a file. `offset` is where in the file the match is. */
export type RankedLine = {
  path: string;
  lines: Lines;
  line: number;
  offset: number;
  symbol?: string;
  signals: Signal[];
};
export type Name = { name: string; qualifier?: string };
/** `unreadFiles` may hold more: the index says that they mention the name, and they were not opened. */
export type NameMatches<P> = { places: P[]; unreadFiles: number };

export const MOST_OPENED = 2000;

/** The files of code that may hold the name, the most promising first. */
export function mentioning(
  search: CodeSearch,
  { name }: Name,
  priorityOf: (file: IndexedFile) => number,
  also: IndexedFile[] = [],
): IndexedFile[] {
  const files = [...new Set([...also, ...search.index.filesMentioning(name)])];
  return files
    .filter(({ path }) => search.isInScope(path) && !isProse(path))
    .map((file) => ({ file, order: priorityOf(file) - ROLE_DISCOUNTS[roleOf(file)] }))
    .sort((a, b) => b.order - a.order || compareText(a.file.path, b.file.path))
    .map(({ file }) => file);
}

export function signalsFor(file: IndexedFile, measures: Partial<Record<keyof typeof NAME_WEIGHTS, number>>): Signal[] {
  return [...signalsOf(measures, NAME_WEIGHTS), ...roleSignalsOf(file)];
}

/** What a file loses for being a test, a doc or a copy. */
export function roleSignalsOf(file: IndexedFile): Signal[] {
  const role = roleOf(file);
  return role === "source" ? [] : [{ name: `${role}File`, points: -ROLE_DISCOUNTS[role] }];
}

export async function isOutOfTime(call: Call): Promise<boolean> {
  await call.breathe();
  if (call.expired)
    call.addGap("timeout", "not every file that mentions the name was read; narrow include, or raise --timeout");
  return call.expired;
}
