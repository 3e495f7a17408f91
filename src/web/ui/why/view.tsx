/** The Why view: a file beside the verdict on its chosen lines, or the verdict on a question. */
import { useRequest } from "../request.js";
import { addressOf, go, Link, type Query, type ViewProps } from "../router.js";
import { Pending, QuestionForm } from "../widgets.js";
import { FilePane } from "./file.js";
import { Finder } from "./finder.js";
import { Lineage } from "./lineage.js";
import { StepPane } from "./step.js";
import { Verdict } from "./verdict.js";

export function WhyView({ query }: ViewProps) {
  const { file, ref, q: question } = query;
  const line = Number(query.line) || undefined;
  const endLine = Number(query.end) || undefined;
  const isTraced = file !== undefined && !question && (line !== undefined || query.whole !== undefined);
  const traced = useRequest("traceLine", isTraced ? { file, line, endLine, ref } : undefined);
  const asked = useRequest("askWhy", question ? { question } : undefined);
  const request = question ? asked : traced;
  const answer = request.value;
  const step = answer?.report.lineage.find(({ commit }) => commit === query.step);
  const withChanges = (changes: Query) => addressOf("/why", { ...query, ...changes });
  const hasAnswer = isTraced || Boolean(question);

  return (
    <main class="why">
      <Finder file={file} />
      <div class="desk">
        <QuestionForm
          label="Question"
          placeholder="Ask why: why is the retry delay random?"
          action="Ask"
          value={question}
          onAsk={(q) => go(addressOf("/why", { q }))}
        />
        <div class="panes">
          {step ? (
            <StepPane
              key={step.commit}
              step={step}
              url={answer?.commitUrls[step.commit]}
              closeTo={withChanges({ step: undefined })}
            />
          ) : (
            file && (
              <FilePane
                key={`${ref} ${file}`}
                path={file}
                at={ref}
                range={line ? [line, endLine ?? line] : undefined}
              />
            )
          )}
          {hasAnswer && (
            <section class="answer" aria-label="Answer" aria-busy={request.isLoading}>
              <Pending request={request} label="Reading the history" />
              {answer && (
                <Verdict answer={answer} elapsedMs={request.elapsedMs}>
                  <Lineage
                    steps={answer.report.lineage}
                    open={step}
                    addressOf={(commit) => withChanges({ step: commit })}
                  />
                  {question && answer.report.status !== "recovered" && (
                    <p>
                      <Link to={addressOf("/compare", { q: question })}>Investigate further in Compare</Link>
                    </p>
                  )}
                </Verdict>
              )}
            </section>
          )}
          {!file && !hasAnswer && <Welcome />}
        </div>
      </div>
    </main>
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
        <dd>extend to a range, with a click or an arrow</dd>
      </dl>
    </section>
  );
}
