/**
 * Reads a query: a name, a question or a whole bug report. Quotes and operators are plain text. It knows nothing of
 * the workspace, so a keyword's weight says only how much the asker leaned on it.
 */
import { Guess } from "../../text/guess.js";
import { type Keyword, keywordsOf, type Section } from "../../text/keywords.js";
import { STOP_TERMS, stemOf, wordsOf } from "../../text/terms.js";
import { type Mention, mentionsIn, quotedTextsIn, sectionsOf } from "./bug-report.js";
import type { Role } from "../../syntax/roles.js";
import { rolesAskedFor } from "../files/roles.js";
import { QUERY_WEIGHTS } from "../weights.js";
import { withoutProject } from "./project-name.js";

export type QueryClass = "name" | "place" | "flow" | "sweep";

/** Something that the workspace may define. `qualifier` is the `Session` of `Session.send`. */
type QueryName = { name: string; qualifier?: string; weight: number };

export type Query = {
  text: string;
  /** The first line of a report, or all of a question. */
  title: string;
  class: QueryClass;
  isReport: boolean;
  keywords: Keyword[];
  guesses: Guess[];
  names: QueryName[];
  /** Stack frames and file names. */
  mentions: Mention[];
  /** Text that may be in the code letter for letter, such as an error message. */
  quotedTexts: string[];
  /** It asks how one thing leads to another, so the answer is a chain of places. */
  asksForChain: boolean;
  roles: ReadonlySet<Role>;
  /** The kind of definition that a question asks for, as in "which class". */
  kind?: "class" | "function";
};

const REPORT_CHARS = 300;
const MOST_NAMES = 40;

export function readQuery(typed: string, terms: readonly string[], project: string): Query {
  const text = typed.replace(/\r\n?/g, "\n").trim();
  const isReport = text.length > REPORT_CHARS || text.includes("\n");
  const { title, prose, code } = isReport ? sectionsOf(text) : { title: text, prose: "", code: "" };
  const queryClass = isReport ? "place" : classOf(text);
  const asksForChain = !isReport && isAboutChain(text, queryClass);
  // The names, options and status codes of such a question are as good as guesses.
  const literals = asksForChain ? (text.match(LITERAL) ?? []) : [];
  const subject = isReport ? title : withoutProject(title, project);
  const sections = [
    { text: asksForChain ? subject.replace(LEADS_TO, " ") : subject, weight: QUERY_WEIGHTS.title },
    { text: prose, weight: QUERY_WEIGHTS.prose },
    { text: code, weight: QUERY_WEIGHTS.code },
  ];
  return {
    text,
    title,
    class: queryClass,
    isReport,
    keywords: keywordsOf(sections),
    guesses: [...new Set([...literals, ...terms])].map((term) => new Guess(term)),
    names: namesOf(sections, queryClass === "name"),
    mentions: mentionsIn([text, ...terms].join("\n")),
    quotedTexts: quotedTextsIn(text),
    asksForChain,
    roles: isReport ? new Set() : rolesAskedFor(text),
    kind: isReport ? undefined : kindAskedFor(text),
  };
}

const ONE_NAME = /^[\p{L}\p{N}_$@#.:\\>-]+[!?]?(?:\(\))?$/u;
const SWEEP =
  /\b(?:(?:all|every) (?:the )?(?:places?|files?|uses?|usages?|callers?|calls?)|everywhere|list all|overview|(?:whole|entire) (?:repo\w*|codebase|project))\b/i;
const FLOW =
  /^how\b|\b(?:flows?|(?<!\b(?:an?|the|one|each) )calls?|reach(?:es)?|end.to.end|lifecycle|pipeline|what happens)\b/i;

/** The words that join the two ends of a chain. They are not in the code. */
const LEADS_TO = new RegExp(
  `(?<= )(?:${[
    "(?:gets?|go(?:es)?|travels?|flows?) (?:from|to|into|through)",
    "(?:passed|handed|forwarded|threaded|wired) (?:on |down )?(?:from|to|into|through)",
    "becomes?|reach(?:es)?|affects?|causes?|propagate[sd]?|makes? its way|takes? effect|end.to.end",
    "turn(?:s|ed)? into|leads? to|(?:ends?|winds?) (?:up|in)|results? in",
    String.raw`(?:keeps?|stops?|prevents?)(?= .{1,60} from \w+ing)`,
  ].join("|")})(?![\\w-])`,
  "gi",
);
const LITERAL = /(?<=--)[a-z][\w-]+|\b(?:\d{3,}|[A-Za-z]\w*(?:_|[a-z][A-Z]|-[A-Z])\w+)\b/g;

/** What an option does is always a chain: it is read in one place and obeyed in another. */
function isAboutChain(question: string, queryClass: QueryClass): boolean {
  const hasTwoEnds = question.search(LEADS_TO) >= 0;
  if (queryClass === "flow") return hasTwoEnds || / --[a-z]/.test(question);
  return queryClass === "place" && hasTwoEnds && question.search(LITERAL) >= 0;
}

function classOf(question: string): QueryClass {
  if (ONE_NAME.test(question)) return "name";
  if (SWEEP.test(question)) return "sweep";
  return FLOW.test(question) ? "flow" : "place";
}

function kindAskedFor(question: string): Query["kind"] {
  const word = /\b(class|struct|function|helper)\b/i.exec(question)?.[1]?.toLowerCase();
  return word === undefined ? undefined : word === "class" || word === "struct" ? "class" : "function";
}

const QUALIFIED_NAME = /[\p{L}_$][\p{L}\p{N}_$]{0,100}(?:(?:\.|::|#|->|\\)[\p{L}_$][\p{L}\p{N}_$]{0,100}){0,8}/gu;
const LOOKS_LIKE_CODE = /[_$.:#]|\p{L}\p{Lu}\p{Ll}|\p{Ll}\p{Lu}/u;

function namesOf(sections: Section[], isOneName: boolean): QueryName[] {
  const names = new Map<string, QueryName>();
  for (const { text, weight } of sections) {
    for (const { 0: written, index } of text.matchAll(QUALIFIED_NAME)) {
      const isMarked = text[index - 1] === "`" || text[index + written.length] === "(";
      const isCapitalised = /^\p{Lu}\p{Ll}/u.test(written) && !STOP_TERMS.has(stemOf(written.toLowerCase()));
      const certainty =
        isOneName || isMarked || LOOKS_LIKE_CODE.test(written) ? 1 : isCapitalised ? QUERY_WEIGHTS.maybeName : 0;
      const path = wordsOf(written);
      path.forEach((name, i) => {
        const share = weight * certainty * (i === path.length - 1 ? 1 : QUERY_WEIGHTS.qualifier);
        if (share > (names.get(name)?.weight ?? 0)) names.set(name, { name, qualifier: path[i - 1], weight: share });
      });
    }
  }
  return [...names.values()].sort((a, b) => b.weight - a.weight).slice(0, MOST_NAMES);
}
