/** Checks what a question takes for granted. A search always returns something, also for a removal that never was. */
import { withoutComments } from "../../syntax/comments.js";
import { isDoc, roleOfPath } from "../../syntax/roles.js";
import { Lines } from "../../text/lines.js";
import { keyTermsOf, termsOfWord, wordsOf } from "../../text/terms.js";
import { definedTerm } from "../../where/index/fields.js";
import { readQuery } from "../../where/query/query.js";
import { formatPlace } from "../../workspace/place.js";
import type { Scored } from "../rank/rank.js";
import type { FileSet } from "./files.js";
import type { OpenQuestion } from "./open.js";
import { takesAsGone, tellsRemoval, tellsRemovalOf } from "./removal.js";

type Premise = {
  /** The question says that something was removed; the code has it, and nothing that was read says otherwise. */
  isFalse: boolean;
  /** What the reader should know, as facts. */
  note?: string;
};

const MOST_FILES_READ = 6;
/** Words besides the name and the verb: "why was the merge function removed". With more, one use may be meant. */
const MOST_OTHER_WORDS = 1;

export async function checkPremise(open: OpenQuestion, passages: readonly Scored[]): Promise<Premise> {
  const { question } = open.matcher.asked;
  const { names } = readQuery(question, [], "");
  const name = names.find(({ weight }) => weight === 1);
  const own = keyTermsOf(`${name?.qualifier ?? ""} ${name?.name ?? ""}`);
  const others = wordsOf(question).filter(
    (word) => !tellsRemoval(word) && keyTermsOf(word).some((term) => !own.includes(term)),
  );
  if (name && takesAsGone(question) && others.length <= MOST_OTHER_WORDS) {
    const isConfirmed = passages
      .flatMap((each) => [each, ...each.retellings])
      .some(({ passage }) =>
        [passage.title, ...passage.sentences.map(({ text }) => text)].some((text) => tellsRemovalOf(name.name, text)),
      );
    const place = isConfirmed ? undefined : await placeInCode(open.files, name.name);
    if (place)
      return { isFalse: true, note: `the premise looks false: ${name.name} is still in the code, at ${place}` };
  }
  const isUnknown = (word: string) =>
    termsOfWord(word)
      .slice(-1)
      .some((term) => !open.isKnown(term));
  const unknown = [
    // A question's first word has a capital whatever it is.
    ...names.map((each) => each.name).filter((word) => !question.startsWith(word) && isUnknown(word)),
    ...open.matcher.asked.guesses.filter(({ worth }) => worth === 0).map(({ text }) => text),
  ];
  const note =
    open.commits && unknown.length > 0 ? `no file or commit has ${[...new Set(unknown)].join(", ")}` : undefined;
  return { isFalse: false, note };
}

/** Outside comments and tests, and in a file that defines it if there is one. */
async function placeInCode(files: FileSet, name: string): Promise<string | undefined> {
  const { index } = files;
  const defining = new Set(Array.from(index.postings("defines", definedTerm(name)).files, (at) => index.files[at]));
  const paths = index
    .filesMentioning(name)
    .filter(({ path }) => files.holds(path) && roleOfPath(path) === "source" && !isDoc(path))
    .sort((a, b) => Number(defining.has(b)) - Number(defining.has(a)))
    .map(({ path }) => path);
  const mention = new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`);
  for (const path of paths.slice(0, MOST_FILES_READ)) {
    const text = (await files.read(path, "comment"))?.text ?? "";
    const at = withoutComments(path, text).search(mention);
    if (at >= 0) return formatPlace(path, new Lines(text).lineAt(at));
  }
  return undefined;
}
