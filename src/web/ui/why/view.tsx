/** The Why view: a file beside the verdict on its chosen lines, or the verdict on a question. */
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { inline } from "../../../text/display.js";
import type { Answer } from "../../protocol.js";
import { OpenCommit } from "../commit/pane.js";
import { QuestionForm, TERMS } from "../form.js";
import { type RequestState, useRequest } from "../request.js";
import { addressOf, codeAddress, go, Link, type ViewProps } from "../router.js";
import { useReadingPosition } from "../scrolling.js";
import { nameOf, Pending } from "../widgets.js";
import type { Range } from "./code.js";
import { FilePane } from "./file.js";
import { Finder } from "./finder.js";
import { Lineage } from "./lineage.js";
import { PathStory } from "./story.js";
import { Verdict } from "./verdict.js";

export function WhyView({ query, overview }: ViewProps) {
  const { file: path = ".", ref, q: question, terms } = query;
  const line = Number(query.line) || undefined;
  const range: Range | undefined = line ? [line, Number(query.end) || line] : undefined;
  const opened = useRequest("file", question ? undefined : { path, ref });
  const file = opened.value && "text" in opened.value ? opened.value : undefined;
  const shown = file && line ? { path, ref, version: file.version, line, endLine: range?.[1] } : undefined;
  const traced = useRequest("traceLine", shown);
  const isTold = opened.value && !shown && (query.story || (!file && path !== "."));
  const told = useRequest("story", isTold ? { path, ref } : undefined);
  const asked = useRequest("askWhy", question ? { question, terms } : undefined);

  return (
    <main class="why">
      <div class="tools">
        <Finder />
        <QuestionForm
          label="Question"
          placeholder="Ask why: why is the retry delay random?"
          action="Ask"
          whenEmpty="Type a question, or open a file and click a line."
          value={question}
          // Above open code, the room is the code's.
          filters={query.file && !question ? [] : [TERMS]}
          onAsk={(q, filters) => go(addressOf("/why", { q, ...filters }))}
        />
      </div>
      <div class="panes">
        {!question && (
          <FilePane key={`${ref} ${path}`} at={{ path, ref }} name={overview.name} request={opened} range={range} />
        )}
        <OpenCommit />
        {question && (
          <AnswerPane request={asked} heading={inline(question)}>
            {asked.value?.report.status !== "recovered" && (
              <p>
                <Link to={addressOf("/compare", { q: question, terms })}>Investigate further in Compare</Link>
              </p>
            )}
          </AnswerPane>
        )}
        {shown && (
          <AnswerPane
            request={traced}
            heading={`${nameOf(path)}:${[...new Set(range)].join("-")}`}
            code={file?.text.split("\n", shown.line).at(-1)}
            closeTo={codeAddress({ path, ref })}
          />
        )}
        {isTold && (
          <AnswerPane
            request={told}
            heading={`The story of ${path === "." ? overview.name : nameOf(path)}`}
            closeTo={query.story && codeAddress({ path, ref })}
          />
        )}
        {path === "." && !question && !isTold && <Welcome />}
      </div>
    </main>
  );
}

type AnswerProps = {
  request: RequestState<Answer>;
  heading: string;
  code?: string;
  closeTo?: string;
  children?: ComponentChildren;
};

function AnswerPane({ request, heading, code, closeTo, children }: AnswerProps) {
  const box = useRef<HTMLElement>(null);
  const answer = request.value;
  useReadingPosition(box, "answer", answer !== undefined);
  return (
    <section class="answer" aria-label="Answer" ref={box}>
      <header>
        <h1>{heading}</h1>
        {closeTo && <Link to={closeTo}>Close</Link>}
        {code && <code class="subject muted">{inline(code.trim())}</code>}
      </header>
      <Pending request={request} label="Reading the history" />
      {answer?.report.story && <PathStory request={request} answer={answer} story={answer.report.story} />}
      {answer && !answer.report.story && (
        <Verdict request={request} answer={answer}>
          <Lineage steps={answer.report.lineage} />
          {children}
        </Verdict>
      )}
    </section>
  );
}

function Welcome() {
  return (
    <section class="welcome">
      <h1>Why is this code here?</h1>
      <p>
        Open a file and click a line, or ask a question. The answer is <mark>a quote from the history</mark>, with its
        address, or a plain statement that no reason was recorded.
      </p>
      <dl class="keys">
        <dt>
          <kbd>t</kbd>
        </dt>
        <dd>find a file</dd>
        <dt>
          <kbd>/</kbd>
        </dt>
        <dd>ask a question</dd>
        <dt>
          <kbd>↑</kbd> <kbd>↓</kbd> <kbd>Enter</kbd>
        </dt>
        <dd>choose a line and trace it</dd>
        <dt>
          <kbd>Shift</kbd>
        </dt>
        <dd>extend to a range; or drag down the line numbers</dd>
        <dt>
          <span class="reasoned" />
        </dt>
        <dd>beside the code: that commit's message states a reason</dd>
      </dl>
    </section>
  );
}
