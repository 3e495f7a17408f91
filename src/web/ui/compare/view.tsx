/** The Compare view: one question, answered four ways at once. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../protocol.js";
import { QuestionForm, TERMS } from "../form.js";
import { Page } from "../page.js";
import { type RequestState, useRequest } from "../request.js";
import { addressOf, type AddressQuery, go, Link, type ViewProps } from "../router.js";
import { Verdict } from "../why/verdict.js";
import { Pending } from "../widgets.js";
import { LogResults, Trail, WebResults } from "./results.js";
import { answerOutcome, logOutcome, type RowOutcome, type SummaryRow, Summary, webOutcome } from "./summary.js";

export function CompareView({ query: { q, terms }, overview }: ViewProps) {
  // Any site can send the browser to this address, so only a question that was asked on this page may spend the key.
  const [confirmed, setConfirmed] = useState<string>();
  const ask = (question: string, filters?: AddressQuery) => {
    setConfirmed(question);
    go(addressOf("/compare", { q: question, ...filters }));
  };
  const note = overview.examples.find(({ question }) => question === q)?.note;

  return (
    <Page isReady isWide>
      <QuestionForm
        label="Question"
        placeholder="Ask why, and see four ways of answering"
        action="Compare"
        whenEmpty="Type a question about why the code is as it is."
        value={q}
        filters={[{ ...TERMS, label: `${TERMS.label}, for C and D` }]}
        onAsk={ask}
      />
      {overview.examples.length > 0 && (
        <p class="examples">
          {overview.examples.map(({ question }) => (
            <button key={question} type="button" aria-pressed={question === q} onClick={() => ask(question)}>
              {question}
            </button>
          ))}
        </p>
      )}
      {note && (
        <p class="notice">
          <b>What the history holds.</b> {note}{" "}
          <span class="muted">The answers below are computed now, and may differ.</span>
        </p>
      )}
      <Panels
        key={q}
        question={q}
        terms={terms}
        overview={overview}
        confirm={q && q !== confirmed ? () => setConfirmed(q) : undefined}
      />
    </Page>
  );
}

type PanelsProps = { question?: string; terms?: string; overview: Overview; confirm?: () => void };

function Panels({ question, terms, overview, confirm }: PanelsProps) {
  const { model, modelNeeds } = overview;
  const input = question ? { question } : undefined;
  const isWaiting = confirm !== undefined && !modelNeeds;
  const log = useRequest("logGrep", input);
  const web = useRequest("webSearch", modelNeeds || isWaiting ? undefined : input);
  const asked = useRequest("askWhy", input && { ...input, terms });
  const isRecovered = asked.value?.report.status === "recovered";
  const needsMore = asked.value !== undefined && !asked.unfinished && !isRecovered;
  const investigated = useRequest("investigate", needsMore && !isWaiting ? { question, terms } : undefined);
  const consent = isWaiting && (
    <div class="notice">
      <p>This question came from a link, and asking {model} uses your key.</p>
      <button type="button" onClick={confirm}>
        Ask Claude
      </button>
    </div>
  );

  const notAsked = { found: modelNeeds ? "Not asked: Claude is off" : "Not asked yet" };
  const notRun = { found: isRecovered ? "Not needed" : "Not run yet" };
  const [a, b, c, d] = [
    row("A", "git log --grep", log, logOutcome, notRun),
    row("B", "Claude with web search", web, webOutcome, notAsked),
    row("C", "Wherefore: ask why", asked, answerOutcome, notRun),
    row("D", "Wherefore: investigate", investigated, answerOutcome, notRun),
  ];

  return (
    <>
      {question && <Summary rows={[a, b, c, d]} />}
      <div class="panels">
        <Panel row={a} about="Without Wherefore: keywords in commit messages.">
          {log.value && <LogResults log={log.value} />}
        </Panel>
        <Panel row={b} about="Without Wherefore: a model that cannot see the repository.">
          {modelNeeds && <p class="muted">Claude is off. To fill this panel, restart the server: {modelNeeds}.</p>}
          {consent}
          {web.value && <WebResults answer={web.value} />}
        </Panel>
        <Panel row={c} about="Quotes from the history, with no model.">
          {asked.value && (
            <Verdict request={asked} answer={asked.value}>
              {asked.value.report.lineage.length > 0 && (
                <p>
                  <Link to={addressOf("/why", { q: question, terms })}>Open its lineage</Link>
                </p>
              )}
            </Verdict>
          )}
        </Panel>
        <Panel
          row={d}
          about={`Follows leads when C finds no reason${modelNeeds ? "" : `; ${model} chooses where to look`}.`}
        >
          {isRecovered && <p class="muted">Not needed: C recovered a reason.</p>}
          {question && !asked.error && !isRecovered && !needsMore && <p class="muted">Waiting for C.</p>}
          {needsMore && consent}
          {investigated.value ? (
            <Verdict request={investigated} answer={investigated.value}>
              <Trail trail={investigated.value.report.investigationTrail ?? []} />
            </Verdict>
          ) : (
            <Trail trail={investigated.trail} />
          )}
        </Panel>
      </div>
    </>
  );
}

function row<Value>(
  letter: string,
  title: string,
  request: RequestState<Value>,
  outcomeOf: (value: Value) => RowOutcome,
  otherwise: RowOutcome,
): SummaryRow {
  const outcome = request.value ? outcomeOf(request.value) : otherwise;
  return { letter, title, request, outcome, isOurs: title.startsWith("Wherefore") };
}

function Panel(props: { row: SummaryRow; about: string; children: ComponentChildren }) {
  const { letter, title, isOurs, request } = props.row;
  return (
    <section class={isOurs ? "panel ours" : "panel"} aria-label={`${letter}: ${title}`}>
      <header>
        <span class="letter">{letter}</span>
        <h2>{title}</h2>
        <p class="muted">{props.about}</p>
      </header>
      <Pending request={request} label="Working" />
      {props.children}
    </section>
  );
}
