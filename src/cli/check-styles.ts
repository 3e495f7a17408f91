/** A check's findings for a pull request. Quoted text comes from a repository, so each style keeps it inert in its own way. */
import { sha256 } from "../evidence/hash.js";
import type { Citation, Finding, Findings } from "../evidence/results.js";
import { howToAccept, testsLine } from "../reply/reports/findings.js";
import { renderAddress } from "../reply/pieces.js";
import { counted, inline, visible } from "../text/display.js";

export const STYLES = { markdown: asMarkdown, github: asAnnotations, gitlab: asCodeQuality };

/** The runner drops a step's warnings after this many. */
const MOST_WARNINGS = 10;

function outcomeOf({ findingCount, gaps }: Findings): string {
  return findingCount > 0
    ? counted(findingCount, "finding")
    : gaps.length > 0
      ? "not all could be checked"
      : "no findings";
}

function detailsOf(finding: Finding): string[] {
  const quotes = finding.reasons.map((reason) => `"${reason.quote}"\n${renderAddress(reason)}`);
  return [...quotes, testsLine(finding), howToAccept([finding])].filter(Boolean);
}

/** For a comment. Nothing inside a code fence or span can link, mention a user or embed HTML. */
function asMarkdown(result: Findings): string {
  const { findings, gaps } = result;
  const quoted = (reason: Citation) => `${codeBlock(visible(reason.quote))}\n\nFrom ${codeSpan(renderAddress(reason))}`;
  return [
    `### Wherefore: ${outcomeOf(result)}`,
    ...findings.flatMap((finding) => [
      `${codeSpan(`${finding.path}:${finding.newLine}`)} ${[finding.summary, testsLine(finding, codeSpan)].filter(Boolean).join("; ")}:`,
      ...finding.reasons.map(quoted),
    ]),
    ...(findings.length > 0 ? [howToAccept(findings)] : []),
    ...gaps.map(({ kind, detail }) => `Incomplete (${kind}): ${codeSpan(detail)}`),
  ].join("\n\n");
}

function codeBlock(text: string): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}text\n${text}\n${fence}`;
}

function codeSpan(text: string): string {
  const fence = "`".repeat(longestBacktickRun(text) + 1);
  const padding = fence.length > 1 ? " " : "";
  return `${fence}${padding}${inline(text)}${padding}${fence}`;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Workflow commands, one a line. */
function asAnnotations(result: Findings): string {
  const { findings, gaps } = result;
  const warning = (finding: Finding) => {
    const { path, newLine, summary } = finding;
    return `::warning file=${property(path)},line=${newLine},title=${property(`This ${summary}`)}::${data(detailsOf(finding).join("\n\n"))}`;
  };
  const rest = findings.length > MOST_WARNINGS ? findings.slice(MOST_WARNINGS - 1) : [];
  const listed = rest.map(({ path, newLine, summary }) => `${path}:${newLine} ${summary}`).join("\n");
  return [
    ...findings.slice(0, findings.length - rest.length).map(warning),
    ...(rest.length > 0
      ? [`::warning title=${property(`Wherefore: ${rest.length} more findings`)}::${data(listed)}`]
      : []),
    ...gaps.map(({ kind, detail }) => `::notice title=${property(`Wherefore: ${kind}`)}::${data(detail)}`),
    `Wherefore: ${outcomeOf(result)}`,
  ].join("\n");
}

/** GitLab's code quality report. It tells a finding from the same one in an earlier pipeline by its fingerprint. */
function asCodeQuality({ findings }: Findings): string {
  const issues = findings.map((finding) => ({
    description: visible([`This ${finding.summary}:`, ...detailsOf(finding)].join(" ").replace(/\s+/g, " ")),
    check_name: "wherefore/undone-fix",
    fingerprint: sha256(`${finding.commit} ${finding.path}`),
    severity: finding.testRemoved ? "critical" : "major",
    location: { path: finding.path, lines: { begin: finding.newLine } },
  }));
  return JSON.stringify(issues, null, 2);
}

function data(text: string): string {
  return visible(text).replace(/[%\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
