/**
 * How one function leads to another: it calls it, it names its class, or both spell the same rare name or string, as
 * the two ends of an event, a route or a setting do. It goes by spelling and not by types, so it crosses languages.
 */
import { posix } from "node:path";
import { languageOf } from "../../syntax/languages.js";
import { codeAt, decides } from "../files/code-lines.js";
import { holderOf, isCallable, isContainer, isNamed } from "../files/symbols.js";
import type { CodeIndex } from "../index/code-index.js";
import type { CodeSearch } from "../query/request.js";
import { within } from "../rank/matched-lines.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { CUTOFFS, LINK_WEIGHTS } from "../weights.js";
import { isNearMatch, keyOf, type Use, usesIn } from "./uses.js";

/** `line` is where `from` leads on, and `toLine` where `to` has the name. `strength`, from 0 to 1, is how sure it is. */
type UnweightedLink = {
  from: RankedSpan;
  to: RankedSpan;
  line: number;
  toLine?: number;
  strength: number;
  isCall: boolean;
};
/** `weight`, from 0 to 1, is how likely it is to be part of the flow that was asked about. */
export type FlowLink = UnweightedLink & { weight: number };

/** What more functions than this have in common is no one flow. */
const MOST_SHARERS = 5;

/** The best link for each pair. */
export function linksAmong({ index, matcher }: CodeSearch, spans: readonly RankedSpan[]): FlowLink[] {
  const best = new Map<RankedSpan, Map<RankedSpan, FlowLink>>(spans.map((span) => [span, new Map()]));
  for (const link of [...calls(spans, index), ...sharedNames(spans, index)]) {
    const { from, to, line, strength } = link;
    if (from.path === to.path && from.owner === to.owner) continue;
    const terms = within(from.matched, { startLine: line, endLine: line })[0]?.terms ?? [];
    const isAsked = !link.isCall || terms.some((term) => !matcher.hasGuesses || matcher.terms[term]!.guess);
    const weight = (isAsked ? 1 : LINK_WEIGHTS.unasked) * (from.path === to.path ? LINK_WEIGHTS.helper : 1);
    const known = best.get(from)!.get(to);
    if (!known || strength * weight > known.strength * known.weight) best.get(from)!.set(to, { ...link, weight });
  }
  return [...best.values()].flatMap((links) => [...links.values()]);
}

export function isSureCall({ isCall, strength }: FlowLink): boolean {
  return isCall && strength >= CUTOFFS.sureLink;
}

/** `holders` is what a caller would write before the name: the class, the file or its folder. */
type Callee = { span: RankedSpan; name: string; isHandler: boolean; holders: string[]; family?: string };

function calleeOf(span: RankedSpan): Callee | undefined {
  const definition = span.outline.definitions[span.owner ?? -1];
  if (!definition || !isCallable(definition)) return undefined;
  const { name: file, dir } = posix.parse(span.path);
  const holder = holderOf(span.outline, definition) ?? file;
  const holders = [holder, file, posix.basename(dir)].map(keyOf);
  return { span, name: definition.name, isHandler: !isNamed(definition), holders, family: familyOf(span) };
}

const FAMILIES = [/^(?:typescript|tsx|javascript|component)$/, /^(?:java|kotlin|scala)$/, /^(?:c|cpp)$/];

/** Languages that call one another's functions. Undefined for a template or a settings file, which may name any. */
function familyOf({ path, outline }: RankedSpan): string | undefined {
  const language = outline.unread ? undefined : languageOf(path);
  return language && (FAMILIES.find((family) => family.test(language))?.source ?? language);
}

function* calls(spans: readonly RankedSpan[], index: CodeIndex): Iterable<UnweightedLink> {
  const targets = spans.flatMap((span) => calleeOf(span) ?? []);
  const byName = groupBy(targets, ({ name }) => keyOf(name));
  const byHolder = groupBy(targets, ({ holders }) => holders[0]!);
  const definers = new Map([...byName.keys()].map((key) => [key, index.postings("defines", key).files.length || 1]));
  for (const from of spans) {
    const family = familyOf(from);
    const byLine = groupBy(usesInBody(from), (use) => use.line);
    for (const [line, here] of byLine) {
      const strengthOf = ({ span, name, isHandler, holders, family: its }: Callee, use: Use) => {
        if (use.isString) return isHandler ? 1 : use.isCompound ? LINK_WEIGHTS.inString : 0;
        if (isHandler || use.isAssigned || name.replace(/[?!]$/, "") !== use.text || (family && family !== its))
          return 0;
        const before = [...(byLine.get(line - 1) ?? []), ...here];
        if (
          before.some(
            (each) => each !== use && each.key !== use.key && holders.some((holder) => isAlike(holder, each.key)),
          )
        )
          return 1;
        if (span.path === from.path) return LINK_WEIGHTS.sameFile;
        return (use.isCompound ? LINK_WEIGHTS.longName : LINK_WEIGHTS.shortName) / Math.sqrt(definers.get(use.key)!);
      };
      for (const use of here) {
        // Of several functions with one name, a call reaches the likeliest.
        const named =
          byName.get(use.key)?.map((target) => ({ to: target.span, strength: strengthOf(target, use) })) ?? [];
        const most = Math.max(0, ...named.map(({ strength }) => strength));
        for (const { to, strength } of named)
          if (most > 0 && strength === most) yield { from, to, line, strength, isCall: true };

        // A job, a handler or a component is named, and a framework calls its method.
        const members = (use.isCompound && byHolder.get(use.key)?.filter(({ span }) => span.path !== from.path)) || [];
        if (members.some(({ name }) => here.some(({ key }) => key === keyOf(name)))) continue;
        for (const { span: to, name, family: its } of members) {
          const isHinted = here.some(({ key }) => key !== use.key && key.startsWith(keyOf(name)));
          const strength = isHinted ? 1 : LINK_WEIGHTS.classNamed / Math.sqrt(members.length);
          if (!family || family === its || use.isString) yield { from, to, line, strength, isCall: true };
        }
      }
    }
  }
}

/** A class's fields and a function's parameters name what they need, and call nothing. */
function usesInBody(span: RankedSpan): Use[] {
  const own = span.outline.definitions[span.owner ?? -1];
  if (own && isContainer(own)) return [];
  return usesIn(span).filter(({ line }) => !own || line > own.signature.endLine || line === own.endLine);
}

/** A variable is mostly called after its class, or after the end of it: `store` for `DocumentStore`. */
function isAlike(holder: string, variable: string): boolean {
  return variable.length > 3 && holder.length > 3 && (holder.endsWith(variable) || variable.endsWith(holder));
}

const SENDS = /\b(?:emit|publish|dispatch|send|post|fetch|trigger|enqueue)\w*\(/i;
const [SETS, PASSES_ON, TESTS] = [0, 1, 2];

/** A value goes from where it is set or sent, through where it is passed on, to where it is tested. */
function* sharedNames(spans: readonly RankedSpan[], index: CodeIndex): Iterable<UnweightedLink> {
  const all = spans.flatMap((span) => usesIn(span).flatMap((use) => (use.isCompound ? [{ span, use }] : [])));
  for (const [key, uses] of groupBy(all, ({ use }) => use.key)) {
    if (uses.length < 2) continue;
    const bySpan = [...groupBy(uses, ({ span }) => span).values()];
    const isAsked = ({ span, use }: (typeof uses)[number]) => isNearMatch(span, use.line);
    if (bySpan.length < 2 || bySpan.length > MOST_SHARERS || !uses.some(isAsked)) continue;
    const sharers = bySpan.map((its) => {
      const { span, use } = its.find((each) => isAsked(each) && each.use.isAssigned) ?? its.find(isAsked) ?? its[0]!;
      const code = codeAt(span.lines, span.outline, use.line);
      return { span, use, stage: use.isAssigned || SENDS.test(code) ? SETS : decides(code) ? TESTS : PASSES_ON };
    });
    const rarity = Math.min(1, MOST_SHARERS / (index.postings("body", key).files.length || 1));
    const strength = (LINK_WEIGHTS.sharedName * rarity) / Math.sqrt(sharers.length - 1);
    for (const from of sharers) {
      for (const to of sharers) {
        const isHandedOn = from.stage === SETS ? to.use.isShared : from.use.isString && to.use.isString;
        if (from.stage < to.stage && isHandedOn && from.span.path !== to.span.path)
          yield { from: from.span, to: to.span, line: from.use.line, toLine: to.use.line, strength, isCall: false };
      }
    }
  }
}

function groupBy<Item, Key>(items: readonly Item[], keyFor: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyFor(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
