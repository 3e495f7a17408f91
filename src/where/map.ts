/** The definitions of the best files, ranked, for a map that shows signatures in place of bodies. */
import type { Call } from "../evidence/call.js";
import { compareText, type Signal, scoreOf } from "../evidence/signals.js";
import { roleOfPath } from "../syntax/roles.js";
import type { LineRange, Outline } from "../syntax/types.js";
import type { Lines } from "../text/lines.js";
import { sizeOf } from "./files/pieces.js";
import { rankFiles } from "./rank/file-ranking.js";
import { nothingFound, notFound } from "./names/near.js";
import { openFile } from "./files/open-file.js";
import type { Query } from "./query/query.js";
import type { CodeSearch } from "./query/request.js";
import { strongest } from "./search.js";
import { rankSpans } from "./rank/span-ranking.js";
import { isMinor, symbolOf, WHY_UNREAD } from "./files/symbols.js";
import { MEMBER_IN_A_MAP, SPAN_WEIGHTS, signalsOf } from "./weights.js";

export type Signature = LineRange & {
  path: string;
  lines: Lines;
  symbol?: string;
  parent?: Signature;
  signals: Signal[];
};

export type CodeMap = { query: Query; signatures: Signature[]; notes: string[] };

const LONGEST_SIGNATURE_CHARS = 400;
const TOKENS_A_FILE = 250;

export async function findMap(search: CodeSearch, budgetTokens: number, call: Call): Promise<CodeMap> {
  const signatures = await findSignatures(search, budgetTokens, call);
  const notes = signatures.length > 0 ? notFound(search, [], call) : nothingFound(search, "definition", call);
  return { query: search.shownQuery, signatures, notes };
}

/** Best first. A definition that has nothing of the query ranks by its file alone. */
async function findSignatures(search: CodeSearch, budgetTokens: number, call: Call): Promise<Signature[]> {
  const fileCount = Math.ceil(budgetTokens / TOKENS_A_FILE);
  const strong = strongest((await rankFiles(search, fileCount, call)).files, fileCount);
  const best = strong[0]?.score ?? 1;
  const signalsAt = new Map<string, Signal[]>();
  for (const { path, owner, signals } of (await rankSpans(search, strong, call)).reverse()) {
    signalsAt.set(`${owner} ${path}`, signals);
  }
  const files = strong.map(({ opened, score }) => ({ opened, share: score / best }));
  // Asked for a map of a few files, give it whatever the query's words.
  const scope = search.index.files.filter(({ path }) => search.isInScope(path));
  for (const file of scope.length <= fileCount ? scope : []) {
    const opened = strong.some((each) => each.file === file) ? undefined : openFile(search.workspace, file, call);
    if (opened) files.push({ opened, share: 0 });
  }
  const signatures: Signature[] = [];
  for (const { opened, share } of files) {
    if (call.expired && signatures.length > 0) {
      call.addGap("timeout", "only the best files were mapped; ask again, or raise --timeout");
      break;
    }
    const signalsFor = (index: number, isTop: boolean) =>
      signalsAt.get(`${index} ${opened.path}`) ??
      signalsOf({ file: isTop ? share : share * MEMBER_IN_A_MAP }, SPAN_WEIGHTS);
    const outline = await opened.outline();
    if (outline.unread && roleOfPath(opened.path) === "source")
      call.addGap("skippedFile", `${opened.path} ${WHY_UNREAD[outline.unread]}; ask without outline`);
    for (const each of signaturesIn(opened.path, opened.lines, outline, signalsFor)) signatures.push(each);
  }
  return signatures.sort(
    (a, b) => scoreOf(b.signals) - scoreOf(a.signals) || compareText(a.path, b.path) || a.startLine - b.startLine,
  );
}

function signaturesIn(
  path: string,
  lines: Lines,
  outline: Outline,
  signalsFor: (index: number, isTop: boolean) => Signal[],
) {
  const signatures = new Map<number | undefined, Signature>();
  let lastShown = 0;
  outline.definitions.forEach((definition, index) => {
    const { signature, nameLine, parent } = definition;
    const range = [signature, { startLine: nameLine, endLine: nameLine }].find(
      (each) => sizeOf(lines, each) <= LONGEST_SIGNATURE_CHARS,
    );
    if (!range || range.startLine <= lastShown || (parent !== undefined && isMinor(definition))) return;
    lastShown = range.endLine;
    signatures.set(index, {
      ...range,
      path,
      lines,
      symbol: symbolOf(outline, index),
      parent: signatures.get(parent),
      signals: signalsFor(index, parent === undefined),
    });
  });
  return signatures.values();
}
