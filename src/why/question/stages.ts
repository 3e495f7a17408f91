/** Where the answer to a question is looked for: the history, the docs, the comments, and the code that it describes. */
import type { Call } from "../../evidence/call.js";
import type { Target } from "../../lineage/types.js";
import { traceIfThere } from "../../lineage/trace.js";
import { commentsOf, withoutComments } from "../../syntax/comments.js";
import { isAuthoredPath, isDoc, roleOfPath } from "../../syntax/roles.js";
import { counted } from "../../text/display.js";
import { Lines } from "../../text/lines.js";
import { searchSpans } from "../../where/search.js";
import { formatPlace } from "../../workspace/place.js";
import { partsOfDoc } from "../passages/cut.js";
import { fewness } from "../rank/features.js";
import { commentsNow, lineUnder } from "../sources/comments.js";
import { docFacts, docsWrittenWith } from "../sources/docs.js";
import { editsAlong } from "../sources/edits.js";
import type { Gathered, Stage } from "../sources/gathered.js";
import { withoutIgnored } from "../sources/ignored.js";
import { openersAbove } from "../sources/surroundings.js";
import type { AskedMatcher } from "./asked.js";
import { likeliestFiles } from "./files.js";
import { MANY_FOUND, messagesFor, messagesOfFile } from "./messages.js";
import type { OpenQuestion } from "./open.js";

/** How much each stage reads. `WIDE` is for an investigation. */
const USUAL = { commitsAGuess: 4, docs: 12, codeFiles: 16, passages: 20, traced: 3, fileLogs: 2 };
const WIDE = { commitsAGuess: 12, docs: 40, codeFiles: 50, passages: 40, traced: 8, fileLogs: 5 };
type Breadth = typeof USUAL;

/** How much likelier a line is to be the one meant if it has a number that is asked about. */
const WITH_NUMBER = 1.5;
const CODE_LINES_BELOW = 5;
const LONGEST_LINE_CHARS = 300;

export function stagesForQuestion(open: OpenQuestion, call: Call, isWide = false): Stage[] {
  const breadth = isWide ? WIDE : USUAL;
  const input = { query: open.matcher.asked.question };
  const commits = open.commits ? [counted(open.commits.searched, "commit")] : [];
  return [
    { tool: "vector_search", input, searched: commits, gather: () => messagesFor(open, breadth.commitsAGuess, call) },
    { tool: "read_doc", input, searched: ["docs"], gather: () => docsFor(open, breadth, call) },
    { tool: "read_doc", input, searched: ["comments"], gather: () => commentsFor(open, breadth, call) },
    {
      tool: "blame_line",
      input,
      searched: ["the history of matching lines"],
      gather: () => throughCode(open, breadth, call),
    },
  ];
}

async function docsFor({ files, matcher }: OpenQuestion, breadth: Breadth, call: Call): Promise<Gathered[]> {
  const paths = [
    ...likeliestFiles(files, matcher.asked, isDoc, breadth.docs),
    ...files.formerDocs.slice(0, breadth.docs),
  ];
  const found: Relevant[] = [];
  for (const path of paths) {
    await call.breathe();
    const source = await files.read(path, "doc");
    if (!source) continue;
    const facts = docFacts(source);
    for (const { title, ...within } of partsOfDoc(source)) {
      const relevance = matcher.share(matcher.heldBy(`${title}\n${source.text.slice(within.start, within.end)}`));
      if (relevance > 0) found.push({ relevance, source, within, role: "", facts, code: { near: path } });
    }
  }
  return mostRelevant(found, breadth);
}

async function commentsFor({ files, matcher }: OpenQuestion, breadth: Breadth, call: Call): Promise<Gathered[]> {
  const isCode = (path: string) => !isDoc(path) && isAuthoredPath(path);
  const found: Relevant[] = [];
  for (const path of likeliestFiles(files, matcher.asked, isCode, breadth.codeFiles)) {
    await call.breathe();
    const source = await files.read(path, "comment");
    if (!source) continue;
    const lines = new Lines(source.text);
    for (const within of commentsOf(path, source.text)) {
      const own = matcher.heldBy(source.text.slice(within.start, within.end));
      if (!own.some(Boolean)) continue;
      const line = lineUnder(within, lines);
      const below = lines.slice(Math.max(line, within.endLine + 1), within.endLine + CODE_LINES_BELOW);
      const near = [path, ...openersAbove(lines, line).map((opener) => lines.slice(opener))].join("\n");
      const code = { added: `${lines.slice(line)}\n${below}`, near };
      const relevance = matcher.share(own) + matcher.share(own, matcher.heldBy(`${code.added}\n${near}`));
      found.push({ relevance, source, within, role: "", facts: { apiDoc: Number(within.isDoc) }, code });
    }
  }
  return mostRelevant(found, breadth);
}

type Relevant = Gathered & { relevance: number };

function mostRelevant(found: Relevant[], { passages }: Breadth): Gathered[] {
  return found
    .sort((a, b) => b.relevance - a.relevance)
    .slice(0, passages)
    .map((each, place) => ({ ...each, facts: { ...each.facts, foundFirst: fewness(place, MANY_FOUND) } }));
}

/** Finds the lines that the question describes, and traces them like any other. It also searches their files' commits. */
async function throughCode(open: OpenQuestion, breadth: Breadth, call: Call): Promise<Gathered[]> {
  const { workspace, files, matcher } = open;
  // The search reads the working tree, and refuses a path that is gone.
  if (files.commit || !files.index.files.some(({ path }) => files.holds(path))) return [];
  const { question: query, guesses } = matcher.asked;
  const request = { query, terms: guesses.map(({ text }) => text), include: files.path ? [files.path] : [] };
  const isCode = (path: string) => !isDoc(path) && (roleOfPath(path) !== "test" || files.path !== undefined);
  const spans = (await searchSpans(workspace, request, call)).filter(({ path }) => isCode(path));
  const described = spans
    .slice(0, 2 * breadth.traced)
    .flatMap((span, place) => describedLine(matcher, span, fewness(place, MANY_FOUND)) ?? [])
    .sort((a, b) => b.match - a.match);
  const traced = described.slice(0, breadth.traced).map(async ({ target, match, text }) => {
    const lineage = await call.attempt(() => traceIfThere(workspace, target, call));
    if (!lineage) return [];
    const edits = (await editsAlong(lineage, call)).filter((edit) => edit.traced.changedLogic);
    const comments = (await commentsNow(workspace, lineage)).filter(({ facts }) => !facts.commentNearby);
    const docs =
      (await call.attempt(async () => withoutIgnored(lineage, await docsWrittenWith(lineage, edits), call))) ?? [];
    const place = formatPlace(target.path, lineage.place.startLine);
    return [...edits, ...comments, ...docs].map((each) => ({
      ...each,
      lineage,
      role: each.source.address.kind === "comment" ? "" : each.role.replace(/the \w+$/, () => place),
      facts: { ...each.facts, onMatchingCode: match },
      code: {
        added: each.commit ? each.code?.added : text,
        removed: each.code?.removed,
        near: `${target.path}\n${text}`,
      },
    }));
  });
  const paths = open.commits ? [...new Set(spans.map(({ path }) => path))].slice(0, breadth.fileLogs) : [];
  const ofFiles = paths.map(async (path, place) => {
    const file = { path, rankWeight: fewness(place, MANY_FOUND), limit: 2 * breadth.commitsAGuess };
    return (await call.attempt(() => messagesOfFile(open, file, call))) ?? [];
  });
  return (await Promise.all([...traced, ...ofFiles])).flat();
}

/** The line of a span that holds most of what is asked, with its neighbours and its definition's name. */
function describedLine(
  matcher: AskedMatcher,
  span: { path: string; startLine: number; endLine: number; symbol?: string; lines: Lines },
  rankWeight: number,
): { target: Target; text: string; match: number } | undefined {
  const { path, startLine, endLine, lines } = span;
  const code = new Lines(withoutComments(path, lines.text));
  const around = matcher.heldBy(`${path} ${span.symbol ?? ""}`);
  let best: (ReturnType<typeof describedLine> & { worth: number }) | undefined;
  for (let line = startLine; line <= endLine; line++) {
    const text = code.slice(line);
    if (text.length > LONGEST_LINE_CHARS || !/\w/.test(text)) continue;
    const own = matcher.heldBy(text);
    const near = matcher.heldBy(lines.slice(Math.max(1, line - 2), line + 2));
    const match = rankWeight * Math.sqrt((matcher.share(own) + matcher.share(near, around)) / 2);
    const worth = match * (own.some(Boolean) && matcher.holdsNumber(text) ? WITH_NUMBER : 1);
    if (own.some(Boolean) && worth > (best?.worth ?? 0)) best = { target: { path, line }, text, match, worth };
  }
  return best;
}
