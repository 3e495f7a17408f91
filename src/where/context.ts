/** What `select_context` should show, in order of need. reply/ takes as much of that as the budget holds. */
import type { Call } from "../evidence/call.js";
import type { Lines } from "../text/lines.js";
import { openFile } from "./files/open-file.js";
import { findChain } from "./flow/chain.js";
import { filesDefiningGuesses } from "./names/callees.js";
import { nothingFound, notFound } from "./names/near.js";
import { type Budget, type OfferPlan, planOf } from "./plan.js";
import type { Query } from "./query/query.js";
import type { CodeSearch } from "./query/request.js";
import { isNamedWithLine, rankFiles, readFiles } from "./rank/file-ranking.js";
import type { RankedSpan } from "./rank/ranked-span.js";
import { rankSpans } from "./rank/span-ranking.js";
import { strongest } from "./search.js";
import { CUTOFFS } from "./weights.js";

export type FoundContext = OfferPlan & {
  query: Query;
  /** Best first. None overlaps another. */
  spans: RankedSpan[];
  /** The best-ranked first. Absent if they are surely over the budget. */
  wholeScope?: { path: string; lines: Lines }[];
  notes: string[];
};

/** Numbered code runs at about 3.5 characters a token; nothing that people write runs at this many. */
const MOST_CHARS_A_TOKEN = 8;
/** With no budget given, only a scope as small as a short reply is shown whole. */
const SHORT_SCOPE_CHARS = 1200;
const TOKENS_A_FILE = 1000;
const FEWEST_FILES = 4;

export async function findContext(search: CodeSearch, budget: Budget, call: Call): Promise<FoundContext> {
  const fileCount = FEWEST_FILES + (budget.isGiven ? Math.floor(budget.tokens / TOKENS_A_FILE) : 0);
  const { files } = await rankFiles(search, fileCount, call);
  const share = search.matcher.hasGuesses && !budget.isGiven ? CUTOFFS.guessedFile : CUTOFFS.file;
  const framed = files.filter(isNamedWithLine);
  const defining = await readFiles(search, filesDefiningGuesses(search), files, call);
  const parsed = [...new Set([...strongest(files, fileCount, share), ...framed, ...defining])];
  const flow = search.query.asksForChain ? await findChain(search, files, call) : undefined;
  const found = flow?.spans.length ? flow : { spans: await rankSpans(search, parsed, call), chain: [], nearby: [] };
  const { spans } = found;
  const scopeChars = budget.isGiven ? budget.tokens * MOST_CHARS_A_TOKEN : SHORT_SCOPE_CHARS;
  return {
    query: search.shownQuery,
    spans,
    ...(await planOf(search, { ...found, framed }, budget, call)),
    notes: spans.length > 0 ? notFound(search, files, call) : nothingFound(search, "match", call),
    wholeScope: smallScope(search, spans, scopeChars, call),
  };
}

function smallScope({ index, isInScope, workspace }: CodeSearch, spans: RankedSpan[], mostChars: number, call: Call) {
  const files = [];
  let room = mostChars;
  for (const file of index.files) {
    if (!isInScope(file.path)) continue;
    if ((room -= file.size + file.path.length) < 0) return undefined;
    files.push(file);
  }
  const ranked = [...new Set(spans.map(({ path }) => path))];
  const rankOf = (path: string) => (ranked.includes(path) ? ranked.indexOf(path) : ranked.length);
  return files
    .flatMap((file) => openFile(workspace, file, call) ?? [])
    .filter(({ text }) => /\S/.test(text))
    .sort((a, b) => rankOf(a.path) - rankOf(b.path));
}
