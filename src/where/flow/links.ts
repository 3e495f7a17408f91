/**
 * How one function leads to another: it calls it, it names its class, or both spell the same rare name or string, as
 * the two ends of an event, a route or a setting do. It goes by spelling and not by types, so it crosses languages.
 */
import { posix } from "node:path";
import { languageOf } from "../../syntax/languages.js";
import { partsOf } from "../../text/terms.js";
import { actsOutside, codeAt, decides, openBrackets } from "../files/code-lines.js";
import { roleOf } from "../files/roles.js";
import { holderOf, isCallable, isContainer, isNamed } from "../files/symbols.js";
import type { CodeSearch } from "../query/request.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { CUTOFFS, LINK_WEIGHTS } from "../weights.js";
import { guessedNames, isNearMatch, keyOfName, type Use, usesIn, workingLinesOf } from "./uses.js";

/** `line` is where `from` leads on, and `toLine` where `to` has the name. `strength`, from 0 to 1, is how sure it is. */
export type FlowLink = { from: RankedSpan; to: RankedSpan; line: number; toLine?: number; strength: number };

/** A name that more functions than this share is too common to link any two of them. */
const MOST_SHARERS = 5;

/** The best link for each pair. */
export function linksAmong(search: CodeSearch, spans: readonly RankedSpan[]): FlowLink[] {
  const best = new Map<RankedSpan, Map<RankedSpan, FlowLink>>(spans.map((span) => [span, new Map()]));
  for (const link of [...calls(spans, search), ...sharedNames(spans, search)]) {
    const { from, to, strength } = link;
    // A shared name makes no link from a function back to its own caller.
    if (link.toLine && best.get(to)!.has(from) && !best.get(to)!.get(from)!.toLine) continue;
    if (from !== to && strength > (best.get(from)!.get(to)?.strength ?? CUTOFFS.link)) best.get(from)!.set(to, link);
  }
  return [...best.values()].flatMap((links) => [...links.values()]);
}

/** `holders` is what a caller would write before the name: the class, the file or its folder. */
type Callee = { span: RankedSpan; name: string; isHandler: boolean; holders: string[]; family?: string };

function calleeOf(span: RankedSpan): Callee | undefined {
  const definition = span.outline.definitions[span.owner ?? -1];
  if (!definition || !isCallable(definition)) return undefined;
  const { name: file, dir } = posix.parse(span.path);
  const holder = holderOf(span.outline, definition) ?? file;
  const holders = [holder, file, posix.basename(dir)].map(keyOfName);
  return { span, name: definition.name, isHandler: !isNamed(definition), holders, family: familyOf(span) };
}

const FAMILIES = [/^(?:typescript|tsx|javascript|component)$/, /^(?:java|kotlin|scala)$/, /^(?:c|cpp)$/];

/** Languages that call one another's functions. Undefined for a template or a settings file, which may name any. */
function familyOf({ path, outline }: RankedSpan): string | undefined {
  const language = outline.unread ? undefined : languageOf(path);
  return language && (FAMILIES.find((family) => family.test(language))?.source ?? language);
}

function* calls(spans: readonly RankedSpan[], { index, matcher }: CodeSearch): Iterable<FlowLink> {
  const targets = spans.flatMap((span) => calleeOf(span) ?? []);
  const byName = groupBy(targets, ({ name }) => keyOfName(name));
  const byHolder = groupBy(targets, ({ holders }) => holders[0]!);
  const definersOf = (key: string) =>
    index.postings("defines", key).files.filter((file) => roleOf(index.files[file]!) === "source").length || 1;
  const definers = new Map([...byName.keys()].map((key) => [key, Math.max(definersOf(key), byName.get(key)!.length)]));
  const guessed = new Set(guessedNames(matcher));
  for (const from of spans) {
    const family = familyOf(from);
    const byLine = groupBy(usesInBody(from), (use) => use.line);
    for (const [line, here] of byLine) {
      const code = workingLinesOf(from).get(line)!;
      const isContinued = /^\s*\./.test(code) || openBrackets(code) < 0;
      const above = isContinued ? [line - 2, line - 1].flatMap((each) => byLine.get(each) ?? []) : [];
      const strengthOf = ({ span, name, isHandler, holders, family: its }: Callee, use: Use) => {
        if (use.isString) return isHandler ? 1 : use.isCompound ? LINK_WEIGHTS.inString : 0;
        if (isHandler || use.isAssigned || name.replace(/[?!]$/, "") !== use.text || (family && family !== its))
          return 0;
        if (span === from) return 0;
        const before = [...above, ...here.slice(0, here.indexOf(use))];
        const receivers = before.map(({ key }) => key).filter((key) => key !== use.key);
        if (receivers.some((key) => key.length > 3 && holders.includes(key))) return 1;
        if (receivers.some((key) => holders.some((holder) => mayBeInstanceOf(holder, key))))
          return LINK_WEIGHTS.alikeClass;
        if (imports(from, name, holders[1]!)) return 1;
        if (!use.isCompound && !use.isCalled && !use.isShared) return 0;
        if (span.path === from.path)
          return (
            LINK_WEIGHTS.sameFile /
            Math.sqrt(byName.get(use.key)!.filter((each) => each.span.path === from.path).length)
          );
        if (use.isCalled && guessed.has(holders[0]!)) return LINK_WEIGHTS.guessedClass;
        // Only Ruby calls a method with no brackets.
        if (use.isShared && !use.isCalled && family && family !== "ruby") return 0;
        const isBeside = use.isCalled && posix.dirname(span.path) === posix.dirname(from.path);
        const ambiguity = Math.sqrt(definers.get(use.key)!);
        const strength = (use.isCompound ? LINK_WEIGHTS.longName : LINK_WEIGHTS.shortName) / ambiguity;
        return Math.max(strength, isBeside ? LINK_WEIGHTS.sameFolder : 0);
      };
      for (const use of here) {
        // Of several functions with one name, a call reaches the likeliest.
        const named =
          byName.get(use.key)?.map((target) => ({ to: target.span, strength: strengthOf(target, use) })) ?? [];
        const most = Math.max(0, ...named.map(({ strength }) => strength));
        for (const { to, strength } of named)
          yield { from, to, line, strength: strength * (strength === most ? 1 : LINK_WEIGHTS.lessLikely) };

        // A framework's `perform_async` or `performLater` ends in the class's own `perform`.
        if (use.isCalled && !byName.has(use.key))
          for (const { span: to, name } of byName.get(keyOfName(partsOf(use.text)[0] ?? "")) ?? [])
            if (to.path === from.path && actsOutside(`${name}(`))
              yield { from, to, line, strength: LINK_WEIGHTS.sameFile };

        // A job, a handler or a component is named, and a framework calls its method.
        const mayBeClass = use.isCompound && (use.isString || /^[A-Z]/.test(use.text));
        const members = (mayBeClass && byHolder.get(use.key)?.filter(({ span }) => span.path !== from.path)) || [];
        if (members.some(({ name }) => here.some(({ key }) => key === keyOfName(name)))) continue;
        for (const { span: to, name, family: its } of members) {
          const isHinted = here.some(({ key }) => key !== use.key && key.startsWith(keyOfName(name)));
          const strength = isHinted ? 1 : LINK_WEIGHTS.classNamed / Math.sqrt(members.length);
          if (!family || family === its || use.isString) yield { from, to, line, strength };
        }
      }
    }
  }
}

/** Whether one import of a span's file has both the name and the file it is from. `fileKey` is from `keyOfName`. */
function imports({ lines, outline }: RankedSpan, name: string, fileKey: string): boolean {
  return outline.imports.some(({ startLine, endLine }) =>
    lines
      .slice(startLine, endLine)
      .split(/\n(?=\w)/)
      .map((statement) => statement.match(/[\w$-]+/g) ?? ([] as string[]))
      .some((words) => words.includes(name) && words.some((word) => keyOfName(word) === fileKey)),
  );
}

/** A class's fields name what it needs, and call nothing. */
function usesInBody(span: RankedSpan): Use[] {
  const own = span.outline.definitions[span.owner ?? -1];
  return own && isContainer(own) ? [] : usesIn(span);
}

/** A variable is mostly called after its class, or after the end of it: `store` for `DocumentStore`. */
function mayBeInstanceOf(holder: string, variable: string): boolean {
  return variable.length > 3 && holder.length > 3 && (holder.endsWith(variable) || variable.endsWith(holder));
}

const [SETS, PASSES_ON, TESTS] = [0, 1, 2];

/** A value goes from where it is set or sent, through where it is passed on, to where it is tested. */
function* sharedNames(spans: readonly RankedSpan[], { index, matcher }: CodeSearch): Iterable<FlowLink> {
  const all = spans.flatMap((span) => usesIn(span).flatMap((use) => (use.isCompound ? [{ span, use }] : [])));
  for (const [key, uses] of groupBy(all, ({ use }) => use.key)) {
    if (uses.length < 2) continue;
    const bySpan = [...groupBy(uses, ({ span }) => span).values()];
    const isAsked = ({ span, use }: (typeof uses)[number]) => isNearMatch(matcher, span, use.line);
    if (bySpan.length < 2 || bySpan.length > MOST_SHARERS || !uses.some(isAsked)) continue;
    const sharers = bySpan.map((its) => {
      const { span, use } = its.find((each) => isAsked(each) && each.use.isAssigned) ?? its.find(isAsked) ?? its[0]!;
      const code = codeAt(span.lines, span.outline, use.line);
      return { span, use, stage: use.isAssigned || actsOutside(code) ? SETS : decides(code) ? TESTS : PASSES_ON };
    });
    const rarity = Math.min(1, MOST_SHARERS / (index.postings("body", key).files.length || 1));
    for (const from of sharers) {
      const isOnLine = from.use.isString || isNearMatch(matcher, from.span, from.use.line, 0);
      const strength =
        (LINK_WEIGHTS.sharedName * rarity * (isOnLine ? 1 : LINK_WEIGHTS.onlyNear)) / Math.sqrt(sharers.length - 1);
      for (const to of sharers) {
        const isVisible = from.use.isShared || from.span.lines.slice(from.use.line).includes(`${from.use.text}:`);
        const isRead = from.stage === SETS && from.use.isAssigned && to.use.isShared && !to.use.isCalled;
        const isSent = to.use.isString ? from.use.isString : from.stage === SETS && !/[a-z]/.test(to.use.text);
        const isHandedOn = isVisible && (isRead || isSent);
        if (from.stage < to.stage && isHandedOn && from.span.path !== to.span.path)
          yield { from: from.span, to: to.span, line: from.use.line, toLine: to.use.line, strength };
      }
    }
  }
}

export function groupBy<Item, Key>(items: readonly Item[], keyFor: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyFor(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
