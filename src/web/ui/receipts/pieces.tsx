/** A receipt: where the tokens went, and each piece with the signals that kept or dropped it. */
import { useMemo } from "preact/hooks";
import type { Selection, Span } from "../../../evidence/results.js";
import { scoreOf } from "../../../evidence/signals.js";
import type { Heuristics, Piece, Receipt } from "../../../reply/receipts/receipt.js";
import { counted, inline, visible } from "../../../text/display.js";
import type { Verified } from "../../protocol.js";
import { highlightedLines } from "../highlight.js";
import { codeAddress, CommitLink, Link } from "../router.js";
import { ExternalLink, figure, Gaps, short, spaced } from "../widgets.js";

const HUES = 6;

/** A stored receipt comes with no `selection`, and so with no text. `verified` has an entry for each kept piece. */
export function Pieces({
  receipt,
  selection,
  verified,
}: {
  receipt: Receipt;
  selection?: Selection;
  verified?: Verified[];
}) {
  const { kept, dropped, droppedCount, heuristics, gaps } = receipt;
  const files = [...new Set(kept.map(({ path }) => path))];
  const hueOf = ({ path }: Piece) => files.indexOf(path) % HUES;
  const spanOf = (piece: Piece) =>
    selection?.spans.find(({ path, startLine }) => path === piece.path && startLine === piece.startLine);
  return (
    <>
      <TokenBar receipt={receipt} tokens={selection?.tokens} hueOf={hueOf} />
      {heuristics && <HeuristicsList heuristics={heuristics} />}
      {!selection && <Gaps gaps={gaps} />}
      <section aria-label="Kept">
        <h2>Kept ({kept.length})</h2>
        {kept.length === 0 && <p class="muted">Nothing was kept.</p>}
        {kept.map((piece, i) => (
          <KeptCard
            key={i}
            id={`kept-${i}`}
            piece={piece}
            span={spanOf(piece)}
            hue={hueOf(piece)}
            verified={verified?.[i]}
          />
        ))}
      </section>
      {droppedCount > 0 && (
        <section aria-label="Dropped">
          <h2>
            Dropped (
            {droppedCount > dropped.length ? `the best ${dropped.length} of ${figure(droppedCount)}` : droppedCount})
          </h2>
          <table>
            <thead>
              <tr>
                <th>Place</th>
                <th>Reason</th>
                <th class="count">Tokens</th>
                <th>Signals</th>
              </tr>
            </thead>
            <tbody>
              {dropped.map((piece, i) => (
                <tr key={i}>
                  <td>
                    <Place piece={piece} />
                    <small>{inline(piece.symbol ?? "")}</small>
                  </td>
                  <td>{inline(piece.reason)}</td>
                  <td class="count">{figure(piece.tokens)}</td>
                  <td>
                    <Signals piece={piece} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
      {selection && (
        <details>
          <summary>The reply as an agent gets it</summary>
          <pre class="source" tabIndex={0}>
            {selection.text}
          </pre>
        </details>
      )}
    </>
  );
}

function TokenBar({ receipt, tokens, hueOf }: { receipt: Receipt; tokens?: number; hueOf: (piece: Piece) => number }) {
  const { kept, budgetTokens, tokenizer } = receipt;
  const inPieces = kept.reduce((sum, piece) => sum + piece.tokens, 0);
  const used = tokens ?? inPieces;
  const share = (count: number) => ({ width: `${(100 * Math.max(0, count)) / budgetTokens}%` });
  return (
    <section class="usage" aria-label="Tokens">
      <p>
        <b>{figure(used)}</b> of {figure(budgetTokens)} tokens, in {counted(kept.length, "piece")}{" "}
        <span class="muted">({inline(tokenizer)})</span>
      </p>
      <div class="bar">
        {kept.map((piece, i) => (
          <button
            key={i}
            type="button"
            data-hue={hueOf(piece)}
            style={share(piece.tokens)}
            title={`${labelOf(piece)}: ${piece.tokens} tokens`}
            onClick={() => document.getElementById(`kept-${i}`)?.scrollIntoView({ block: "nearest" })}
          />
        ))}
        <span style={share(used - inPieces)} title={`Separators and footer: ${used - inPieces} tokens`} />
      </div>
    </section>
  );
}

function HeuristicsList({ heuristics: { queryClass, coverage, verdict } }: { heuristics: Heuristics }) {
  const rows = Object.entries({
    "Query class": queryClass,
    "Keywords found": coverage?.found.join(", "),
    "Keywords missing": coverage?.missing.join(", "),
    Verdict: verdict && spaced(verdict.status),
    Confidence: verdict && [verdict.confidence, ...verdict.facts].join("; "),
    Searched: verdict?.searched.join(", "),
  });
  return (
    <dl class="heuristics" aria-label="Heuristics">
      {rows.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{visible(value)}</dd>
            </div>
          ),
      )}
      <div>
        <dd class="muted">These, and the scores, are heuristics.</dd>
      </div>
    </dl>
  );
}

type CardProps = { id: string; piece: Piece; span?: Span; hue: number; verified?: Verified };

function KeptCard({ id, piece, span, hue, verified }: CardProps) {
  const lines = useMemo(() => span && highlightedLines(span.path, span.text), [span]);
  return (
    <article id={id} class="card" data-hue={hue}>
      <header>
        <Place piece={piece} verified={verified} />
        {verified && <span class={`badge ${verified.state}`}>{spaced(verified.state)}</span>}
        <span class="subject muted">{inline(verified?.detail ?? piece.symbol ?? "")}</span>
        <span>{counted(piece.tokens, "token")}</span>
      </header>
      {lines && (
        <div class="code" tabIndex={0}>
          {lines.map((content, i) => (
            <div key={i} class="line">
              <span class="number" data-line={piece.startLine + i} />
              <span>{content}</span>
            </div>
          ))}
        </div>
      )}
      <footer>
        <Signals piece={piece} />
        <span class="muted">{inline(piece.reason)}</span>
      </footer>
    </article>
  );
}

/** It leads to where the piece is now. Lines that have changed are no longer a place, so then it leads to the file. */
function Place({ piece, verified }: { piece: Piece; verified?: Verified }) {
  const { kind, path, commit, startLine, endLine, url } = piece;
  const { state, now } = verified ?? {};
  const label = <code>{labelOf(piece)}</code>;
  if (state === "gone") return label;
  if (commit && !url && (!path || kind === "diff")) return <CommitLink place={{ commit, path }}>{label}</CommitLink>;
  if (url || !path) return <ExternalLink url={url}>{label}</ExternalLink>;
  if (!now) {
    const lines = state === "changed" ? {} : { line: startLine, endLine };
    return <Link to={codeAddress({ path, ref: commit, ...lines })}>{label}</Link>;
  }
  const moved = { ...piece, path: now.file, startLine: now.line ?? 1, endLine: now.endLine ?? 0 };
  return (
    <span>
      <s class="muted">{label}</s> <Place piece={moved} />
    </span>
  );
}

function labelOf({ kind, path, commit, startLine, endLine, url }: Piece): string {
  const place = path && kind !== "diff" ? `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}` : path;
  return inline([kind !== "span" && spaced(kind), commit && short(commit), url ?? place].filter(Boolean).join(" "));
}

function Signals({ piece: { signals } }: { piece: Piece }) {
  if (signals.length === 0) return null;
  return (
    <span class="signals">
      <b title="The sum of the signals">{scoreOf(signals).toFixed(2)}</b>
      {signals.map(({ name, points }) => (
        <span key={name} class={points < 0 ? "tag against" : "tag"}>
          {inline(spaced(name))} {points < 0 ? "−" : "+"}
          {Math.abs(points).toFixed(2)}
        </span>
      ))}
    </span>
  );
}
