/** A check's findings for a pull request. Quoted text comes from a repository, so each style keeps it inert in its own way. */
import type { Citation, Finding, Findings } from "../evidence/results.js";
import { renderAddress } from "../reply/pieces.js";
import { counted, inline, visible } from "../text/display.js";

export const STYLES = { markdown: asMarkdown, github: asAnnotations };

/** For a comment. Nothing inside a code fence or span can link, mention a user or embed HTML. */
function asMarkdown({ findings, findingCount, gaps }: Findings): string {
  const quoted = (reason: Citation) => `${codeBlock(visible(reason.quote))}\n\nFrom ${codeSpan(renderAddress(reason))}`;
  return [
    `### Wherefore: ${findingCount === 0 ? "no findings" : counted(findingCount, "finding")}`,
    ...findings.flatMap(({ path, newLine, summary, reasons }) => [
      `${codeSpan(`${path}:${newLine}`)} ${summary}:`,
      ...reasons.map(quoted),
    ]),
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
function asAnnotations({ findings, findingCount, gaps }: Findings): string {
  const warning = ({ path, newLine, summary, reasons }: Finding) => {
    const message = reasons.map((reason) => `"${reason.quote}"\n${renderAddress(reason)}`).join("\n\n");
    return `::warning file=${property(path)},line=${newLine},title=${property(`This ${summary}`)}::${data(message)}`;
  };
  return [
    ...findings.map(warning),
    ...gaps.map(({ kind, detail }) => `::notice title=${property(`Wherefore: ${kind}`)}::${data(detail)}`),
    `Wherefore: ${counted(findingCount, "finding")}`,
  ].join("\n");
}

function data(text: string): string {
  return visible(text).replace(/[%\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
