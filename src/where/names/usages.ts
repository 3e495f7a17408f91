/**
 * Where a name is used. It goes by spelling and syntax, not by types, so two things of one name are not told apart,
 * except that `Session.send` prefers the lines that spell it so, and then the files that mention `Session`.
 */
import type { Call } from "../../evidence/call.js";
import type { Definition, Outline } from "../../syntax/types.js";
import type { IndexedFile } from "../index/code-index.js";
import { definedTerm } from "../index/fields.js";
import {
  type NameMatches,
  isOutOfTime,
  MOST_OPENED,
  mentioning,
  type Name,
  type RankedLine,
  signalsFor,
} from "./name-search.js";
import { type OpenFile, openFile } from "../files/open-file.js";
import type { CodeSearch } from "../query/request.js";
import type { Role } from "../../syntax/roles.js";
import { roleOf } from "../files/roles.js";
import { holdsLine, isNamed, ownerAt, symbolOf } from "../files/symbols.js";

type Usage = RankedLine & { role: Role; isImport: boolean };

/** The lines that use a name, outside comments, prose and its own definitions, from up to `fileCount` files; source first. */
export function usagesOf(search: CodeSearch, name: Name, fileCount: number, call: Call): Promise<NameMatches<Usage>> {
  const qualified = new Set(name.qualifier ? search.index.filesMentioning(name.qualifier) : []);
  const files = mentioning(search, name, (file) => Number(qualified.has(file)));
  return collect(search, files, name, fileCount, call, (file, { path, lines }, outline, offsets) => {
    const defining = new Set(
      outline.definitions.filter((each) => declares(each, name)).map(({ nameLine }) => nameLine),
    );
    const byLine = new Map<number, Usage>();
    let comment = 0;
    for (const offset of offsets) {
      const line = lines.lineAt(offset);
      while (outline.comments[comment] && outline.comments[comment]!.end <= offset) comment++;
      const qualifiedHere = Number(name.qualifier !== undefined && isAfter(name.qualifier, lines.text, offset));
      // On a definition's own line, only the first occurrence is its name.
      if (
        (byLine.has(line) && !qualifiedHere) ||
        (outline.comments[comment]?.start ?? Infinity) <= offset ||
        defining.delete(line)
      )
        continue;
      const isImport = outline.imports.some((range) => holdsLine(range, line));
      const signals = signalsFor(file, {
        exactName: 1,
        qualifier: Number(qualified.has(file)),
        qualifiedHere,
        importOnly: Number(isImport),
      });
      const symbol = symbolOf(outline, ownerAt(outline, line));
      byLine.set(line, { path, lines, line, offset, symbol, signals, role: roleOf(file), isImport });
    }
    return [...byLine.values()];
  });
}

async function collect(
  search: CodeSearch,
  files: IndexedFile[],
  { name }: Name,
  fileCount: number,
  call: Call,
  placesIn: (file: IndexedFile, opened: OpenFile, outline: Outline, offsets: number[]) => Usage[],
): Promise<NameMatches<Usage>> {
  const found: Usage[][] = [];
  let read = 0;
  for (const file of files.slice(0, MOST_OPENED)) {
    if (found.length >= fileCount || (await isOutOfTime(call))) break;
    read++;
    const opened = openFile(search.workspace, file, call);
    const offsets = opened ? occurrencesOf(name, opened.text) : [];
    const usages = opened && offsets.length > 0 ? placesIn(file, opened, await opened.outline(), offsets) : [];
    if (usages.length > 0) found.push(usages);
  }
  return { places: found.flat(), unreadFiles: files.length - read };
}

function isAfter(qualifier: string, text: string, offset: number): boolean {
  const before = /([\p{L}\p{N}_$]+)(?:\??\.|::|#|->|\\)$/u.exec(
    text.slice(Math.max(0, offset - 2 * qualifier.length - 2), offset),
  );
  return definedTerm(before?.[1] ?? "") === definedTerm(qualifier);
}

const JOINS = /[\p{Lu}\p{Ll}\p{N}_]/u;

function occurrencesOf(name: string, text: string): number[] {
  if (name === "") return [];
  const offsets: number[] = [];
  const joins = (inner = "", outer = "") => JOINS.test(inner) && JOINS.test(outer);
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (!joins(name[0], text[at - 1]) && !joins(name.at(-1), text[at + name.length])) offsets.push(at);
  }
  return offsets;
}

function declares(definition: Definition, { name }: Name): boolean {
  return definition.name === name && (isNamed(definition) || definition.kind === "prototype");
}
