/** The four kinds of `search_code`, each as a ranked list of lines. */
import { posix } from "node:path";
import type { Call } from "../evidence/call.js";
import { compareText, scoreOf } from "../evidence/signals.js";
import { counted } from "../text/display.js";
import { closestPaths } from "../workspace/paths.js";
import { bestPlaceIn, firstPlaceIn } from "./rank/best-line.js";
import { definitionsOf } from "./names/definitions.js";
import { rankFiles } from "./rank/file-ranking.js";
import { type Name, type RankedLine, roleSignalsOf } from "./names/name-search.js";
import { nothingFound, notFound } from "./names/near.js";
import { openFile } from "./files/open-file.js";
import type { CodeSearch } from "./query/request.js";
import { spansOf } from "./search.js";
import { isNamed } from "./files/symbols.js";
import { usagesOf } from "./names/usages.js";
import { PATH_WEIGHTS, signalsOf } from "./weights.js";

type HitKind = "any" | "definition" | "usage" | "file";

export type FoundHits = {
  /** Best first, and possibly more than were asked for. */
  places: RankedLine[];
  /** What there is in all: "57 matching files". */
  total: number;
  noun: string;
  /** What else the reader should know, such as what was searched when nothing was found. */
  notes: string[];
};

export function findHits(search: CodeSearch, kind: HitKind, count: number, call: Call): Promise<FoundHits> {
  return { any: bestPlaces, definition: definitions, usage: usages, file: filesByPath }[kind](search, count, call);
}

async function bestPlaces(search: CodeSearch, count: number, call: Call): Promise<FoundHits> {
  const { files, matching } = await rankFiles(search, count, call);
  const places = files.map((file) => bestPlaceIn(search, file));
  const notes = places.length > 0 ? notFound(search, files, call) : nothingFound(search, "match", call);
  return { places, total: matching, noun: "matching file", notes };
}

/** What a `definition` or `usage` query is about: the query itself, or the one thing in it that looks like code. */
function nameIn({ query }: CodeSearch): Name | undefined {
  const names = query.names.filter(({ weight }) => weight === 1);
  if (query.class === "name" && /[-!?@]/.test(query.text.replaceAll("->", "."))) return { name: query.text };
  return names.length === 1 ? names[0] : undefined;
}

async function definitions(search: CodeSearch, count: number, call: Call): Promise<FoundHits> {
  const name = nameIn(search);
  const { places, unreadFiles } = name
    ? await definitionsOf(search, name, count, call)
    : { places: [], unreadFiles: 0 };
  if (places.length === 0 && search.query.class !== "name")
    places.push(...(await describedDefinitions(search, count, call)));
  const notes = [...(places.length > 0 ? [] : nothingFound(search, "definition", call)), ...unreadNote(unreadFiles)];
  return { places, total: places.length, noun: "definition", notes };
}

async function describedDefinitions(search: CodeSearch, count: number, call: Call): Promise<RankedLine[]> {
  const places = new Map<string, RankedLine>();
  for (const { path, lines, outline, owner, symbol, signals } of await spansOf(search, count, call)) {
    const definition = outline.definitions[owner ?? -1];
    if (!definition || !isNamed(definition)) continue;
    const line = definition.nameLine;
    const key = `${line} ${path}`;
    if (!places.has(key)) places.set(key, { path, lines, line, offset: lines.startOf(line), symbol, signals });
  }
  return [...places.values()];
}

async function usages(search: CodeSearch, count: number, call: Call): Promise<FoundHits> {
  const { places, unreadFiles } = await usagesOf(search, nameIn(search) ?? { name: search.query.title }, count, call);
  // Among equals, each file gives one line before any gives a second.
  const seen = new Map<string, number>();
  const turns = places.map((place) => {
    const key = `${place.isImport} ${place.path}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { place, turn: seen.get(key) ?? 0 };
  });
  turns.sort((a, b) => scoreOf(b.place.signals) - scoreOf(a.place.signals) || a.turn - b.turn);
  const ranked = turns.map(({ place }) => place);
  // Those that were asked for read better file by file.
  const asked = ranked.slice(0, count);
  const fileOrder = [...new Set(asked.map(({ path }) => path))];
  asked.sort(
    (a, b) => scoreOf(b.signals) - scoreOf(a.signals) || fileOrder.indexOf(a.path) - fileOrder.indexOf(b.path),
  );
  const notes = [...(places.length > 0 ? [] : nothingFound(search, "use", call)), ...unreadNote(unreadFiles)];
  return { places: [...asked, ...ranked.slice(count)], total: places.length, noun: "use", notes };
}

function unreadNote(files: number): string[] {
  return files > 0 ? [`${counted(files, "more file")} may have some: raise topK or narrow include`] : [];
}

/** Files whose path has every word of the query. A description that no path has is answered by content. */
async function filesByPath(search: CodeSearch, count: number, call: Call): Promise<FoundHits> {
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
    const signals = [...signalsOf(measures, PATH_WEIGHTS), ...roleSignalsOf(file)];
    return [{ file, signals, score: scoreOf(signals) }];
  });
  if (matching.length === 0 && !/^\S*[./]\S*$/.test(typed)) {
    const byContent = await bestPlaces(search, count, call);
    return { ...byContent, notes: ["no path has every word, so content was searched", ...byContent.notes] };
  }
  matching.sort((a, b) => b.score - a.score || compareText(a.file.path, b.file.path));
  const places = matching.slice(0, count).flatMap(({ file, signals }) => {
    const opened = openFile(workspace, file, call);
    return opened ? [firstPlaceIn(opened, signals)] : [];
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
