/** Whether a change takes out what an earlier commit put in. Rewriting another part of the same line does not. */
import { isTelling } from "../lineage/bag.js";
import { tokensOf } from "../lineage/difference.js";
import { headOf, legible, type Piece, unitOf } from "../lineage/piece.js";
import { essenceOf } from "../lineage/tokens.js";
import type { Stride } from "../lineage/walk.js";
import type { Loss } from "./losses.js";

export type Damage = {
  /** From 0 to 1: how much of the stride's own edit the loss takes back. */
  share: number;
  /** The size of that edit, in tokens. */
  tokens: number;
};

/** Changing only a number, an operator or one name, or what a condition lets through, is a small edit and a large effect. */
const BEHAVIOUR_SHARE = 0.7;
const VALUE_OR_OPERATOR = /^(?:[^\p{L}_$]|(?:true|false|null|nil|none|undefined|not|and|or|min|max)$)/iu;

export function damageTo({ change, before, after }: Stride, { piece, heir, reused }: Loss): Damage {
  if (change !== "introduced" && change !== "modified") return { share: 0, tokens: 0 };
  const [then, written, now, next] = [wordsOf(before), wordsOf(after), wordsOf(piece), wordsOf(heir)];
  if (then.join() === written.join()) return { share: 0, tokens: 0 };
  const [added, dropped] = [without(written, then), without(then, written)];
  const tokens = Math.max(1, added.length + dropped.length);
  if (before && heir && next.join() === then.join()) return { share: 1, tokens };
  const [lost, gained] = [without(now, next), without(next, now)];
  const gone = lost.filter((word) => !reused.has(word));
  const share = (shared(added, gone) + shared(dropped, gained)) / tokens;
  if (!heir || (before && share === 0)) return { share, tokens };
  return { share: changesBehaviour(piece, lost, gained, gone) ? Math.max(share, BEHAVIOUR_SHARE) : share, tokens };
}

/** How far back a loss can do damage. One that loses no word can only be the exact undoing of the last edit. */
export function reachOf({ piece, heir, reused }: Loss): "nothing" | "lastEdit" | "origin" {
  const [now, next] = [wordsOf(piece), wordsOf(heir)];
  const lost = without(now, next);
  const telling = new Set(essenceOf(tokensOf(piece).filter(isTelling)));
  if (lost.some((word) => telling.has(word) && !reused.has(word))) return "origin";
  if (!heir) return "nothing";
  return changesBehaviour(piece, lost, without(next, now), []) ? "origin" : "lastEdit";
}

/** `gone` is what is lost and not reused. */
function changesBehaviour(piece: Piece, lost: string[], gained: string[], gone: string[]): boolean {
  const isTweak = lost.length > 0 && [...lost, ...gained].every((word) => VALUE_OR_OPERATOR.test(word));
  const isCondition = unitOf(piece).kind === "if";
  const dropsOrSwapsName = gone.length > 0 && (gained.length === 0 || (lost.length === 1 && gained.length === 1));
  return isTweak || dropsOrSwapsName || (isCondition && (lost.length === 0 || gained.length === 0));
}

function wordsOf(piece: Piece | undefined): string[] {
  const read = piece && legible(piece);
  const head = read && headOf(read.version, unitOf(read));
  return head ? essenceOf(tokensOf(head)).filter((text) => !"()[]{},.".includes(text)) : [];
}

/** Each of `others` cancels one of `words`. */
function without(words: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of others) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.filter((word) => {
    const count = counts.get(word) ?? 0;
    counts.set(word, count - 1);
    return count <= 0;
  });
}

function shared(words: readonly string[], others: readonly string[]): number {
  return words.length - without(words, others).length;
}
