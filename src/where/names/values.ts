/** Where the constants and settings on the lines of a reply get their values: the next thing that a reader would look up. */
import { posix } from "node:path";
import type { Call } from "../../evidence/call.js";
import type { LineRange } from "../../syntax/types.js";
import { Guess } from "../../text/guess.js";
import { codeAt, decides } from "../files/code-lines.js";
import { openFile } from "../files/open-file.js";
import { roleOf } from "../files/roles.js";
import { holdsLine, isCallable, isTestCode, ownerAt, symbolOf } from "../files/symbols.js";
import { keyOfName, usesIn } from "../flow/uses.js";
import { shareOf } from "../query/matching.js";
import type { CodeSearch } from "../query/request.js";
import { within } from "../rank/matched-lines.js";
import { RankedSpan } from "../rank/ranked-span.js";
import { NO_MEASURES } from "../rank/span-signals.js";
import { SPAN_WEIGHTS } from "../weights.js";
import { mentioning } from "./name-search.js";

type ShownLines = LineRange & { span: RankedSpan };
/** A `setting` is read from configuration, where a function may well set it. A `variable` is set in its own folder. */
type WantedName = { name: string; path: string; kind: "setting" | "constant" | "variable"; isGuessed?: boolean };
type Assignment = { span: RankedSpan; value: string };

const MOST = { names: 6, filesAName: 30, valuesAName: 2, values: 3 };
const CONFIGURATION = /(?:conf(?:ig\w*)?|cfg|settings?|options|env|limits)\b[\w.:[(]*["']?$/i;
const BEFORE_NAME = /^\s*(?:(?:[\w<>[\]#()?]+ +)*(?:\w+\.)*|[\w.]*(?:default|set|define)\w*\()["':]?(?:\w+\.)*$/i;
const AFTER_NAME = /^(?:["']?(?:(?::? [\w<>[\]&'.?]+)? *=>?|:)|["'],) +(\S.*)/;
const NUMBER_OR_FLAG = /(?<![\w.])\d|\b(?:true|false)\b/i;
const LITERAL = new RegExp(`${NUMBER_OR_FLAG.source}|["'\`]|\\benv\\b`, "i");
const CONSTANT = /^(?:\w+(?:\.|::))*([A-Z]\w+)[,;)]*$/;

/** Spans of one line each. A name with several values, or a setting with more than two, is left out. */
export async function valuesFor(search: CodeSearch, shown: readonly ShownLines[], call: Call): Promise<RankedSpan[]> {
  const isShown = ({ path, startLine }: RankedSpan) =>
    shown.some((each) => each.span.path === path && holdsLine(each, startLine));
  const values: RankedSpan[] = [];
  for (const wanted of wantedNames(search, shown).slice(0, MOST.names)) {
    for (const { span, value } of await assignmentsOf(search, wanted, call)) {
      const name = CONSTANT.exec(value)?.[1];
      const further = name ? await assignmentsOf(search, { name, path: span.path, kind: "constant" }, call) : [];
      const last = further[0]?.value ?? value;
      // A label or a path is seldom what was asked, unless its name was guessed.
      if (wanted.isGuessed ? LITERAL.test(last) : NUMBER_OR_FLAG.test(last.replace(/(["'`]).*?\1/g, "")))
        values.push(span, ...further.map((each) => each.span));
    }
  }
  const distinct = new Map(values.map((span) => [`${span.startLine} ${span.path}`, span]));
  return [...distinct.values()].filter((span) => !isShown(span)).slice(0, MOST.values);
}

/** The names that have something of the query, or that a matching line tests. The most telling first. */
function wantedNames({ matcher }: CodeSearch, shown: readonly ShownLines[]): WantedName[] {
  const names = new Map<string, WantedName & { share: number }>();
  for (const { span, ...range } of shown) {
    for (const { text: name, key, line, isCompound, isAssigned, isCalled, isString, isShared } of usesIn(span)) {
      if (!holdsLine(range, line) || isAssigned || isCalled || names.has(key) || /[.:/]/.test(name)) continue;
      const code = codeAt(span.lines, span.outline, line);
      const isConstant = !/[a-z]/.test(name) || (isCompound && /^[A-Z]/.test(name));
      const kind = CONFIGURATION.test(code.slice(0, code.indexOf(name)))
        ? "setting"
        : isConstant
          ? "constant"
          : "variable";
      if (kind === "variable" ? isShared || !isCompound : isString && kind !== "setting") continue;
      const terms = matcher.termsInName(name);
      const isGuessed = terms.some(
        (term) => matcher.terms[term]!.guess && 2 * matcher.terms[term]!.word.length >= key.length,
      );
      const isTested = decides(code) && within(span.matched, { startLine: line, endLine: line }).length > 0;
      if (terms.length > 0 || isTested)
        names.set(key, {
          name,
          path: span.path,
          kind,
          isGuessed,
          share: shareOf(matcher, terms) + Number(kind !== "variable"),
        });
    }
  }
  return [...names.values()].sort((a, b) => b.share - a.share);
}

async function assignmentsOf(search: CodeSearch, wanted: WantedName, call: Call): Promise<Assignment[]> {
  const { name, path, kind } = wanted;
  const isSetting = kind === "setting";
  const files = mentioning(search, { name }, () => 0)
    .filter((file) => roleOf(file) === "source" || (isSetting && roleOf(file) === "data"))
    .filter((file) => kind !== "variable" || posix.dirname(file.path) === posix.dirname(path));
  if (files.length > MOST.filesAName || call.expired) return [];
  const guess = new Guess(name);
  const found: Assignment[] = [];
  for (const file of files) {
    const opened = openFile(search.workspace, file, call);
    if (!opened) continue;
    const { lines, text } = opened;
    for (const offset of guess.offsetsIn(text)) {
      const line = lines.lineAt(offset);
      const [, spelled = "", rest = ""] = /^([\w-]+)(.{0,160})$/.exec(text.slice(offset, lines.endOf(line))) ?? [];
      const value = AFTER_NAME.exec(rest)?.[1]?.trim();
      // Only a setting is spelled one way in the code and another where it is set.
      if (!value || (isSetting ? keyOfName(spelled) !== keyOfName(name) : spelled !== name)) continue;
      const before = text.slice(lines.startOf(line), offset);
      if (before.length > 100 || !BEFORE_NAME.test(before) || /\w$/.test(before) || !saysMore(value, name)) continue;
      const outline = await opened.outline();
      const owner = ownerAt(outline, line);
      const isLocal = outline.definitions.some((each) => isCallable(each) && holdsLine(each, line));
      if ((isLocal && !isSetting) || isTestCode(lines, outline, owner) || !codeAt(lines, outline, line).trim())
        continue;
      const piece = { startLine: line, endLine: line, shape: "text", owner } as const;
      const measured = { piece, symbol: symbolOf(outline, owner), isAside: false, matched: [], measures: NO_MEASURES };
      found.push({ span: new RankedSpan(opened, outline, measured, SPAN_WEIGHTS), value });
    }
  }
  const own = isSetting ? [] : found.filter(({ span }) => span.path === path);
  const likely = own.length > 0 ? own : found;
  const distinct = likely.filter(({ value }, i) => likely.findIndex((each) => each.value === value) === i);
  return distinct.length <= (isSetting ? MOST.valuesAName : 1) ? distinct : [];
}

/** False for `STATUS_SENT = "sent"`, and for what is only passed on. */
function saysMore(value: string, name: string): boolean {
  const repeatsName = /[a-z]/i.test(value) && keyOfName(name).includes(keyOfName(value));
  return (LITERAL.test(value) || CONSTANT.test(value)) && !repeatsName;
}
