/** The lines of a report that show the traced code, and the commits that no quote speaks for. */
import { shortId } from "../../evidence/hash.js";
import type { Step } from "../../evidence/results.js";
import type { TracedPlace } from "../../lineage/types.js";
import { abridged, counted, inline } from "../../text/display.js";
import { Lines } from "../../text/lines.js";
import type { Verdict } from "../../why/verdict.js";
import { formatPlace } from "../../workspace/place.js";
import type { Page } from "../page.js";

const SHOWN_LINES = 3;
const LONGEST_LINE_CHARS = 160;
const LISTED_EDITS = 2;

/** Of a longer block, the line that opens it. */
export function tracedLines(page: Page, { path, startLine, endLine, fileText, commit }: TracedPlace): string[] {
  const lines = new Lines(fileText);
  const last = endLine - startLine < SHOWN_LINES ? endLine : startLine;
  const text = page.redact(fileText, lines.startOf(startLine), lines.endOf(last));
  const numbered = text.split("\n").map((line, i) => `${startLine + i} ${abridged(line.trim(), LONGEST_LINE_CHARS)}`);
  return [
    inline(formatPlace(abridged(path, 300), startLine, endLine) + (commit ? ` at ${shortId(commit)}` : "")),
    ...numbered,
  ];
}

/** What an edit replaced, from where the two first differ. */
export function wasLine(page: Page, step: Step | undefined): string | undefined {
  const [was, is] = [step?.previousText, step?.text].map((text) => text?.trim().split("\n", 1)[0]);
  return step?.change === "modified" && was && was !== is
    ? `    was: ${abridged(page.redact(was), LONGEST_LINE_CHARS)}`
    : undefined;
}

/** The origin and the latest edits by subject, author and date. Moves and reformats are only counted. */
export function lineageLines(
  page: Page,
  { origin, lineage, status }: Verdict,
  cited: ReadonlySet<string | undefined>,
): string[] {
  const uncited = lineage.filter(({ commit }) => !cited.has(commit));
  const edits = uncited.filter(({ change }) => change === "modified" || change === "removed");
  const listed = edits.slice(0, status === "recovered" ? 1 : LISTED_EDITS);
  const rowOf = ({ commit, date, author, subject }: Step, role: string) =>
    `${shortId(commit)}, ${date.slice(0, 10)}, ${abridged(page.redact(author), 40)}, "${abridged(page.redact(subject), 120)}", ${role}`;
  const times = (verb: string, count: number) =>
    count === 0 ? [] : `${verb} ${count === 1 ? "once" : `${count} times`}`;
  const from = origin && origin.path !== lineage[0]?.path ? ` (first in ${origin.path})` : "";
  const passed = [
    edits.length > listed.length ? counted(edits.length - listed.length, "earlier edit") : [],
    ...["moved", "reformatted", "restored"].map((verb) =>
      times(verb, uncited.filter(({ change }) => change === verb).length),
    ),
  ].flat();
  return [
    ...listed.flatMap((step) => [rowOf(step, `${step.change} it`), wasLine(page, step) ?? []].flat()),
    ...(origin && !cited.has(origin.commit) ? [rowOf(origin, "the origin")] : []),
    passed.length > 0 ? passed.join(", ") + from : "",
  ];
}
