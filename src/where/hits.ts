/** The four kinds of `search_code`, each as a ranked list of lines. */
import { posix } from "node:path";
import type { Call } from "../evidence/call.js";
import { compareText, scoreOf } from "../evidence/signals.js";
import { counted } from "../text/display.js";
import { closestPaths } from "../workspace/paths.js";
import { type RankedFile, rankFiles } from "./file-ranking.js";
import { definedTerm } from "./index/fields.js";
import { nothingFound, unmatchedWords } from "./near.js";
import { type OpenFile, openFile } from "./open-file.js";
import { firstAtOrAfter, type Passage } from "./passages.js";
import type { Search } from "./request.js";
import { roleOf } from "./roles.js";
import { spansOf } from "./search.js";
import { isNamed } from "./span-ranking.js";
import { definitionsOf, type Name, type Place, usagesOf } from "./usages.js";
import { PATH_WEIGHTS, ROLE_DISCOUNTS, signalsOf } from "./weights.js";

export type Kind = "any" | "definition" | "usage" | "file";

export type FoundHits = {
  /** Best first, and possibly more than were asked for. */
  places: Place[];
  /** What there is in all: "57 matching files". */
  total: number;
  noun: string;
  /** What else the reader should know, such as what was searched when nothing was found. */
  notes: string[];
};

export function findHits(search: Search, kind: Kind, count: number, call: Call): Promise<FoundHits> {
  return { any: bestPlaces, definition: definitions, usage: usages, file: filesByPath }[kind](search, count, call);
}

async function bestPlaces(search: Search, count: number, call: Call): Promise<FoundHits> {
  const { files, matching } = await rankFiles(search, count, call);
  const places = files.map((file) => placeIn(file.opened, bestOffsetIn(search, file), file.signals));
  const notes = places.length > 0 ? unmatchedWords(search) : nothingFound(search, "match", call);
  return { places, total: matching, noun: "matching file", notes };
}

/** A stack frame's line; else the definition that the query names or describes; else the line with most of the query. */
function bestOffsetIn({ query, matcher }: Search, { opened, passages, matches, mentions }: RankedFile): number {
  const { lines, declarations } = opened;
  const [frame] = mentions;
  const framed = declarations.find(({ name }) => name === frame?.symbol);
  if (framed) return framed.offset;
  if (frame?.line && frame.line <= lines.count) return lines.startOf(frame.line);
  const named = query.class === "name" ? query.names[0]?.name : undefined;
  const exact = declarations.filter(({ name }) => name === named);
  const definition =
    exact.find(({ isType }) => isType) ??
    exact[0] ??
    declarations.find(({ name }) => named && definedTerm(name) === definedTerm(named));
  if (definition) return definition.offset;
  const worth = ({ terms, phrases, nameMatch, name }: Passage) =>
    terms + 0.2 * phrases + 0.5 * nameMatch + (name ? 0.05 : 0);
  const passage = passages.reduce<Passage | undefined>(
    (best, each) => (best && worth(best) >= worth(each) ? best : each),
    undefined,
  );
  if (!passage) return firstOffsetIn(opened);
  if (passage.nameMatch > 0 && named === undefined) return passage.nameOffset ?? passage.start;
  let best = { offset: passage.start, share: 0 };
  for (let i = firstAtOrAfter(matches.offsets, passage.start); matches.offsets[i]! < passage.end; ) {
    const offset = matches.offsets[i]!;
    const end = Math.min(lines.endOf(lines.lineAt(offset)), offset + 200);
    const terms = new Set<number>();
    while (matches.offsets[i]! <= end) terms.add(matches.terms[i++]!);
    const share = [...terms].reduce((sum, term) => sum + matcher.terms[term]!.share, 0);
    if (share > best.share) best = { offset, share };
  }
  return best.offset;
}

function firstOffsetIn({ declarations, text }: OpenFile): number {
  return (declarations.find(({ isType }) => isType) ?? declarations[0])?.offset ?? Math.max(0, text.search(/\S/));
}

/** With no parse, a symbol is known only where the line itself defines it. */
function placeIn({ path, lines, declarations }: OpenFile, offset: number, signals: Place["signals"]): Place {
  const line = lines.lineAt(offset);
  const symbol = declarations.find((each) => each.offset === lines.startOf(line))?.name;
  return { path, lines, line, offset, symbol, signals };
}

/** What a `definition` or `usage` query is about: the query itself, or the one thing in it that looks like code. */
function nameIn({ query }: Search): Name | undefined {
  const names = query.names.filter(({ weight }) => weight === 1);
  if (query.class === "name" && /[-!?@]/.test(query.text.replaceAll("->", "."))) return { name: query.text };
  return names.length === 1 ? names[0] : undefined;
}

async function definitions(search: Search, count: number, call: Call): Promise<FoundHits> {
  const name = nameIn(search);
  const { places, unreadFiles } = name
    ? await definitionsOf(search, name, count, call)
    : { places: [], unreadFiles: 0 };
  if (places.length === 0 && search.query.class !== "name")
    places.push(...(await describedDefinitions(search, count, call)));
  const notes = [...(places.length > 0 ? [] : nothingFound(search, "definition", call)), ...unreadNote(unreadFiles)];
  return { places, total: places.length, noun: "definition", notes };
}

async function describedDefinitions(search: Search, count: number, call: Call): Promise<Place[]> {
  const places = new Map<string, Place>();
  for (const { path, lines, outline, owner, symbol, signals } of await spansOf(search, { fileCount: count }, call)) {
    const definition = outline.definitions[owner ?? -1];
    if (!definition || !isNamed(definition)) continue;
    const line = definition.nameLine;
    const key = `${line} ${path}`;
    if (!places.has(key)) places.set(key, { path, lines, line, offset: lines.startOf(line), symbol, signals });
  }
  return [...places.values()];
}

async function usages(search: Search, count: number, call: Call): Promise<FoundHits> {
  const { places, unreadFiles } = await usagesOf(search, nameIn(search) ?? { name: search.query.title }, count, call);
  // Among equals, each file gives one line before any gives a second.
  const seen = new Map<string, number>();
  const turns = places.map((place) => {
    const key = `${place.isImport} ${place.path}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { place, turn: seen.get(key) ?? 0 };
  });
  turns.sort((a, b) => scoreOf(b.place.signals) - scoreOf(a.place.signals) || a.turn - b.turn);
  const notes = [...(places.length > 0 ? [] : nothingFound(search, "use", call)), ...unreadNote(unreadFiles)];
  return { places: turns.map(({ place }) => place), total: places.length, noun: "use", notes };
}

function unreadNote(files: number): string[] {
  return files > 0 ? [`${counted(files, "more file")} may have some: raise topK or narrow include`] : [];
}

/** Files whose path has every word of the query. A description that no path has is answered by content. */
async function filesByPath(search: Search, count: number, call: Call): Promise<FoundHits> {
  const { index, query, workspace, isInScope } = search;
  const plain = (text: string) =>
    text
      .normalize("NFKD")
      .replace(/[\p{M}_-]/gu, "")
      .toLowerCase();
  const typed = plain(query.title.replaceAll("\\", "/").replace(/^\.\//, ""));
  const words = typed.split(/[\s*]+/).filter(Boolean);
  const matching = index.files.flatMap((file) => {
    const path = `/${plain(file.path)}`;
    if (!words.every((word) => path.includes(word)) || !isInScope(file.path)) return [];
    const name = posix.basename(path);
    const inName = words.filter((word) => name.includes(posix.basename(word)));
    const measures = {
      inPath: 1,
      wholeName: Number([path, path.replace(/(?<=[^/])\.[^/]*$/, "")].some((each) => each.endsWith(`/${typed}`))),
      fileName: Math.min(1, inName.join("").length / name.length),
      shallow: 1 / file.path.split("/").length,
    };
    const signals = signalsOf(measures, PATH_WEIGHTS);
    const role = roleOf(file);
    if (role !== "source") signals.push({ name: `${role}File`, points: -ROLE_DISCOUNTS[role] });
    return [{ file, signals, score: scoreOf(signals) }];
  });
  if (matching.length === 0 && !/^\S*[./]\S*$/.test(typed)) {
    const byContent = await bestPlaces(search, count, call);
    return { ...byContent, notes: ["no path has every word, so content was searched", ...byContent.notes] };
  }
  matching.sort((a, b) => b.score - a.score || compareText(a.file.path, b.file.path));
  const places = matching.slice(0, count).flatMap(({ file, signals }) => {
    const opened = openFile(workspace, file, call);
    return opened ? [placeIn(opened, firstOffsetIn(opened), signals)] : [];
  });
  const paths = places.length > 0 ? [] : index.files.map(({ path }) => path).filter(isInScope);
  const near = closestPaths(query.title, paths);
  const notes =
    places.length > 0
      ? []
      : [
          `no such path among ${counted(paths.length, "text file")}`,
          ...(near.length > 0 ? [`near: ${near.join(", ")}`] : []),
        ];
  return { places, total: matching.length, noun: "file", notes };
}
