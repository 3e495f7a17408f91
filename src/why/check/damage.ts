/** Whether a change takes out what an earlier commit put in. Rewriting another part of the same line does not. */
import { tokensOf } from "../lineage/difference.js";
import { headOf, type Piece, unitOf } from "../lineage/piece.js";
import { essenceOf } from "../lineage/tokens.js";
import type { Stride } from "../lineage/walk.js";
import type { Loss } from "./losses.js";

/** From 0 to 1: how much of the stride's own edit the loss takes back. */
export function damageTo({ change, before, after }: Stride, { piece, heir }: Loss): number {
  if (change !== "introduced" && change !== "modified") return 0;
  const [then, written, now, next] = [before, after, piece, heir].map(wordsOf) as [
    string[],
    string[],
    string[],
    string[],
  ];
  if (then.join() === written.join()) return 0;
  if (before && heir && next.join() === then.join()) return 1;
  const [added, dropped] = [without(written, then), without(then, written)];
  const [lost, gained] = [without(now, next), without(next, now)];
  const takenBack = shared(added, lost) + shared(dropped, gained);
  if (before) return takenBack / Math.max(1, added.length + dropped.length);
  // In a condition even an addition changes what is let through.
  const isCondition = heir !== undefined && ["if", "loop"].includes(unitOf(piece).kind);
  return Math.max(takenBack / Math.max(1, added.length), isCondition ? 1 / Math.max(1, added.length) : 0);
}

function wordsOf(piece: Piece | undefined): string[] {
  const head = piece && headOf(piece.version, unitOf(piece));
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
