/** The weights and cutoffs of the ranking. A measure runs from 0 to about 1, and its signal is the measure times its weight. */
import type { Signal } from "../evidence/signals.js";
import type { Role } from "../syntax/roles.js";

/** How much each part of a request counts, where a word of a question counts 1. */
export const QUERY_WEIGHTS = {
  /** A report's title says what is wrong; its prose rambles, and its code and traces mostly belong to the reporter. */
  title: 1,
  prose: 0.4,
  code: 0.2,
  /** The caller chose it as one of the code's own words. */
  guess: 3,
  /** A file in which the index has a guess's words, but not as one name, counts as this much of an occurrence. */
  wordsApart: 0.2,
  /** A capitalised word, as a name to look for. */
  maybeName: 0.5,
  /** The `Session` of `Session.send`. */
  qualifier: 0.3,
  /** A file name that is cut short or run together: `auth` for "authentication". */
  looseFileName: 0.6,
  /** A word that every file has is still what the asker said, so rarity has a floor and is damped. */
  rarityFloor: 0.3,
  rarityPower: 0.8,
};

/**
 * BM25's diminishing return. `halfAt` is the count that earns half; `lengthShare` is how far a longer text needs more.
 * A body is long and repeats itself; one definition with a word says much; a path either has a word or not.
 */
export const CURVES = {
  body: { halfAt: 2, lengthShare: 0.6 },
  definition: { halfAt: 1, lengthShare: 0.3 },
  path: { halfAt: 0, lengthShare: 0 },
  passage: { halfAt: 0.8, lengthShare: 0.4 },
};

export const FILE_WEIGHTS = {
  /** BM25 of the whole file. */
  termMatch: 0.3,
  /** The query's words in the names that it defines. */
  definitionTerms: 0.3,
  /** The query's words anywhere in its path. */
  pathTerms: 0.5,
  /** Its own name is what was asked for: people name a file after its subject. */
  fileName: 0.7,
  /** It defines a name that the query spells out. */
  definesName: 0.4,
  /** A stack frame or a typed path points at it. */
  mentioned: 0.5,
  /** It holds a quoted message letter for letter. */
  quotedText: 0.7,
  /** It defines much, so it is more likely the thing itself than a re-export or a stub. */
  substance: 0.3,
  /** It is near the root, where the main modules are. */
  shallow: 0.3,
  /** The query's words come together in one place, and not only somewhere in the file. */
  bestPassage: 0.3,
  /** They do so in several places. */
  morePassages: 0.5,
  /** With `--semantic`: its path and names mean what the query means. */
  meaning: 1,
};

/** With guesses there is no need to lean on what files are usually like. */
export const GUESSED_FILE_WEIGHTS = {
  ...FILE_WEIGHTS,
  termMatch: 0.6,
  definitionTerms: 0,
  pathTerms: 0.6,
  fileName: 0.3,
  substance: 0,
  shallow: 0,
  bestPassage: 0.7,
  morePassages: 0,
};

/** The share of its score that a file loses for its role, unless the query asks for that role or names the file. */
export const ROLE_DISCOUNTS: Record<Role, number> = {
  source: 0,
  legacy: 0.2,
  vendored: 0.4,
  test: 0.5,
  example: 0.5,
  docs: 0.5,
  data: 0.5,
  generated: 0.6,
};

export const SPAN_WEIGHTS = {
  /** Its file's score, as a share of the best file's. */
  file: 0.8,
  /** BM25 of the span. */
  termMatch: 0.3,
  /** BM25 of the whole definition, so that the parts of a long one rise together. */
  wholeDefinition: 0.5,
  /** The query's words in its name. */
  nameTerms: 0.6,
  /** How much of the query it holds, with its class's name and its path. Each term counts once. */
  coverage: 0.4,
  /** The same in its code alone, and not in comments or imports. */
  inCode: 0.2,
  /** It is a function that has a guess in its name. */
  guessedName: 0,
  /** How much of the query is on its lines that test something, or throw. */
  inDecisions: 0.4,
  /** It defines a name that the query spells out. */
  definesName: 0.5,
  /** It is the kind of thing asked for: "which class", "which function". */
  askedKind: 0.4,
  stackFrame: 0.5,
  quotedText: 0.7,
  /** It branches or loops: things happen there, and not in a declaration or a thin wrapper. */
  branches: 0.2,
  /** It is a function, and not a type or a table. */
  callable: 0.2,
  /** One of the best spans calls it. */
  leanedOn: 0.5,
  /** In a flow: it has terms that no other hop has; the link to it is unsure or absent; its caller leads elsewhere too. */
  newTerms: 0,
  doubt: 0,
  fork: 0,
  /** With `--semantic`. */
  meaning: 0.7,
  /** Comments match a report's prose well, and a bug is never in them. */
  commentary: -0.8,
  /** What it costs of the budget. */
  length: -0.2,
  /** Imports, a licence, a test module, or a file with a discounted role. */
  aside: -0.5,
  /** Better spans come from the same file. A long file would otherwise win by numbers. */
  crowding: -0.15,
  /** A better span says much the same. */
  repetition: -0.5,
};

/** Guesses are the code's own words, so what counts is how many of them a span has, and not what it is called. */
export const GUESSED_SPAN_WEIGHTS = {
  ...SPAN_WEIGHTS,
  file: 1,
  termMatch: 0,
  wholeDefinition: 0,
  nameTerms: 0,
  coverage: 1.1,
  inCode: 0.7,
  inDecisions: 0,
  guessedName: 0.3,
  branches: 0.35,
  leanedOn: 0.7,
  crowding: -0.25,
};

/** Each hop of a flow has only a little of the query, and its neighbours vouch for it. */
export const FLOW_WEIGHTS = {
  ...GUESSED_SPAN_WEIGHTS,
  file: 0.3,
  coverage: 0.3,
  inCode: 0.2,
  guessedName: 0.1,
  branches: 0.1,
  length: 0,
  newTerms: 3,
  doubt: -1.8,
  fork: -0.4,
};

export const TERM_FITS = {
  /** How well a function stands for a term that is in its name, in that of its class or file, or on its lines. */
  name: 1,
  holder: 0.7,
  used: 0.45,
  /** The same for a guess that names nothing, such as a library's call. */
  onlyUsed: 0.7,
  /** The least share that a guess keeps where it is only part of a name. */
  partOfName: 0.35,
  /** The share for a guess of one word, which many functions have by chance. */
  oneWord: 0.7,
};

/** How surely a name on a line leads to a function of that name. It is 1 where the line names the function's class too. */
export const LINK_WEIGHTS = {
  /** The line names only the end of its class, or a longer name that ends so. */
  alikeClass: 0.95,
  sameFile: 0.8,
  sameFolder: 0.5,
  /** The function's class was guessed. */
  guessedClass: 0.8,
  /** Less for each further file that defines the name. */
  longName: 1,
  shortName: 0.4,
  /** It is spelled in a string, as routes and templates name their functions. */
  inString: 0.6,
  /** The line names only the function's class. Less for each further method. */
  classNamed: 0.9,
  /** Both spell a rare name or string. */
  sharedName: 0.8,
  /** The share that is left where the query is near that name, and not on its line. */
  onlyNear: 0.65,
  /** The share that is left where another function of that name is likelier. */
  lessLikely: 0.3,
};

/** How much of a definition's name its other parts and its members inherit. The rest of a class is not that class. */
export const NAME_SHARES = { opening: 1, restOfCode: 0.8, other: 0.3 };
/** The share of `leanedOn` for what is no function, or where the question is not how something works. */
export const LEANED_ON_OUTSIDE_A_FLOW = 0.4;

/** For the key line of a span: what a match is worth on each kind of line, and what the lines around it add. */
export const LINE_WEIGHTS = {
  decision: 1.3,
  code: 1,
  signature: 0.8,
  declaration: 0.5,
  comment: 0.5,
  log: 0.6,
  neighbours: 0.5,
  eachMatch: 0.01,
};

/** What a line of a hop is worth, beside its share of the query, when it is chosen for the reply. */
export const HOP_LINE_WEIGHTS = {
  /** For its terms that another line shows already. */
  shownTerms: 0.2,
  /** It sends or stores something. */
  acts: 0.15,
  /** It calls a function of the project; it calls anything; it throws. */
  callsOwn: 0.1,
  calls: 0.04,
  fails: -0.1,
};
/** For a place beside a chain: its link to a hop, the share of that if the hop calls it, and a file that no hop is in. */
export const NEARBY_WEIGHTS = { link: 0.6, called: 0.6, otherFile: 0.2 };

/** For the line that stands for a file in `search_code`: a name says more than its body, and a preamble less. */
export const HIT_WEIGHTS = { name: 0.5, preamble: 0.7 };
/** In an outline, with nothing else to go by, a file's top level comes before its members. */
export const MEMBER_IN_A_MAP = 0.9;

/** Where a ranking turns to noise, as shares of the best score. */
export const CUTOFFS = {
  /** A file that is worth parsing, and the same for a short reply with guesses, which rank files more surely. */
  file: 0.4,
  guessedFile: 0.6,
  /** In a short reply: a span that gets a few lines of its own, and one that gets a pointer. */
  rival: 0.82,
  pointer: 0.65,
  /** A pointer, where the ranking had no guesses to go by. */
  unguessed: 0.55,
  /** Any span, where a budget was given. */
  withBudget: 0.4,
  /** What each hop costs a path through a flow, in points. A hop that scores less must lead to better ones. */
  hop: 0.85,
  /** The points that a path gains by joining two parts of a flow that had no link. */
  join: 1.2,
  /** What a place beside a chain must be worth for a pointer. */
  nearby: 0.85,
  /** The strength below which a link is chance. */
  link: 0.25,
  /** The strength from which a flow is followed past its last match. */
  sureLink: 0.5,
};

/** How much a reply shows. */
export const SIZES = {
  /** Characters of key lines: of the best span, of a close rival, and of any other where a budget was given. */
  bestChars: 900,
  rivalChars: 400,
  otherChars: 500,
  /** Without their indentation: the best function is shown whole up to the first, and others join it up to the second. */
  wholeChars: 2400,
  shortChars: 1900,
  /** The key lines of a guessed function that the best span calls. */
  calleeChars: 800,
  /** The lines of all the hops of a flow, and a hop's address, in characters. */
  flowChars: 2600,
  addressChars: 100,
  /** The hop in which a flow ends is shown whole up to this. */
  endChars: 700,
  /** How many there are in a short reply. No one place answers a report, or a question about all places. */
  rivals: 2,
  callees: 2,
  pointers: 4,
  flowPointers: 5,
  unguessedPointers: 8,
  broadPointers: 12,
  /** Under a budget, the next best get their pointers before whole spans take the room: one for so many tokens. */
  tokensAPointer: 120,
};

export function signalsOf<Name extends string>(
  measures: Partial<Record<Name, number>>,
  weights: Record<Name, number>,
): Signal[] {
  const names = Object.keys(weights) as Name[];
  return names
    .map((name) => ({ name, points: weights[name] * (measures[name] ?? 0) }))
    .filter(({ points }) => points !== 0);
}

/** For `definition` and `usage`, where every hit has the name and these only settle the order. */
export const NAME_WEIGHTS = {
  sameWords: 1,
  exactName: 1,
  qualifier: 1,
  qualifiedHere: 1,
  topLevel: 0.1,
  minorDefinition: -0.3,
  importOnly: -0.6,
  borrowedName: -0.8,
};

/** For `file`, where every hit has the query's words in its path. */
export const PATH_WEIGHTS = { inPath: 1, wholeName: 1, fileName: 1, shallow: 0.2 };
