/** Opens a question: settles `path` and `ref`, searches the history, and learns how rare its words are in this project. */
import type { Call } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { openAsked } from "../../history/asked.js";
import type { History } from "../../history/history.js";
import type { CommitRanking } from "../../history/search/rank.js";
import { rankAcross } from "../../history/search/across-repositories.js";
import { shown } from "../../text/display.js";
import { Guess, shortOptionsIn } from "../../text/guess.js";
import { hasSubject } from "../../text/keywords.js";
import { rarityOf } from "../../text/rarity.js";
import { withoutSecrets } from "../../text/redact.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { filesWithGuess } from "../../where/index/guess-postings.js";
import { projectNameIn, withoutProject } from "../../where/query/project-name.js";
import type { Workspace } from "../../workspace/workspace.js";
import { AskedMatcher, askedFrom } from "./asked.js";
import { type FileSet, openFileSet } from "./files.js";

export type QuestionRequest = { question: string; terms?: readonly string[]; path?: string; ref?: string };

export type OpenQuestion = {
  workspace: Workspace;
  matcher: AskedMatcher;
  files: FileSet;
  /** One for each repository. One that could not be read leaves a gap instead. */
  histories: History[];
  /** The commits that best match the question and the guesses together. */
  commits?: CommitRanking;
  /** Whether any file or commit has a term. */
  isKnown(term: string): boolean;
};

const MOST_COMMITS = 50;
/** Most answers are commit messages, so their vocabulary counts for more than the files'. */
const MESSAGES_SHARE = 0.6;
/** Added to the number of texts for rarity, so that a word in five of only ten commits does not count as common. */
const UNSEEN_TEXTS = 100;
/** The share of its worth that a word keeps if the project never uses it: it may be only the asker's way to say it. */
const UNKNOWN_SHARE = 0.5;

export async function openQuestion(workspace: Workspace, request: QuestionRequest, call: Call): Promise<OpenQuestion> {
  // Its words are repeated in the reply, and sent to a team store and to the forge's search.
  const masked = (text: string) => withoutSecrets(workspace.redactOutgoing, text);
  const question = withoutProject(masked(request.question), await projectNameIn(workspace.root));
  // A short option is no word, so it is sought as it is spelled.
  const terms = [...new Set([...(request.terms ?? []).map(masked), ...shortOptionsIn(question)])];
  if (!hasSubject(wordsOf(question)) && terms.length === 0) {
    const message = `The question ${shown(request.question)} has no subject`;
    throw new WhereforeError("badArgument", message, "name the code, behaviour or change that you mean");
  }
  const { path, commit, histories } = await openAsked(workspace, { path: request.path, ref: request.ref }, call);
  const text = [question, ...terms].join(" ");
  const [commits, files] = await Promise.all([
    rankAcross(histories, { text, limit: MOST_COMMITS }, call),
    openFileSet(workspace, { path, commit }, call),
  ]);

  const { index } = files;
  const inHistory = (term: string) => commits?.terms.find((each) => each.term === term);
  const inFiles = (term: string) => index.postings("body", term).files.length;
  const isKnown = (term: string) => inFiles(term) > 0 || Boolean(inHistory(term)?.commits);
  const rarity = (fileCount: number, messages: number) =>
    MESSAGES_SHARE * rarityOf(messages, Math.max(messages, commits?.searched ?? 0) + UNSEEN_TEXTS) +
    (1 - MESSAGES_SHARE) * rarityOf(fileCount, index.files.length + UNSEEN_TEXTS);
  const asked = askedFrom(question, terms, {
    ofTerm: (term) => rarity(inFiles(term), inHistory(term)?.messages ?? 0) * (isKnown(term) ? 1 : UNKNOWN_SHARE),
    ofGuess(guess) {
      const parts = keyTermsOf(guess).map(inHistory);
      const fewest = (count: "messages" | "commits") => Math.min(...parts.map((part) => part?.[count] ?? 0), 1e6);
      const fileCount = filesWithGuess(index, new Guess(guess)).length;
      // A wrong guess costs nothing.
      return fileCount + fewest("commits") > 0 ? rarity(fileCount, parts.length > 0 ? fewest("messages") : 0) : 0;
    },
  });
  return { workspace, matcher: new AskedMatcher(asked), files, histories, commits, isKnown };
}
