/** A commit in a list, in its three forms: the result's field, the reply's text and the receipt's entry. */
import { shortId } from "../../evidence/hash.js";
import type { Change, Citation } from "../../evidence/results.js";
import type { Quote, Source } from "../../evidence/source.js";
import type { Commit } from "../../git/commit.js";
import { abridged, inline } from "../../text/display.js";
import type { Entry } from "../../why/story/entry.js";
import type { Page } from "../page.js";
import { citationOf, droppedQuote, isVersion, keptQuote, renderAddress, renderProse, renderQuote } from "../pieces.js";
import type { KeptPiece, Piece } from "../receipts/receipt.js";

/** An entry as it is shown. `quote` is what it is cited by: its reason, or else its title. */
export type ShownEntry = { change: Change; citation: Citation; lines: string[]; kept: KeptPiece[] };

const AUTHOR_CHARACTERS = 40;
const NOTE_CHARACTERS = 80;
const SUBJECT_CHARACTERS = 600;

export function changeOf(page: Page, { id, date, author, subject, message }: Commit): Change {
  const { repository } = message.address;
  const release = page.releaseOf(id);
  const title = abridged(page.redact(subject), SUBJECT_CHARACTERS);
  return {
    ...(repository && { repository }),
    commit: id,
    date,
    author: page.redact(author),
    subject: title,
    ...(release && { release }),
  };
}

/** The title comes last, so that it cannot pass for one of our notes. */
export function renderChange(page: Page, change: Partial<Change>, notes: readonly string[], title?: string): string {
  const { repository, commit = "", date = "", release, author } = change;
  const address = [
    repository && `${repository}/`,
    shortId(commit),
    date.slice(0, 10),
    isVersion(release) && `in ${release}`,
  ]
    .filter(Boolean)
    .join(" ");
  const about = [
    author && abridged(author, AUTHOR_CHARACTERS),
    ...notes.map((note) => abridged(page.redact(note), NOTE_CHARACTERS)),
  ];
  return inline([address, ...about].filter(Boolean).join(", ") + (title ? `: ${renderQuote(title).join("")}` : ""));
}

/** `omits` are the facts that the list gives once for several entries. */
export function showEntry(page: Page, entry: Entry, withReason: boolean, omits: Partial<Change>): ShownEntry {
  const { commit, role, pullRequest, commits, signals } = entry;
  const title = citationOf(page, entry.title);
  const reason = withReason && entry.reason ? citationOf(page, entry.reason) : undefined;
  const change = { ...changeOf(page, commit), subject: title.quote, role, pullRequest, commits, reason };
  const label = role && role !== "turn" ? [role] : [];
  const from =
    reason && reason.commit !== commit.id
      ? [`from ${reason.url ? renderAddress(reason) : shortId(reason.commit ?? "")}:`]
      : [];
  const quoted = reason ? [...from, ...renderProse(reason)] : [];
  const keep = (quote: Quote, why: string) =>
    keptQuote(quote, { tokens: page.count(quote.text), signals, reason: why });
  return {
    change: Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined)) as Change,
    citation: reason ?? title,
    lines: [
      renderChange(page, { ...change, ...omits }, [...label, ...entry.notes], title.quote),
      ...quoted.map((line) => `  ${line}`),
    ],
    kept: [keep(entry.title, role ?? "change"), ...(reason && entry.reason ? [keep(entry.reason, "its reason")] : [])],
  };
}

export function droppedEntry(page: Page, { title, signals }: Entry): Piece {
  return droppedQuote(title, { tokens: page.count(title.text), signals, reason: "left out" });
}

/** Those that a list of these entries may cite. */
export function sourcesOf(entries: readonly Entry[]): Source[] {
  return entries.flatMap(({ commit, title, reason = title }) => [commit.message, title.source, reason.source]);
}
