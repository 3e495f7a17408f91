/** Receipts as tables for a person. A stored receipt may be anyone's text, so all of it is made inert. */
import { shortId } from "../../evidence/hash.js";
import { scoreOf } from "../../evidence/signals.js";
import { abridged, counted, inline, shown, table } from "../../text/display.js";
import { formatPlace } from "../../workspace/place.js";
import type { Heuristics, Piece, Receipt } from "./receipt.js";

export function explainReceipt(receipt: Receipt): string {
  const { id, kept, dropped, droppedCount, gaps, modelTokens } = receipt;
  const keptTokens = kept.reduce((sum, piece) => sum + piece.tokens, 0);
  const rows = [...kept.map((piece) => rowOf("kept", piece)), ...dropped.map((piece) => rowOf("dropped", piece))];
  const unlisted = droppedCount - dropped.length;
  return [
    `receipt ${id}: ${requestOf(receipt)}`,
    `${kept.length} kept (${keptTokens} of ${receipt.budgetTokens} ${receipt.tokenizer} tokens), ${droppedCount} dropped`,
    ...(modelTokens ? [`model tokens spent: ${modelTokens.input} in, ${modelTokens.output} out`] : []),
    "",
    ...(rows.length > 0
      ? table([["", "TOKENS", "SCORE", "PLACE", "REASON", "SIGNALS"], ...rows], [1, 2])
      : ["Nothing was delivered."]),
    ...(unlisted > 0 ? [`and ${counted(unlisted, "lower-ranked piece")} dropped`] : []),
    "",
    "Heuristics (scores too; none is a probability):",
    ...heuristicLines(receipt.heuristics ?? {}).map((line) => `  ${line}`),
    ...(gaps.length > 0 ? ["", "Gaps:", ...gaps.map(({ kind, detail }) => `  ${kind}: ${detail}`)] : []),
  ]
    .map(inline)
    .join("\n");
}

export function requestOf({ tool, arguments: args }: Receipt): string {
  return [tool, ...Object.entries(args).map(([name, value]) => `${name}=${shown(value)}`)].join(" ");
}

export function placeOf({ kind, path, commit, url, startLine, endLine }: Piece): string {
  if (url) return url;
  if (kind === "commit" || kind === "diff" || kind === "note")
    return [kind, shortId(commit ?? ""), path].filter(Boolean).join(" ");
  return formatPlace(path ?? "", startLine, endLine) + (commit ? ` at ${shortId(commit)}` : "");
}

function rowOf(outcome: string, piece: Piece): string[] {
  const place = [placeOf(piece), piece.symbol && abridged(piece.symbol, 40)].filter(Boolean).join(" ");
  const score = piece.signals.length > 0 ? scoreOf(piece.signals).toFixed(2) : "";
  return [outcome, `${piece.tokens}`, score, place, piece.reason, signalsText(piece.signals)];
}

function signalsText(signals: Piece["signals"]): string {
  return signals.map(({ name, points }) => `${name} ${points < 0 ? "" : "+"}${points.toFixed(2)}`).join(", ");
}

function heuristicLines({ queryClass, coverage, advice, verdict }: Heuristics): string[] {
  const keywords = coverage && `${coverage.found.length} of ${coverage.found.length + coverage.missing.length}`;
  const lines = [
    queryClass && `query class: ${queryClass}`,
    coverage &&
      `keyword coverage: ${keywords}${coverage.missing.length > 0 ? `; missing ${abridged(coverage.missing.join(", "), 300)}` : ""}`,
    advice && `advice: ${advice}`,
    verdict && `verdict: ${verdict.status}, confidence ${[verdict.confidence, ...verdict.facts].join("; ")}`,
    verdict?.claim &&
      `claim: ${scoreOf(verdict.claim.signals).toFixed(2)}, against a threshold of ${verdict.claim.threshold}: ${signalsText(verdict.claim.signals)}`,
    verdict && `searched: ${verdict.searched.join(", ")}`,
  ].filter((line) => typeof line === "string");
  return lines.length > 0 ? lines : ["none"];
}
