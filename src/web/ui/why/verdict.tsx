/** A report: the status, each quote marked inside its source, and what was searched. */
import type { ComponentChildren } from "preact";
import { couldHideReason } from "../../../evidence/gaps.js";
import type { Report } from "../../../evidence/results.js";
import { visible } from "../../../text/display.js";
import type { Answer, CitedInSource } from "../../protocol.js";
import { Quoted } from "../quote.js";
import type { RequestState } from "../request.js";
import { duration, Gaps, Linked, ReceiptLink, Tests } from "../widgets.js";

const STATUSES: Record<Report["status"], string> = {
  recovered: "Recovered",
  partial: "Partial",
  not_recoverable: "Not recoverable",
};

export function Verdict(props: { request: RequestState<Answer>; answer: Answer; children?: ComponentChildren }) {
  const { request, answer, children } = props;
  const { elapsedMs, isLoading } = request;
  const { report, reasons, candidates, evidence, confidenceFacts, note } = answer;
  const { status, stillLive, gaps, receipt } = report;
  const others = [...candidates, ...evidence];
  const isUncertain = status !== "recovered" && others.length > 0;
  const couldHide = gaps.some(couldHideReason);
  return (
    <div class="verdict" aria-busy={isLoading}>
      <p class="status">
        <strong class={`badge ${status}`}>{STATUSES[status]}</strong>
        {elapsedMs !== undefined && <span class="muted">{duration(elapsedMs)}</span>}
      </p>
      {isUncertain && (
        <p class="absent">
          <b>NOT CERTAIN.</b> {others.length > 1 ? "One of these" : "This"} may hold the reason.
        </p>
      )}
      {status !== "recovered" && !isUncertain && (
        <p class="absent">
          <b>NOT RECOVERABLE{couldHide && " so far"}.</b> No stated reason was found.
        </p>
      )}
      {note && (
        <p class="advice">
          <Linked text={visible(note)} />
        </p>
      )}
      {reasons.map((each, i) => (
        <Quoted key={keyOf(each)} cited={each} isReason isOpen={i === 0} />
      ))}
      {isUncertain && quoted(others)}
      {report.tests && report.tests.length > 0 && (
        <Tests label="Tested in" paths={report.tests} commit={reasons[0]?.place?.commit} />
      )}
      <Gaps gaps={gaps} request={request} isOpen={status !== "recovered"} />
      <dl class="facts">
        <dt>Still live?</dt>
        <dd>
          <b>{stillLive.state}</b>
          {stillLive.detail && <Linked text={`: ${visible(stillLive.detail)}`} />}
        </dd>
        <dt title="A heuristic, not a probability">Confidence</dt>
        <dd>
          <b>{report.confidence}</b>
          {confidenceFacts.length > 0 && `: ${confidenceFacts.join("; ")}`}{" "}
          {report.confidence !== "none" && <span class="muted">(a heuristic)</span>}
        </dd>
        <dt>Searched</dt>
        <dd>{visible(report.searched.join(", ")) || "nothing"}</dd>
      </dl>
      {children}
      {!isUncertain && others.length > 0 && (
        <section>
          <h2>Other passages</h2>
          {quoted(others)}
        </section>
      )}
      <ReceiptLink receipt={receipt} />
    </div>
  );
}

const quoted = (passages: CitedInSource[]) => passages.map((each) => <Quoted key={keyOf(each)} cited={each} />);
const keyOf = ({ citation, before }: CitedInSource) => `${citation.sourceId} ${before.length}`;
