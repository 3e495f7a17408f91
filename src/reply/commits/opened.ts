/** One commit or thread in full. The budget goes to its message first, then its files, then its diff. */
import { shortId } from "../../evidence/hash.js";
import type { ChangedFile, Citations, Result } from "../../evidence/results.js";
import type { Quote, Source } from "../../evidence/source.js";
import type { FilePatch } from "../../git/diff/patches.js";
import { abridged, counted, inline } from "../../text/display.js";
import type { NamedChange } from "../../why/search/open.js";
import { changeOf, renderChange } from "./changes.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "../page.js";
import { citationOf, keptQuote, renderAddress } from "../pieces.js";

/** A stretch of the reply that can be cut short: `shown` of its `size` lines are in it. */
type Part = {
  size: number;
  shown: number;
  tokens: number;
  render: (shown: number) => string[];
  quote?: (shown: number) => Quote;
};

const SUBJECT_CHARACTERS = 100;
/** At first no list takes more of what is left than this, so that one long diff does not hide all the others. */
const FIRST_SHARE = 0.4;
/** Fewer lines of a diff show nothing. */
const LEAST_DIFF_LINES = 6;

export function draftOpened(page: Page, opened: NamedChange): Draft<Omit<Citations, keyof Result>> {
  const { commit, post, others, patches, notes } = opened;
  const change = commit && changeOf(page, commit);
  const texts = [
    ...(commit && change ? [quoted(page, commit.message, 0, renderChange(page, change, []))] : []),
    ...(post ? [quoted(page, post, 0, renderAddress({ sourceId: post.id, quote: "", ...post.address }))] : []),
  ];
  const changes = others.map((other) => changeOf(page, other));
  const files = patches.map(({ patch }) => fileOf(patch));
  const lists = [
    listed(
      commit ? "merges" : "named by",
      changes.map((each) => renderChange(page, each, [], abridged(each.subject, SUBJECT_CHARACTERS))),
    ),
    listed("files", summedUp(files).map(renderFile)),
  ];
  const diffs = patches.map(({ patch, isShown }) => {
    const by = patch.source.address.commit;
    const label = inline(by === commit?.id ? patch.path : `${patch.path} in ${shortId(by ?? "")}`);
    return isShown ? quoted(page, patch.source, patch.hunks[0]?.start ?? 0, label) : undefined;
  });
  const diffParts = diffs.filter((part) => part !== undefined);
  const parts = [...texts, ...lists, ...diffParts];

  const sketchOf = (left: number): Sketch => ({
    body: parts
      .filter((part) => part.shown > 0)
      .map((part) => part.render(part.shown).join("\n"))
      .join("\n\n"),
    summary: [counted(summedUp(files).length, "file"), ...notes].join("; "),
    gaps:
      left > 0
        ? [{ kind: "overBudget", detail: `${counted(left, "line")} left out; raise budgetTokens, or give a path` }]
        : [],
  });
  const sketch = () => sketchOf(parts.reduce((sum, { size, shown }) => sum + size - shown, 0));
  let room = page.budgetTokens - page.tokensNeeded(sketch());
  const grow = (part: Part, share: number) => {
    const tokensOf = (n: number) => page.count(part.render(n).join("\n")) + 2;
    const most = part.tokens + room * share;
    const n =
      part.shown === part.size
        ? 0
        : mostThatFit(Math.min(part.size, Math.floor(most)), (each) => tokensOf(each) <= most);
    if (n <= part.shown || (diffParts.includes(part) && n < Math.min(part.size, LEAST_DIFF_LINES))) return;
    const tokens = tokensOf(n);
    room -= tokens - part.tokens;
    part.tokens = tokens;
    part.shown = n;
  };
  for (const part of parts) grow(part, part === texts[0] ? 1 : FIRST_SHARE);
  for (const part of parts) grow(part, 1);
  // The costs of the parts need not sum to the cost of the whole.
  for (const part of parts.toReversed()) while (part.shown > 0 && !page.fits(sketch())) part.shown--;

  const quoteOf = (part: Part | undefined) => (part?.shown ? part.quote?.(part.shown) : undefined);
  const cite = (part: Part | undefined) => {
    const quote = quoteOf(part);
    return quote && citationOf(page, quote);
  };
  const quotes = parts.flatMap((part) => quoteOf(part) ?? []);
  return {
    ...sketch(),
    fields: {
      citations: quotes.map((quote) => citationOf(page, quote)),
      opened: {
        change,
        parents: commit?.parents ?? [],
        message: commit && cite(texts[0]),
        post: post && cite(texts.at(-1)),
        others: changes,
        files: files.map((file, i) => ({ ...file, diff: cite(diffs[i]) })),
      },
    },
    kept: quotes.map((quote) => keptQuote(quote, { tokens: page.count(quote.text), signals: [], reason: "asked for" })),
  };
}

/** A source from `start` on, cut between lines. Its label stays even if it has no text. */
function quoted(page: Page, source: Source, start: number, label: string): Part {
  const ends = [...source.text.slice(start).matchAll(/[^\n]{0,2000}\S/gu)].map(
    ({ 0: line, index }) => start + index + line.length,
  );
  if (ends.length === 0) return { size: 1, shown: 0, tokens: 0, render: () => [label] };
  const quote = (shown: number) => source.quote(start, ends[shown - 1] as number);
  const render = (shown: number) => [
    label,
    ...page
      .redact(source.text, start, ends[shown - 1])
      .split("\n")
      .map((line) => `> ${line}`.trimEnd()),
    ...(shown < ends.length ? [`${counted(ends.length - shown, "more line")}`] : []),
  ];
  return { size: ends.length, shown: 0, tokens: 0, render, quote };
}

function listed(label: string, lines: readonly string[]): Part {
  const render = (shown: number) => [
    `${label}:`,
    ...lines.slice(0, shown),
    ...(shown < lines.length ? [`${lines.length - shown} more`] : []),
  ];
  return { size: lines.length, shown: 0, tokens: 0, render };
}

function fileOf({ path, oldPath, status, hunks, source }: FilePatch): ChangedFile {
  const count = (sign: string) =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.sign === sign).length, 0);
  const commit = source.address.commit as string;
  return { commit, path, ...(oldPath !== path && { oldPath }), status, added: count("+"), removed: count("-") };
}

/** Each path once, where several commits changed it. */
function summedUp(files: readonly ChangedFile[]): ChangedFile[] {
  const sums = new Map<string, ChangedFile>();
  for (const file of files) {
    const sum = sums.get(file.path);
    sums.set(file.path, sum ? { ...sum, added: sum.added + file.added, removed: sum.removed + file.removed } : file);
  }
  return [...sums.values()];
}

function renderFile({ path, oldPath, status, added, removed }: ChangedFile): string {
  const what = oldPath ? `(was ${oldPath})` : status === "modified" ? "" : `(${status})`;
  return inline([path, what, added > 0 && `+${added}`, removed > 0 && `-${removed}`].filter(Boolean).join(" "));
}
