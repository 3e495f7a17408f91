/** The findings of a check, worst first. The budget drops whole findings from the end, and says how many. */
import { shortId } from "../../evidence/hash.js";
import type { Finding } from "../../evidence/results.js";
import { abridged, counted, inline } from "../../text/display.js";
import type { Review } from "../../why/check/check.js";
import type { Sort } from "../../why/check/fix.js";
import type { UndoneFix } from "../../why/check/undone-fix.js";
import { formatPlace } from "../../workspace/place.js";
import { type Draft, fitList, type Page } from "../page.js";
import { citationOf, droppedQuote, keptQuote, renderAddress, renderQuote } from "../pieces.js";

export type FindingsFields = { findings: Finding[]; findingCount: number };

const SORT_NAMES: Record<Sort, string> = {
  security: "a security guard",
  revert: "a revert",
  bugFix: "a bug fix",
  workaround: "a workaround",
  compatibility: "a compatibility measure",
  performance: "a performance measure",
};
const LISTED_TESTS = 3;
const LONGEST_PATH = 300;

export function draftFindings(page: Page, { undone, accepted, scope }: Review): Draft<FindingsFields> {
  const findings = undone.map((fix) => findingOf(page, fix));
  const passedOver = scope?.filesPassedOver
    ? `, besides ${scope.filesPassedOver} of tests, docs or generated code`
    : "";
  const summary = scope
    ? `${counted(scope.filesChecked, "file")} checked in ${scope.label}${passedOver}${accepted > 0 ? `; ${accepted} accepted` : ""}`
    : "";
  const heading =
    findings.length > 0 ? `${counted(findings.length, "finding")}. ${howToAccept(findings)}` : withoutFindings(scope);
  const { sketch, shown } = fitList(page, findings, "finding", (some) => ({
    body: [heading, ...some.map(renderFinding)].join("\n\n"),
    summary,
  }));
  const pieces = <P>(from: readonly UndoneFix[], make: (...args: Parameters<typeof keptQuote>) => P, outcome: string) =>
    from.flatMap(({ kind, reasons, signals }) =>
      reasons.map((quote) =>
        make(quote, { tokens: page.count(quote.text), signals, reason: `${outcome}speaks for what is ${kind}` }),
      ),
    );
  return {
    ...sketch,
    fields: { findings: shown, findingCount: findings.length },
    kept: pieces(undone.slice(0, shown.length), keptQuote, ""),
    dropped: pieces(undone.slice(shown.length), droppedQuote, "over budget; "),
  };
}

function withoutFindings(scope: Review["scope"]): string {
  if (!scope) return "The change could not be checked.";
  if (!scope.isComplete) return "Not all could be checked; nothing was found in the rest.";
  return scope.filesChanged === 0 ? "No changes to check." : "No findings.";
}

export function findingOf(page: Page, fix: UndoneFix): Finding {
  const { kind, path, oldLines, newLine, commit, reasons, tests } = fix;
  return {
    kind,
    path,
    ...(oldLines && { oldLines }),
    newLine,
    summary: summaryOf(fix),
    commit: commit.id,
    reasons: reasons.map((quote) => citationOf(page, quote)),
    ...(tests.length > 0 && { tests: tests.slice(0, LISTED_TESTS).map((test) => test.path) }),
    ...(tests[0]?.isRemoved && { testRemoved: true }),
  };
}

export function howToAccept(findings: readonly Finding[]): string {
  const id = findings.length === 1 ? shortId(findings[0]!.commit) : "COMMIT";
  return `Keep the fix, or if it no longer applies accept it with the commit trailer "Undoes: ${id}" or --undoes.`;
}

/** Empty where no test came with the fix. */
export function testsLine(
  { tests = [], testRemoved }: Finding,
  render = (path: string) => inline(abridged(path, LONGEST_PATH)),
): string {
  if (tests.length === 0) return "";
  return testRemoved ? `its test is removed too: ${render(tests[0]!)}` : `tested in ${tests.map(render).join(", ")}`;
}

function summaryOf({ kind, sort, oldLines }: UndoneFix): string {
  const purpose = sort ? `as ${SORT_NAMES[sort]}` : "by a commit with a test";
  if (!oldLines)
    return sort === "revert"
      ? "brings back lines that were reverted"
      : `brings back lines that were taken out ${purpose}`;
  const [first, last] = oldLines;
  const lines = first === last ? `old line ${first}` : `old lines ${first}-${last}`;
  return `${kind === "removed" ? "removes" : "rewrites"} ${lines}, put there ${purpose}`;
}

export function renderFinding(finding: Finding): string {
  const { path, newLine, summary, commit, reasons } = finding;
  const quotes = reasons.flatMap((reason) => [...renderQuote(reason.quote), `  ${renderAddress(reason)}`]);
  const cited = reasons[0]?.kind === "commit" ? [] : [`commit ${shortId(commit)}`];
  const details = [...cited, ...quotes, testsLine(finding)].filter(Boolean).map((line) => `  ${line}`);
  return [`${inline(formatPlace(abridged(path, LONGEST_PATH), newLine))} ${summary}`, ...details].join("\n");
}
