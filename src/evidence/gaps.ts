/** What a gap means for an answer. The reply text and the web page must agree on it. */
import type { Gap } from "./results.js";

/** With these, every source was still read. */
const HARMLESS: readonly Gap["kind"][] = ["overBudget", "uncertainEncoding"];

export function couldHideReason({ kind }: Gap): boolean {
  return !HARMLESS.includes(kind);
}
