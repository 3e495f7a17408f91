/** Keeps a reply from saying one thing twice, as a commit and its changelog entry would. */
import type { Passage } from "../verdict.js";
import { subjectTermsOf } from "./topic.js";

/** A further passage must bring this share of words that the earlier ones lack. */
const NEW_WORDS_SHARE = 0.5;

export function withoutRepeats<P extends Passage>(passages: readonly P[]): P[] {
  const said = new Set<string>();
  return passages.filter(({ quote }) => {
    const terms = subjectTermsOf(quote.text);
    if (terms.filter((term) => !said.has(term)).length < terms.length * NEW_WORDS_SHARE) return false;
    for (const term of terms) said.add(term);
    return true;
  });
}
