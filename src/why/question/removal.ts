/**
 * Whether a question, or a text, is about something being taken away. The commit that added a thing shares more words
 * with "why was it removed" than the one that removed it, and argues the opposite.
 */

const REMOVES = String.raw`remov\w+|drop(?:s|ped|ping)?|delet\w+|revert\w*|rid of|retir\w+|abandon\w*|deprecat\w+|no longer|any ?more`;
const ALSO_ENDS = String.raw`replac\w+|switch\w*|stop(?:s|ped)?|disabl\w+|(?:roll|back)\w* (?:back|out)|(?:take|took|turn)\w* (?:out|off|away)`;

const PAST = /\b(?:was|were|did|has|have|had)\b/i;
const ASKS = new RegExp(String.raw`\b(?:${REMOVES}|${ALSO_ENDS}|gone|undone)\b`, "i");
const GONE = new RegExp(String.raw`\b(?:${REMOVES}|gone)\b`, "i");
const TELLS = new RegExp(String.raw`\b(?:${REMOVES}|${ALSO_ENDS}|instead|in favou?r of)\b`, "i");
const OPENS = new RegExp(String.raw`^\W*(?:[\w(),./ -]{1,30}: )?(?:${REMOVES})\b`, "i");

/** Not "why is the port dropped", which asks what the code does. */
export function asksRemoval(question: string): boolean {
  return ASKS.test(question) && (asksOfThePast(question) || /\bno longer|any ?more\b/i.test(question));
}

/** Not "why was it disabled" or "replaced": what that asks about may well be in the code still. */
export function takesAsGone(question: string): boolean {
  return asksRemoval(question) && GONE.test(question);
}

export function asksOfThePast(question: string): boolean {
  return PAST.test(question);
}

export function tellsRemoval(text: string): boolean {
  return TELLS.test(text);
}

export function opensWithRemoval(text: string): boolean {
  return OPENS.test(text);
}

/** Whether the text says that this very name was taken away: "Drops `merge()`", "merge has been removed". */
export function tellsRemovalOf(name: string, text: string): boolean {
  const word = name.replaceAll("$", "\\$");
  const [before, after] = [String.raw`(?:\W+(?:the|an?|\w+(?=\.)))*\W+`, String.raw`\W+(?:\w+\W+){0,4}`];
  return new RegExp(String.raw`\b(?:${REMOVES})${before}${word}\b|\b${word}${after}(?:${REMOVES})\b`, "i").test(text);
}
