/**
 * Every feature of a passage. Each is a number from about 0 to 1, and 0 where it is absent. weights.json says what each
 * is worth for a line and for a question, and training/ fits that file: no weight is set here.
 */

/** Only posts have these. */
export const POST_FEATURES = {
  post: "is a post",
  linkedThread: "is in a thread that a commit or a comment leads to",
  namedThread: "is in a thread that is only named, or not surely linked",
  report: "opens an issue, a discussion or a ticket",
  reply: "is a reply in a thread",
  inThreadOfWriter: "is in the thread of the commit that wrote the line",
  inLongThread: "is one of many replies",
  afterMerge: "was written after the merge",
  reviewOfCode: "is a review comment",
  reviewOnLine: "is a review of this very code",
  reviewNearby: "is a review at or near this code",
  quotesCode: "quotes this very code",
  answersOnCode: "answers a post that quotes this very code",
  byOpener: "is by the thread's author",
  answers: "answers another post",
  answersQuestion: "answers a question",
  answersWhy: "answers someone who asked why",
  asks: "only asks",
  proposes: "proposes a change",
  reportsProgress: "reports progress",
  reasonInReply: "is a reason in a reply",
  reasonInReview: "is a reason in a review of this code",
  denies: "says that something is not so",
  shortPost: "is most of its post",
  askedInPost: "is in a post, and has the question's words",
  askedInExchange: "it, what it answers or its thread's title has the question's words",
  threadTitleNearBest: "its thread's title matches well",
  threadNearBest: "its thread matches well",
  oneOfFewPosts: "few other posts of its thread match",
} as const;

export const FEATURES = {
  // Any passage.
  always: "is a passage at all",
  statesReason: "states a reason",
  surelyReason: "states a reason plainly",
  bestOfSource: "is the likeliest reason in its source",
  reasonOnTopic: "gives the reason in a sentence with the words sought",
  opensSource: "opens its source",
  oneOfSeveral: "is one entry of a list",
  subjectOnly: "is a bare subject",
  length: "is long",

  // Its kind. A commit's message is the default.
  comment: "is a comment",
  apiDoc: "is API documentation",
  changelog: "is a changelog entry",
  decisionRecord: "is in a decision record",
  manual: "is in a manual",
  merge: "is a merge's message",
  wholeBranch: "speaks for a whole branch",
  ...POST_FEATURES,

  // What its commit did to the traced code.
  origin: "its commit introduced the code",
  latestEdit: "its commit last changed the logic",
  wroteLine: "its commit wrote the line",
  wroteBlock: "its commit wrote the code as it stands",
  sinceRewritten: "what its commit wrote is gone",
  onlyMoved: "its commit only moved or reformatted the code",
  sameLogic: "its commit only renamed something",
  bodyOnly: "its commit changed only the block's body",
  fewOtherLines: "its commit changed little else",
  fewFiles: "its commit changed few files",
  newFile: "its commit added the whole file",
  cameWithTests: "its commit came with tests",
  fix: "its commit is a fix",
  restructuring: "its commit restructures",
  copiedFrom: "is about the code that this was copied from",
  sameLineBefore: "is about the same line in another file, before it came here",
  replacedCode: "is about the code that this replaced",
  joinedPart: "is about one of two statements that were joined",
  enclosingBlock: "is about the block around the code",
  foundByName: "was found by a name in the code",

  // Where a comment stands.
  commentAbove: "stands right at the code",
  commentOnGroup: "heads the run of lines that holds the code",
  commentOnBlock: "stands on the block around the code",
  commentInside: "stands inside the code",
  commentOnName: "is about a name that the code uses",
  commentNearby: "stands nearby",
  commentInTest: "is in a test that came with the code",
  nearness: "stands close to the code",
  writtenWithCode: "was written with the code",
  sinceRemoved: "has since been changed or removed",

  // Its words against the traced code.
  namesLine: "names the code",
  lineWords: "shares rare words with the code",
  editWords: "has words that its commit wrote or took out here",
  nearWords: "shares words with the code around",
  elsewhereWords: "speaks of its commit's other changes",
  titleWords: "its title shares words with the code",

  // Products of two of the above.
  reasonOfSmallCommit: "gives the reason for a small commit",
  reasonOfWriter: "is the reason of the commit that wrote the line",
  reasonAtLine: "is a reason right at the code",
  wordsOfLargeCommit: "singles this code out of a large commit",

  // Its words against a question, and the caller's guesses.
  askedInPassage: "has the question's words",
  askedInTitle: "its title has the question's words",
  askedInSentence: "has the question's words in one sentence",
  askedWithCode: "it or its code has the question's words",
  askedInCode: "its code has the question's words",
  wordsAlone: "has the question's words, where no guess was given",
  rarestWord: "has the question's rarest word",
  phrase: "has the question's words side by side",
  guessesInPassage: "has the guesses",
  guessesWithCode: "it or its code has the guesses",
  nearBest: "matches nearly as much as the best match does",
  sourceNearBest: "its source matches well",
  reasonOfMatchingSource: "is the reason in a source that matches",
  titleOnTopic: "its title says little else",
  foundFirst: "ranks high for the words sought",
  foundByGuesses: "ranks high for the guesses",
  inMatchingFile: "its commit changed a file that matches the question",
  routine: "its commit is routine",
  tellsRemoval: "tells of the removal that is asked about",
  addsRemoved: "is about the thing in place, though its removal is asked about",
  presentRemoved: "describes the code as it is, though a removal is asked about",
  titleRemoves: "its title says that it removes what is asked about",
  removalUnasked: "tells of a removal that is not asked about",
  onMatchingCode: "is about code that matches the question",
  reasonOnMatchingCode: "is the reason of a small change to code that matches the question",
  wroteMatchingCode: "its commit wrote code that matches the question",
  smallCommitOnCode: "its commit wrote matching code and little else",
  atMatchingCode: "stands right at code that matches the question",

  // Of the best passage against the rest. These decide only whether it is claimed.
  score: "scores high",
  margin: "no other passage comes near",
  debated: "replies in threads come next to it",
  retold: "another source says the same",
} as const;

export type Feature = keyof typeof FEATURES;
export type Features = Partial<Record<Feature, number>>;

/** 1 for none, falling by the same step at each doubling, to 0 at `many`. */
export function fewness(count: number, many: number): number {
  return Math.max(0, 1 - Math.log1p(count) / Math.log1p(many));
}
