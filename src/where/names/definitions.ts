/** Where a name is defined. It goes by spelling and syntax, not by types; `Session.send` prefers what belongs to `Session`. */
import type { Call } from "../../evidence/call.js";
import { compareText, scoreOf } from "../../evidence/signals.js";
import type { Outline } from "../../syntax/types.js";
import { Guess } from "../../text/guess.js";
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
import { holderOf, isMinor, isNamed, isTitled, symbolOf, WHY_UNREAD } from "../files/symbols.js";

/** More are gathered than were asked for, since they are ranked afterwards. */
const GATHERED_FOR_EACH = 3;
/** The index misses some definitions, such as fields, so files that only mention the name are parsed too. */
const OTHER_FILES = { whileNoneFound: 100, afterwards: 5 };

/** Best first. Another case or `snake_case` for `camelCase` counts too, below the exact spelling. */
export async function definitionsOf(
  search: CodeSearch,
  name: Name,
  count: number,
  call: Call,
): Promise<NameMatches<RankedLine>> {
  const likely = filesDefining(search, name.name);
  const qualified = filesDefining(search, name.qualifier ?? "");
  const priorityOf = (file: IndexedFile) => 2 * Number(likely.has(file)) + Number(qualified.has(file));
  const files = mentioning(search, name, priorityOf, [...likely]);
  const places: RankedLine[] = [];
  const unread: string[] = [];
  let read = 0;
  for (const file of files.slice(0, MOST_OPENED)) {
    const mostRead = places.length > 0 ? likely.size + OTHER_FILES.afterwards : OTHER_FILES.whileNoneFound;
    const isEnough = likely.has(file) ? places.length >= GATHERED_FOR_EACH * count : read >= mostRead;
    if (isEnough || (await isOutOfTime(call))) break;
    read++;
    const opened = openFile(search.workspace, file, call);
    if (!opened) continue;
    const outline = await opened.outline();
    if (outline.unread && new Guess(name.name).isIn(opened.text))
      unread.push(`${file.path} has the name, but ${WHY_UNREAD[outline.unread]}`);
    const found =
      outline.definitions.length > 0 ? parsedIn(file, opened, outline, name) : guessedIn(file, opened, name);
    for (const place of found) places.push(place);
  }
  if (places.length === 0) for (const why of unread) call.addGap("skippedFile", `${why}; kind usage lists its lines`);
  places.sort((a, b) => scoreOf(b.signals) - scoreOf(a.signals) || compareText(a.path, b.path) || a.line - b.line);
  return { places, unreadFiles: files.slice(read).filter((file) => places.length === 0 || likely.has(file)).length };
}

function filesDefining({ index }: CodeSearch, name: string): Set<IndexedFile> {
  return new Set(Array.from(index.postings("defines", definedTerm(name)).files, (number) => index.files[number]!));
}

function parsedIn(
  file: IndexedFile,
  { path, lines }: OpenFile,
  outline: Outline,
  { name, qualifier }: Name,
): RankedLine[] {
  const term = definedTerm(name);
  return outline.definitions.flatMap((definition, i) => {
    const { kind, nameLine: line } = definition;
    if (definedTerm(definition.name) !== term || isTitled(definition)) return [];
    const owner = holderOf(outline, definition) ?? "";
    const signals = signalsFor(file, {
      sameWords: 1,
      exactName: Number(definition.name === name),
      qualifier: Number(qualifier !== undefined && (owner.endsWith(qualifier) || path.includes(qualifier))),
      borrowedName: Number(!isNamed(definition)),
      minorDefinition: Number(isMinor(definition) || kind === "constructor"),
      topLevel: Number(owner === ""),
    });
    return [{ path, lines, line, offset: lines.startOf(line), symbol: symbolOf(outline, i), signals }];
  });
}

/** For a language with no grammar, such as Perl, and a file that the parser gave up on: the lines that look right. */
function guessedIn(file: IndexedFile, { path, lines, declarations }: OpenFile, { name }: Name): RankedLine[] {
  return declarations
    .filter((each) => definedTerm(each.name) === definedTerm(name))
    .map(({ name: symbol, offset }) => {
      const signals = signalsFor(file, { sameWords: 1, exactName: Number(symbol === name) });
      return { path, lines, line: lines.lineAt(offset), offset, symbol, signals };
    });
}
