/** How likely it is that two units, in two versions, are the same piece of code. The measure is symmetric. */
import { type Bag, bagOf, overlap, sharedWeight } from "../code/bag.js";
import { scopeOf, type CodeUnit } from "../code/units.js";
import type { Version } from "../code/version.js";

export type UnitInFile = { readonly version: Version; readonly unit: CodeUnit };

export type Likeness = {
  /** From 0 to 1, of the units' own tokens. */
  readonly text: number;
  /** `text`, with the evidence of their surroundings. `SAME_CODE` or more makes a match. */
  readonly score: number;
};

export const SAME_CODE = 0.8;

/** The nearer a candidate is, the less it needs to look the same. */
const WEIGHTS = {
  sameFile: 0.05,
  sameScope: 0.2,
  /** New code tends to go below the code that it resembles, so what is above says more. */
  sameAbove: 0.16,
  sameBelow: 0.09,
  /** The blocks directly around them open alike. */
  sameParent: 0.08,
  /** The diff pairs their first lines. It settles ties between repeated lines. */
  pairedByDiff: 0.05,
  /** Each is the only `try`, `switch` or loop of its function. */
  sameRole: 0.25,
  /** In one scope, definitions with the same name are the same, whatever became of the body. */
  sameName: 0.25,
  /** The parameters tell overloads apart: one that keeps them and only delegates is still the same function. */
  sameSignature: 0.8,
  /** One name left the file as the other came, and it is used where the other was. */
  renamedWithUses: 0.3,
};
/** Short statements look alike by chance: out of its scope, one of this weight counts for half. */
const CHANCE_WEIGHT = 1;
/** A `return` or `throw` seldom becomes another sort of statement. */
const OTHER_VERB = 0.75;
/** A statement that shares less than this with the one whose place it took is new, not edited. */
const LEAST_TEXT = 0.35;
const NEIGHBOUR_TOKENS = 24;

/** `isSameFile` also holds across a rename. */
export function likeness(a: UnitInFile, b: UnitInFile, isSameFile: boolean): Likeness {
  const scope = scopeLikeness(a, b, isSameFile);
  const text = textLikeness(a, b, scope);
  if (a.unit.kind === "statement" && text < LEAST_TEXT) return { text, score: text };
  const byChance = CHANCE_WEIGHT / (CHANCE_WEIGHT + Math.min(weightOf(a), weightOf(b)));
  let score = text * (1 - (1 - scope) * byChance);
  score += WEIGHTS.sameAbove * partLikeness("above", a, b) + WEIGHTS.sameBelow * partLikeness("below", a, b);
  if (isSameFile) score += WEIGHTS.sameFile;
  if (isSameFile && arePaired(a, b)) score += WEIGHTS.pairedByDiff;
  score += a.unit.name === undefined ? placeInScope(a, b, scope) : identity(a, b, scope, isSameFile);
  return { text, score };
}

function placeInScope(a: UnitInFile, b: UnitInFile, scope: number): number {
  const [ours, theirs] = [a.unit.parent, b.unit.parent];
  const parent =
    ours && theirs && ours.kind === theirs.kind
      ? partLikeness("head", { ...a, unit: ours }, { ...b, unit: theirs })
      : Number(ours === theirs);
  const role = isOnlyOfItsKind(a) && isOnlyOfItsKind(b) ? WEIGHTS.sameRole : 0;
  return scope * (WEIGHTS.sameScope + WEIGHTS.sameParent * parent + role);
}

function identity(a: UnitInFile, b: UnitInFile, scope: number, isSameFile: boolean): number {
  const inScope = 0.1 * scope;
  if (!haveOneName(a, b)) return inScope + (isSameFile && isRenamedWithUses(a, b) ? WEIGHTS.renamedWithUses : 0);
  // Unrelated types share method names, so across files the bodies must agree too.
  const trust = isSameFile ? scope : Math.min(1, 2 * partLikeness("body", a, b));
  const isSameSignature = isSameFile && signatureOf(a) === signatureOf(b);
  return inScope + trust * (WEIGHTS.sameName + (isSameSignature ? WEIGHTS.sameSignature * scope : 0));
}

function textLikeness(a: UnitInFile, b: UnitInFile, scope: number): number {
  const hasBodies = part("body", a).total > 0 && part("body", b).total > 0;
  if (a.unit.kind === "statement" && !hasBodies) {
    return grownLikeness("whole", a, b) * (isExit(a) === isExit(b) ? 1 : OTHER_VERB);
  }
  const body = grownLikeness("body", a, b);
  if (a.unit.name !== undefined) {
    return 0.2 * partLikeness("name", a, b) + 0.15 * partLikeness("parameters", a, b) + 0.65 * body;
  }
  if (part("head", a).total === 0 && part("head", b).total === 0) return body;
  const head = a.unit.kind === "catch" ? caughtLikeness(a, b) : grownLikeness("head", a, b);
  // An edit in place tends to change the condition or the body, and leave the other. Elsewhere both must agree.
  const lead = 0.4 + 0.25 * scope;
  return lead * Math.max(head, body) + (1 - lead) * Math.min(head, body);
}

/** A handler is known by what it catches, not by its variable. */
function caughtLikeness(a: UnitInFile, b: UnitInFile): number {
  const [ours = [], theirs = []] = [a, b].map(({ version, unit }) =>
    version.structure.tokens.slice(unit.start, unit.headEnd).flatMap(({ text }) => (/^[A-Z]/.test(text) ? text : [])),
  );
  return ours.some((type) => theirs.includes(type)) ? 1 : grownLikeness("head", a, b);
}

/** Code grows by additions, so holding all of the other counts for something. */
function grownLikeness(name: UnitPart, a: UnitInFile, b: UnitInFile): number {
  const [ours, theirs] = [part(name, a), part(name, b)];
  const smaller = Math.min(ours.total, theirs.total);
  if (smaller === 0) return overlap(ours, theirs);
  return sharedWeight(ours, theirs) * (1.5 / (ours.total + theirs.total) + 0.25 / smaller);
}

const scopeBodies = new WeakMap<CodeUnit, WeakMap<CodeUnit, number>>();

function scopeLikeness(a: UnitInFile, b: UnitInFile, isSameFile: boolean): number {
  const [ourScope, theirScope] = [scopeOf(a.unit), scopeOf(b.unit)];
  if (!ourScope || !theirScope) return Number(ourScope === theirScope && isSameFile);
  const ours = { version: a.version, unit: ourScope };
  const theirs = { version: b.version, unit: theirScope };
  const isNamesake = haveOneName(ours, theirs);
  if (isNamesake && isSameFile) return 0.8 + 0.2 * partLikeness("parameters", ours, theirs);
  const known = scopeBodies.get(ourScope) ?? new WeakMap<CodeUnit, number>();
  const body = known.get(theirScope) ?? partLikeness("body", ours, theirs);
  scopeBodies.set(ourScope, known.set(theirScope, body));
  return isNamesake ? 0.4 + 0.6 * body : body * (isSameFile ? 0.9 : 0.7);
}

/** Whether two nested or adjacent blocks each took a part of the condition of `whole`, as when `a && b` is split. */
export function areHalvesOf(a: UnitInFile, b: UnitInFile, whole: UnitInFile): boolean {
  const touches = (x: CodeUnit, y: CodeUnit) => x.parent === y || x.start === y.end || x.start === y.end + 1;
  if (a.unit.kind !== "if" || !(touches(a.unit, b.unit) || touches(b.unit, a.unit))) return false;
  const condition = part("head", whole);
  const isPart = (half: Bag) => sharedWeight(half, condition) >= 0.9 * half.total && half.total < 0.8 * condition.total;
  return isPart(part("head", a)) && isPart(part("head", b));
}

function isExit({ version, unit }: UnitInFile): boolean {
  return /^(?:return|throw|raise)$/.test(version.structure.tokens[unit.start]!.text);
}

function isOnlyOfItsKind({ version, unit }: UnitInFile): boolean {
  const scope = scopeOf(unit);
  if (scope?.kind !== "function" || !["try", "finally", "switch", "loop"].includes(unit.kind)) return false;
  return version.structure.unitsIn(scope).every((other) => other === unit || other.kind !== unit.kind);
}

function isRenamedWithUses(a: UnitInFile, b: UnitInFile): boolean {
  const usesOf = (site: UnitInFile, other: UnitInFile) => {
    const name = site.version.structure.nameOf(site.unit) ?? "";
    if (other.version.structure.placesOf(name).length > 0) return [];
    const uses = site.version.structure.placesOf(name).filter((at) => at !== site.unit.name);
    return uses
      .slice(0, 3)
      .map((at) => bagOf(site.version.structure.tokens, at - NEIGHBOUR_TOKENS / 2, at + NEIGHBOUR_TOKENS / 2));
  };
  const theirs = usesOf(b, a);
  return usesOf(a, b).some((use) => theirs.some((other) => overlap(use, other) >= 0.6));
}

function arePaired(a: UnitInFile, b: UnitInFile): boolean {
  const lineOf = ({ version, unit }: UnitInFile) => version.structure.tokens[unit.start]!.line - 1;
  const [first, second] = a.version.id < b.version.id ? [a, b] : [b, a];
  return first.version.linesIn(second.version)[lineOf(first)] === lineOf(second);
}

function haveOneName(a: UnitInFile, b: UnitInFile): boolean {
  return a.unit.name !== undefined && a.version.structure.nameOf(a.unit) === b.version.structure.nameOf(b.unit);
}

/** The first word of each parameter: its type, or its name where the type comes second. Either tells overloads apart. */
function signatureOf({ version, unit }: UnitInFile): string {
  const { tokens } = version.structure;
  let open = unit.name!;
  while (open < unit.headEnd && tokens[open]!.text !== "(") open++;
  const firsts: string[] = [];
  for (let at = open + 1, isFirst = true; at < (tokens[open]?.text === "(" ? tokens[open]!.mate : 0); at++) {
    const { text, type } = tokens[at]!;
    if (isFirst && type === "word" && text !== "final" && text !== "const") {
      firsts.push(text + (tokens[at + 1]?.text === "[" ? "[]" : ""));
      isFirst = false;
    }
    if (text === ",") isFirst = true;
  }
  return firsts.join();
}

export function weightOf(site: UnitInFile): number {
  return part("whole", site).total;
}

function partLikeness(name: UnitPart, a: UnitInFile, b: UnitInFile): number {
  return overlap(part(name, a), part(name, b));
}

const PARTS = {
  whole: ({ start, end }: CodeUnit) => [start, end],
  /** Without the keyword, which every block of its kind has. */
  head: ({ start, headEnd, kind }: CodeUnit) => [kind === "statement" ? start : start + 1, headEnd],
  body: ({ headEnd, end }: CodeUnit) => [headEnd, end],
  name: ({ name = 0 }: CodeUnit) => [name, name + 1],
  parameters: ({ name = 0, headEnd }: CodeUnit) => [name + 1, headEnd],
  above: ({ start }: CodeUnit) => [start - NEIGHBOUR_TOKENS, start],
  below: ({ end }: CodeUnit) => [end, end + NEIGHBOUR_TOKENS],
} satisfies Record<string, (unit: CodeUnit) => [number, number]>;
type UnitPart = keyof typeof PARTS;
const bags = new WeakMap<CodeUnit, Partial<Record<UnitPart, Bag>>>();

function part(name: UnitPart, { version, unit }: UnitInFile): Bag {
  let known = bags.get(unit);
  if (!known) bags.set(unit, (known = {}));
  return (known[name] ??= bagOf(version.structure.tokens, ...PARTS[name](unit)));
}
