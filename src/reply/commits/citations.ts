/** Ranked hits as a list. The budget drops the ones that do not fit, and says how many tokens all would take. */
import type { Change, Citation, Citations, Result } from "../../evidence/results.js";
import type { Quote } from "../../evidence/source.js";
import { abridged, counted, inline } from "../../text/display.js";
import { formatPlace } from "../../workspace/place.js";
import type { HistoryHit } from "../../why/search/hits.js";
import type { HistorySearch } from "../../why/search/search.js";
import { changeOf, renderChange } from "./changes.js";
import { type Draft, fitList, type Page } from "../page.js";
import { citationOf, droppedQuote, keptQuote, renderAddress, renderProse } from "../pieces.js";
import { LISTED_DROPPED } from "../receipts/receipt.js";

type ShownHit = { hit: HistoryHit; citation: Citation; change?: Change; text: string };

const SUBJECT_CHARACTERS = 100;
const LISTED_WORDS = 5;

export function draftCitations(page: Page, search: HistorySearch): Draft<Omit<Citations, keyof Result>> {
  const entries = search.hits.map((hit) => show(page, hit));
  const { sketch, shown } = fitList(page, entries, "hit", (some) => ({
    body: some.map(({ text }) => text).join("\n\n"),
    summary: summaryOf(some.length, search),
  }));

  const decide = (quote: Quote, { signals }: HistoryHit, reason: string) => ({
    tokens: page.count(quote.text),
    signals,
    reason,
  });
  const dropped = [
    ...search.hits.slice(shown.length).map((hit) => ({ ...hit, reason: "over budget" })),
    ...search.rejected,
  ];
  return {
    ...sketch,
    fields: { citations: shown.map(({ citation }) => citation), changes: shown.flatMap(({ change }) => change ?? []) },
    kept: shown.flatMap(({ hit }, i) =>
      [...new Set([hit.quote, hit.passage ?? hit.quote, hit.lines?.quote ?? hit.quote])].map((quote) =>
        keptQuote(quote, decide(quote, hit, `ranked ${i + 1}`)),
      ),
    ),
    dropped: dropped.slice(0, LISTED_DROPPED).map((hit) => droppedQuote(hit.quote, decide(hit.quote, hit, hit.reason))),
    droppedCount: dropped.length,
    heuristics: { coverage: search.words },
  };
}

function show(page: Page, hit: HistoryHit): ShownHit {
  const { quote, commit, notes } = hit;
  const citation = citationOf(page, quote);
  if (!commit) return { hit, citation, text: [renderAddress(citation), ...renderProse(citation)].join("\n") };
  const passage = hit.passage && citationOf(page, hit.passage);
  const lines = hit.lines && citationOf(page, hit.lines.quote);
  const change = { ...changeOf(page, commit), ...(passage && { passage }), ...(lines && { lines }) };
  const isCitedBySubject = !passage && citation.kind === "commit";
  const opensWithSubject = passage && commit.message.text.lastIndexOf("\n", hit.passage?.start) < 0;
  const title = opensWithSubject ? "" : abridged(change.subject, isCitedBySubject ? Infinity : SUBJECT_CHARACTERS);
  const text = [
    renderChange(page, change, notes, title),
    ...(passage ? renderProse(passage) : []),
    ...(lines
      ? [
          inline(formatPlace(lines.path ?? "", hit.lines?.line ?? 1)),
          ...lines.quote.split("\n").map((line) => `> ${line}`),
        ]
      : []),
  ];
  return { hit, citation, change, text: text.join("\n") };
}

function summaryOf(shown: number, { searched, words }: HistorySearch): string {
  const missing = words.missing.slice(0, LISTED_WORDS).map((word) => `"${word}"`);
  const count = `${shown === 0 ? "no hits" : counted(shown, "hit")} in ${counted(searched, "commit")}`;
  return missing.length > 0 ? `${count}; no match for ${missing.join(", ")}` : count;
}
