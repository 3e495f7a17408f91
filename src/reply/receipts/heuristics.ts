/** The receipt's rules of thumb about a search. They stay out of the reply text: agents obey advice that they do not need. */
import { cachedTermsOf } from "../../text/cached-terms.js";
import { wordsOf } from "../../text/terms.js";
import type { Query, QueryClass } from "../../where/query/query.js";
import type { Heuristics } from "./receipt.js";

const LISTED_KEYWORDS = 30;

const ADVICE: Record<QueryClass, string> = {
  name: "A name: search_code with kind definition or usage lists its places for fewer tokens.",
  place: "A place: the first result is the likeliest; read_code shows the lines around it.",
  flow: "A flow may cross files: if a step is missing, look its name up with search_code, kind definition.",
  sweep:
    "A sweep: a ranked reply is a sample. search_code with kind usage, or select_context with outline, covers more.",
};

export function heuristicsOf(query: Query, delivered: string): Heuristics {
  const terms = new Set([...new Set(wordsOf(delivered))].flatMap(cachedTermsOf));
  const keywords = query.keywords
    .filter(({ isDerived }) => !isDerived)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, LISTED_KEYWORDS);
  const wordsIf = (isFound: boolean) =>
    keywords.filter(({ term }) => terms.has(term) === isFound).map(({ word }) => word);
  const coverage = { found: wordsIf(true), missing: wordsIf(false) };
  const namesFile =
    !query.isReport && query.mentions.some(({ path, line }) => line !== undefined || path.includes("/"));
  const advice = namesFile
    ? "The query names a file: read_code gives it directly."
    : coverage.found.length < coverage.missing.length && !query.isReport && query.class !== "sweep"
      ? "Most keywords are missing: the code may use other words. Try a name with search_code."
      : ADVICE[query.class];
  return { queryClass: query.class, coverage, advice };
}
