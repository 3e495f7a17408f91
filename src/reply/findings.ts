/** The findings of a check, worst first. The budget drops whole findings from the end, and says how many. */
import type { Finding } from "../evidence/results.js";
import { abridged, counted, inline } from "../text/display.js";
import type { Alarm } from "../why/check/alarm.js";
import type { Review } from "../why/check/check.js";
import { formatPlace } from "../workspace/place.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "./page.js";
import { citationOf, droppedQuote, keptQuote, renderAddress, renderQuote } from "./pieces.js";

export type FindingsFields = { findings: Finding[]; findingCount: number };

const SORT_NAMES: Record<Alarm["sort"], string> = {
  security: "a security guard",
  bugFix: "a bug fix",
  workaround: "a workaround",
  compatibility: "a compatibility measure",
  performance: "a performance measure",
  other: "",
};

export function draftFindings(page: Page, { alarms, scope }: Review): Draft<FindingsFields> {
  const findings = alarms.map(({ kind, path, oldLines, newLine, sort, reasons }): Finding => {
    const cited = reasons.map(({ quote }) => citationOf(page, quote));
    return {
      kind,
      path,
      ...(oldLines && { oldLines }),
      newLine,
      summary: summaryOf(kind, sort, oldLines),
      reasons: cited,
    };
  });
  const passedOver = scope?.filesPassedOver
    ? `, besides ${scope.filesPassedOver} of tests, docs or generated code`
    : "";
  const summary = scope ? `${counted(scope.filesChecked, "file")} checked in ${scope.label}${passedOver}` : "";
  const sketchOf = (shown: readonly Finding[], gaps: Sketch["gaps"] = []): Sketch => {
    const none = !scope
      ? "The change could not be checked."
      : scope.filesChanged === 0
        ? "No changes to check."
        : scope.isComplete
          ? "No findings."
          : "No findings so far.";
    const heading =
      alarms.length === 0
        ? none
        : `${counted(alarms.length, "finding")}. Keep what each reason protects, or say why it no longer applies.`;
    return { body: [heading, ...shown.map(renderFinding)].join("\n\n"), summary, gaps };
  };
  const whole = sketchOf(findings);
  const fullTokens = page.tokensNeeded(whole);
  const cutTo = (shown: readonly Finding[]) => {
    const detail = `${counted(findings.length - shown.length, "finding")} left out; all need ${fullTokens} tokens`;
    return sketchOf(shown, [{ kind: "overBudget", detail }]);
  };
  const isWhole = fullTokens <= page.budgetTokens;
  const count = isWhole
    ? findings.length
    : mostThatFit(findings.length - 1, (n) => page.fits(cutTo(findings.slice(0, n))));
  const shown = findings.slice(0, count);
  const pieces = <P>(from: readonly Alarm[], make: (...args: Parameters<typeof keptQuote>) => P, outcome: string) =>
    from.flatMap(({ kind, reasons }) =>
      reasons.map(({ quote, signals, role }) =>
        make(quote, { tokens: page.count(quote.text), signals, reason: `${outcome}${kind}: ${page.redact(role)}` }),
      ),
    );
  return {
    ...(isWhole ? whole : cutTo(shown)),
    fields: { findings: shown, findingCount: findings.length },
    kept: pieces(alarms.slice(0, count), keptQuote, ""),
    dropped: pieces(alarms.slice(count), droppedQuote, "over budget; "),
  };
}

function summaryOf(kind: Finding["kind"], sort: Alarm["sort"], oldLines: Finding["oldLines"]): string {
  if (!oldLines) return `brings back lines that were taken out${sort === "other" ? "" : ` as ${SORT_NAMES[sort]}`}`;
  const [first, last] = oldLines;
  const lines = first === last ? `old line ${first}` : `old lines ${first}-${last}`;
  return `${kind === "removed" ? "removes" : "rewrites"} ${lines}, put there as ${SORT_NAMES[sort]}`;
}

function renderFinding({ path, newLine, summary, reasons }: Finding): string {
  const quotes = reasons.flatMap((reason) => [...renderQuote(reason.quote), `  ${renderAddress(reason)}`]);
  return [`${inline(formatPlace(abridged(path, 300), newLine))} ${summary}`, ...quotes.map((line) => `  ${line}`)].join(
    "\n",
  );
}
