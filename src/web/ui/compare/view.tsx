/** The Compare view: one question, answered four ways at once. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../protocol.js";
import { type Request, useRequest } from "../request.js";
import { addressOf, go, Link, type ViewProps } from "../router.js";
import { Verdict } from "../why/verdict.js";
import { duration, Pending, QuestionForm } from "../widgets.js";
import { LogResults, Trail, WebResults } from "./results.js";

export function CompareView({ query: { q }, overview }: ViewProps) {
  // Any site can send the browser to this address, so only a question that was asked on this page may spend the key.
  const [confirmed, setConfirmed] = useState<string>();
  const ask = (question: string) => {
    setConfirmed(question);
    go(addressOf("/compare", { q: question }));
  };
  const note = overview.examples.find(({ question }) => question === q)?.note;

  return (
    <main class="page wide">
      <QuestionForm
        label="Question"
        placeholder="Ask why, and see four ways of answering"
        action="Compare"
        value={q}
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
        overview={overview}
        confirm={q && q !== confirmed ? () => setConfirmed(q) : undefined}
      />
    </main>
  );
}

function Panels({ question, overview, confirm }: { question?: string; overview: Overview; confirm?: () => void }) {
  const { model, modelNeeds } = overview;
  const input = question ? { question } : undefined;
  const isWaiting = confirm !== undefined && !modelNeeds;
  const log = useRequest("logGrep", input);
  const web = useRequest("webSearch", modelNeeds || isWaiting ? undefined : input);
  const asked = useRequest("askWhy", input);
  const isRecovered = asked.value?.report.status === "recovered";
  const needsMore = asked.value !== undefined && !isRecovered;
  const investigated = useRequest("investigate", needsMore && !isWaiting ? input : undefined);
  const consent = isWaiting && (
    <div class="notice">
      <p>This question came from a link, and asking {model} uses your key.</p>
      <button type="button" onClick={confirm}>
        Ask Claude
      </button>
    </div>
  );

  return (
    <div class="panels">
      <Panel letter="A" title="git log --grep" about="Keywords in commit messages." request={log}>
        {log.value && <LogResults log={log.value} />}
      </Panel>
      <Panel letter="B" title="Claude with web search" about="A model that cannot see the repository." request={web}>
        {modelNeeds && <p class="muted">Claude is off. To fill this panel, restart the server: {modelNeeds}.</p>}
        {consent}
        {web.value && <WebResults answer={web.value} />}
      </Panel>
      <Panel letter="C" title="ask_why" about="Quotes from the history, with no model." request={asked}>
        {asked.value && question && (
          <Verdict answer={asked.value}>
            {asked.value.report.lineage.length > 0 && (
              <p>
                <Link to={addressOf("/why", { q: question })}>Open its lineage</Link>
              </p>
            )}
          </Verdict>
        )}
      </Panel>
      <Panel
        letter="D"
        title="investigate"
        about={`Follows leads when C finds no reason${modelNeeds ? "" : `; ${model} chooses where to look`}.`}
        request={investigated}
      >
        {isRecovered && <p class="muted">Not needed: C recovered a reason.</p>}
        {asked.isLoading && <p class="muted">Waiting for C.</p>}
        {needsMore && consent}
        {investigated.value ? (
          <Verdict answer={investigated.value}>
            <Trail trail={investigated.value.report.investigationTrail ?? []} />
          </Verdict>
        ) : (
          <Trail trail={investigated.trail} />
        )}
      </Panel>
    </div>
  );
}

function Panel(props: {
  letter: string;
  title: string;
  about: string;
  request: Request<unknown>;
  children: ComponentChildren;
}) {
  const { letter, title, about, request, children } = props;
  return (
    <section class="panel" aria-label={`${letter}: ${title}`}>
      <header>
        <span class="letter">{letter}</span>
        <h2>{title}</h2>
        {request.elapsedMs !== undefined && <span class="elapsed">{duration(request.elapsedMs)}</span>}
        <p class="muted">{about}</p>
      </header>
      {children}
      <Pending request={request} label="Working" />
    </section>
  );
}
