/** A report: the status, each quote marked inside its source, and what was searched. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Report } from "../../../evidence/results.js";
import { inline, visible } from "../../../text/display.js";
import type { Answer, Exhibit } from "../../protocol.js";
import { addressOf, Link } from "../router.js";
import { day, duration, ExternalLink, Gaps, short, spaced } from "../widgets.js";

const STATUSES: Record<Report["status"], string> = {
  recovered: "Recovered",
  partial: "Partial",
  not_recoverable: "Not recoverable",
};

export function Verdict({
  answer,
  elapsedMs,
  children,
}: {
  answer: Answer;
  elapsedMs?: number;
  children?: ComponentChildren;
}) {
  const { report, reasons, candidates, evidence, confidenceFacts, note } = answer;
  const { status, stillLive, gaps, receipt } = report;
  const couldHide = gaps.some(({ kind }) => kind !== "overBudget" && kind !== "uncertainEncoding");
  return (
    <div class="verdict">
      <p class="status">
        <strong class={`badge ${status}`}>{STATUSES[status]}</strong>
        {elapsedMs !== undefined && <span class="muted">{duration(elapsedMs)}</span>}
      </p>
      {status !== "recovered" && (
        <p class="absent">
          <b>NOT RECOVERABLE{couldHide && " so far"}.</b> No stated reason was found.
        </p>
      )}
      {note && <p class="advice">{visible(note)}</p>}
      {reasons.map((each, i) => (
        <Quoted key={keyOf(each)} exhibit={each} isReason isOpen={i === 0} />
      ))}
      <Gaps gaps={gaps} isOpen={status !== "recovered"} />
      <dl class="facts">
        <dt>Still live?</dt>
        <dd>
          <b>{stillLive.state}</b>
          {stillLive.detail && `: ${visible(stillLive.detail)}`}
        </dd>
        <dt title="A heuristic, not a probability">Confidence</dt>
        <dd>
          <b>{report.confidence}</b>
          {confidenceFacts.length > 0 && `: ${confidenceFacts.join("; ")}`} <span class="muted">(a heuristic)</span>
        </dd>
        <dt>Searched</dt>
        <dd>{visible(report.searched.join(", ")) || "nothing"}</dd>
      </dl>
      {children}
      <Exhibits title="It may be about one of these" exhibits={candidates} />
      <Exhibits title="Leads, not the reason" exhibits={evidence} />
      <p class="muted">
        Receipt{" "}
        {receipt.saved ? (
          <Link to={addressOf("/context", { receipt: receipt.id })}>
            <code>{receipt.id}</code>
          </Link>
        ) : (
          "not saved"
        )}
      </p>
    </div>
  );
}

const keyOf = ({ citation, before }: Exhibit) => `${citation.sourceId} ${before.length}`;

function Exhibits({ title, exhibits }: { title: string; exhibits: Exhibit[] }) {
  if (exhibits.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      {exhibits.map((each) => (
        <Quoted key={keyOf(each)} exhibit={each} />
      ))}
    </section>
  );
}

function Quoted({
  exhibit,
  isReason = false,
  isOpen = false,
}: {
  exhibit: Exhibit;
  isReason?: boolean;
  isOpen?: boolean;
}) {
  const { citation, before, after, role, url } = exhibit;
  const { kind, commit, path, startLine, author, date, quote } = citation;
  const source = useRef<HTMLPreElement>(null);
  const showMark = () => {
    const mark = source.current?.querySelector("mark");
    if (mark) source.current?.scrollTo(0, mark.offsetTop - 60);
  };
  useLayoutEffect(showMark, []);
  const number = /\/(\d+)(?:#|$)/.exec(citation.url ?? "")?.[1];
  return (
    <figure class={isReason ? "quoted reason" : "quoted"}>
      <blockquote class={kind === "diff" ? "patch" : undefined}>
        {visible(kind === "diff" ? quote : unwrapped(quote))}
      </blockquote>
      <figcaption>
        <ExternalLink url={url}>
          {spaced(kind)} {number ? `#${number}` : commit && <code>{short(commit)}</code>}
        </ExternalLink>
        {path && startLine && (
          <Link to={addressOf("/why", { file: path, line: startLine, ref: commit })}>
            {inline(path.slice(path.lastIndexOf("/") + 1))}:{startLine}
          </Link>
        )}
        {author && <span>{inline(author)}</span>}
        {date && <time>{day(date)}</time>}
        <span>{inline(role)}</span>
      </figcaption>
      {(before + after).trim() && (
        <details open={isOpen} onToggle={showMark}>
          <summary>In its whole source</summary>
          <pre class="source" ref={source} tabIndex={0}>
            {visible(before)}
            <mark>{visible(quote)}</mark>
            {visible(after.trimEnd())}
          </pre>
        </details>
      )}
    </figure>
  );
}

/** Lines that were wrapped for a terminal read badly when they wrap again. Paragraphs, lists and comment lines stay. */
function unwrapped(text: string): string {
  return text.replace(/(?<=\S)\n[ \t]*(?=[\p{L}`"'(])/gu, " ").replace(/\n[ \t]+/g, "\n");
}
