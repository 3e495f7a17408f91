/**
 * Where the built-in search goes from a question that one pass could not answer. What it finds is weighed with the
 * first pass's leads, by the same weights, so a longer search has no lower bar.
 */
import { commitPatches } from "../../git/patches.js";
import { forgeOf } from "../../github/open.js";
import { type RankedSpan, searchSpans } from "../../where/search.js";
import { accountsOf } from "../questions/accounts.js";
import type { Search } from "../questions/ask-why.js";
import { decide } from "../questions/decide.js";
import type { Lead } from "../questions/inquiry.js";
import { queryOf } from "../questions/question.js";
import { marginOf, subjectPoints, type Weighed, weigh, withSignal } from "../questions/weigh.js";
import type { Submission } from "./check.js";
import type { Exhibit } from "./exhibit.js";
import { followUpMove, type Move, remarkMoves } from "./moves.js";
import type { Scope } from "./scope.js";

/** A second route that ends at the same passage: a search of the code alone finds the lines that it speaks for. */
const CODE_AGREES = { name: "codeSearchAgrees", points: 0.8 };
/** The weighing has already settled that the passage is about the question. */
const FITS_QUESTION = { name: "fitsQuestion", points: 1.8 };
const AGREEING_SPANS = 2;
/** Between two leads this close, that one of them touched the code does not say which is meant. */
const LEAST_MARGIN = 0.3;
/** A larger commit has written some line of nearly any span. */
const MOST_AGREEING_FILES = 12;
const SHORTEST_TELLING_LINE = 20;
/** A commit that fits the question less than this is not worth following. */
const LEAST_SUBJECT_POINTS = -4.5;
const SEARCHED_WORDS = 3;

export async function movesFromQuestion(scope: Scope, search: Search): Promise<Move[]> {
  const { workspace, call } = scope;
  const { question, shelf, matcher, history } = search.inquiry;
  if (search.premise.isContradicted || search.premise.unknown.length > 0) return [];
  const query = queryOf(question);
  // The search of the code knows only the working tree.
  const found = shelf.commit ? [] : await call.attempt(() => searchSpans(workspace, { query }, call));
  const spans = found?.slice(0, AGREEING_SPANS) ?? [];
  const hasForge = history && !workspace.settings.offline && (await forgeOf(workspace, history.repository, call));
  const rarest = matcher.words
    .map(({ text }, at) => ({ text, share: matcher.shares[at] ?? 0 }))
    .sort((a, b) => b.share - a.share);
  const keywords = rarest
    .slice(0, SEARCHED_WORDS)
    .map(({ text }) => text)
    .join(" ");
  const inThreads: Move = {
    tool: "search_issues",
    input: { query: keywords },
    promise: 0.2,
    read: weighAgain(search, ""),
  };
  return [
    ...(await confirmingMoves(scope, search, spans)),
    ...(history ? spans.flatMap((span) => rewordedMoves(search, span)) : []),
    ...(await movesFromBestCommit(scope, search)),
    ...(hasForge ? [inThreads] : []),
  ];
}

/** The best lead fell just short. It is taken if the code that the question describes turns out to be its own. */
async function confirmingMoves(
  { call }: Scope,
  { inquiry, leads, premise }: Search,
  spans: readonly RankedSpan[],
): Promise<Move[]> {
  const [best, ...others] = weigh(inquiry, leads);
  if (!best || marginOf(best, others) < LEAST_MARGIN) return [];
  const [confirmed] = decide([withSignal(best, CODE_AGREES), ...others], inquiry.question.claim, premise).reasons;
  if (confirmed?.lead !== best.lead) return [];

  const { source, startLine } = best.quote;
  const { kind, path } = source.address;
  const take = (role: string) => ({
    promise: 1,
    keep: (exhibit: Exhibit) => holds(exhibit, best),
    read: (exhibits: readonly Exhibit[]) => ({ choices: choicesOf(exhibits, best, role) }),
  });
  if (kind === "comment" && path) {
    const isInSpan = spans.some(
      (span) => span.path === path && span.startLine <= startLine && startLine <= span.endLine,
    );
    return isInSpan
      ? [{ tool: "read_doc", input: { path }, ...take("comment in the code that the question describes") }]
      : [];
  }
  const { commit } = best.lead;
  const repository = inquiry.history?.repository;
  const patches = commit && repository && (await call.attempt(() => commitPatches(repository, commit, call.signal)));
  if (!commit || !patches || patches.length > MOST_AGREEING_FILES) return [];
  const changed = patches.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines));
  const added = new Set(changed.filter(({ sign }) => sign === "+").map(({ text }) => text.trim()));
  const quoteIt: Move = {
    tool: "get_commit",
    input: { commit: commit.id },
    ...take("wrote the code that the question describes"),
  };
  return spans.flatMap((span): Move[] => {
    const line = linesOf(span).find(({ text }) => text.length > SHORTEST_TELLING_LINE && added.has(text))?.line;
    const read = (exhibits: readonly Exhibit[]) => ({
      choices: [],
      next: exhibits.some(({ quote }) => quote.source.id === source.id) ? [quoteIt] : [],
    });
    return line ? [{ tool: "blame_line", input: { file: span.path, line }, promise: 0.9, read }] : [];
  });
}

/** Asks again in the code's own words: by the name of the definition that fits, and from its best line. */
function rewordedMoves(search: Search, span: RankedSpan): Move[] {
  const { matcher, question } = search.inquiry;
  const coverage = (text: string) => matcher.coverage([matcher.echoOf(text), 1]);
  const [best] = linesOf(span).sort((a, b) => coverage(b.text) - coverage(a.text));
  const name = span.symbol?.split(" ").at(-1);
  const read = weighAgain(search, `${span.path} ${name ?? ""} ${best?.text ?? ""}`);
  const moves: (Move | false)[] = [
    best !== undefined && { tool: "blame_line", input: { file: span.path, line: best.line }, promise: 0.5, read },
    name !== undefined && {
      tool: "vector_search",
      input: { query: `${name} ${queryOf(question)}`, path: span.path },
      promise: 0.4,
      read,
    },
  ];
  return moves.filter((move) => move !== false);
}

/** The change is known and its message says nothing, but its tests or a follow-up may. */
async function movesFromBestCommit({ call }: Scope, search: Search): Promise<Move[]> {
  const { inquiry, leads } = search;
  const [best] = weigh(inquiry, leads).sort((a, b) => subjectPoints(b) - subjectPoints(a));
  const commit = best && subjectPoints(best) >= LEAST_SUBJECT_POINTS ? best.lead.commit : undefined;
  const repository = inquiry.history?.repository;
  if (!commit || !repository) return [];
  const patches = (await call.attempt(() => commitPatches(repository, commit, call.signal))) ?? [];
  const read = weighAgain(search, commit.subject);
  return [...remarkMoves(commit, patches, () => ({ promise: 0.45, read })), followUpMove(commit, read)];
}

/** Adds what is new among the passages to the leads. `setting` is the text that led to them. */
function weighAgain({ inquiry, leads, premise }: Search, setting: string): Move["read"] {
  const role = "reached from what fits the question";
  return (exhibits) => {
    const isKnown = ({ quote }: Exhibit) =>
      leads.some(
        ({ account }) =>
          account.source.id === quote.source.id && account.start < quote.end && quote.start < account.end,
      );
    for (const { quote } of exhibits.filter((exhibit) => !isKnown(exhibit))) {
      const { source } = quote;
      const isInFile = source.address.kind === "comment" || source.address.kind === "doc";
      const common = {
        role,
        speaker: "a passage that the search reached",
        setting: inquiry.matcher.echoOf(setting),
        references: [],
      };
      leads.push(...accountsOf(source, isInFile ? quote : undefined).map((account): Lead => ({ ...common, account })));
    }
    const [reason] = decide(weigh(inquiry, leads), inquiry.question.claim, premise).reasons;
    return { choices: reason ? choicesOf(exhibits, reason, role) : [] };
  };
}

function choicesOf(exhibits: readonly Exhibit[], reason: Weighed, role: string): Submission[] {
  return exhibits
    .filter((exhibit) => holds(exhibit, reason))
    .map((exhibit) => ({ exhibit, role, ties: [FITS_QUESTION], focus: reason.quote }));
}

function holds({ quote }: Exhibit, { quote: wanted }: Weighed): boolean {
  return quote.source.id === wanted.source.id && quote.start < wanted.end && wanted.start < quote.end;
}

function linesOf({ lines, startLine, endLine }: RankedSpan): { line: number; text: string }[] {
  return lines
    .slice(startLine, endLine)
    .split("\n")
    .map((text, i) => ({ line: startLine + i, text: text.trim() }));
}
