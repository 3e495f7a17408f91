/** A report on a whole file or a folder, followed by its story. The report gets the budget first. */
import { counted, inline } from "../../text/display.js";
import { redactedDeeply } from "../../text/redact.js";
import type { Entry } from "../../why/story/entry.js";
import type { PathStory } from "../../why/story/story.js";
import type { Verdict } from "../../why/verdict.js";
import { showEntry } from "../commits/changes.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "../page.js";
import { draftReport, type ReportFields } from "./report.js";

/** Enough to say that there is a story, and what it needs. */
const RESERVED_TOKENS = 50;

export function draftStory(page: Page, verdict: Verdict, story: PathStory): Draft<ReportFields> {
  const { path, commits, firstDate, lastDate, authors, entries, byImportance } = story;
  const report = draftReport(page.less(RESERVED_TOKENS), verdict);
  const quoted = [...report.fields.reasons, ...report.fields.evidence];
  const isQuoted = ({ reason }: Entry) =>
    quoted.some(({ sourceId, quote }) => sourceId === reason?.source.id && quote.includes(reason.text));
  const forms = new Map(entries.map((entry) => [entry, showEntry(page, entry, true, {})]));
  const chosen = (n: number) => entries.filter((entry) => byImportance.indexOf(entry) < n);
  const linesOf = (entry: Entry) => forms.get(entry)?.lines.slice(0, isQuoted(entry) ? 1 : undefined) ?? [];

  const days = [...new Set([firstDate, lastDate].map((date) => date.slice(0, 10)))].join(" to ");
  const people = authors.map(({ name, commits, lastDate }) => `${name} (${commits}, last in ${lastDate.slice(0, 4)})`);
  const heading = inline(
    page.redact(
      `STORY        ${counted(commits, "commit")}, ${days}${commits > 1 && people.length > 0 ? `; most by ${people.join(", ")}` : ""}`,
    ),
  );
  const plain = (n: number): Sketch => ({
    ...report,
    body: n > 0 ? [report.body, heading, ...chosen(n).flatMap(linesOf)].join("\n") : report.body,
  });
  const detail = `the whole story needs ${page.tokensNeeded(plain(entries.length))} tokens`;
  const sketch = (n: number): Sketch => ({
    ...plain(n),
    gaps: [...(n < entries.length ? [{ kind: "overBudget" as const, detail }] : []), ...(report.gaps ?? [])],
  });
  const fitting = mostThatFit(entries.length, (n) => page.fits(sketch(n)));
  const shown = chosen(fitting).flatMap((entry) => forms.get(entry) ?? []);
  const about = redactedDeeply(page.redact, { path, commits, firstDate, lastDate, authors });
  return {
    ...report,
    ...(page.fits(sketch(fitting)) && sketch(fitting)),
    fields: { ...report.fields, story: { ...about, changes: shown.map(({ change }) => change) } },
    kept: [...report.kept, ...shown.flatMap(({ kept }) => kept)],
  };
}
