/** More lines of each hop of a flow, as far as a short reply has room, so that a reader need not open each function. */
import { actsOutside, reports } from "../files/code-lines.js";
import { shareOf } from "../query/matching.js";
import type { CodeSearch } from "../query/request.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { HOP_LINE_WEIGHTS, SIZES } from "../weights.js";
import { type Hop, termsAt } from "./hop-lines.js";
import { guessedNames, type Use, usesIn, workingLinesOf } from "./uses.js";

type LineOfHop = { span: RankedSpan; line: number };

const LINE_NUMBER_CHARS = 12;
const MOST_LINES_A_HOP = 6;
/** From a line that is shown. Further away, a long function is doing something else. */
const FARTHEST_LINES = 40;

/** The most telling first. */
export function furtherLines(search: CodeSearch, chain: readonly Hop[]): LineOfHop[] {
  const charsOf = ({ span, line }: LineOfHop) => span.lines.slice(line).trim().length + LINE_NUMBER_CHARS;
  const shown = chain.flatMap(({ span, lines }) => lines.map((line) => charsOf({ span, line })));
  let room = shown.reduce((left, chars) => left - chars, SIZES.flowChars - SIZES.addressChars * chain.length);
  // Each further line of one hop is worth less, so that a long function does not take all the room.
  const further = chain.flatMap((hop) =>
    callsOf(search, hop).map(({ line, worth }, place) => ({
      span: hop.span,
      line,
      worth: worth / Math.sqrt(place + 1),
    })),
  );
  return further.sort((a, b) => b.worth - a.worth).filter((each) => (room -= charsOf(each)) >= 0);
}

/** The lines not shown yet that match, send or store, or call the project's own functions. Each callee comes once. */
function callsOf({ matcher, index }: CodeSearch, { span, lines }: Hop): { line: number; worth: number }[] {
  const calls = usesIn(span).filter(({ isCalled }) => isCalled);
  const callsAt = (line: number) => calls.filter((call) => call.line === line);
  const isOwn = ({ isCompound, key }: Use) => isCompound && index.postings("defines", key).files.length > 0;
  const called = new Set(lines.flatMap(callsAt).map(({ key }) => key));
  const isNew = (line: number) => callsAt(line).filter(({ key }) => !called.has(key) && called.add(key)).length > 0;
  // An event's or a route's name is wanted at both of its ends.
  const guessed = guessedNames(matcher);
  const spellsGuess = (line: number) =>
    usesIn(span).some((use) => use.line === line && use.isString && guessed.includes(use.key));
  return [...workingLinesOf(span)]
    .filter(([line, code]) => !reports(code) && lines.some((each) => Math.abs(each - line) <= FARTHEST_LINES))
    .map(([line, code]) => ({
      line,
      worth:
        shareOf(matcher, termsAt(span, line)) +
        HOP_LINE_WEIGHTS.acts * Number(actsOutside(code)) +
        HOP_LINE_WEIGHTS.callsOwn * Number(callsAt(line).some(isOwn)),
    }))
    .sort((a, b) => b.worth - a.worth)
    .filter(({ line, worth }) => worth > 0 && (isNew(line) || spellsGuess(line)))
    .slice(0, MOST_LINES_A_HOP);
}
