/** One step of a lineage: the commit's message, and its diff scrolled to the traced line. */
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Step } from "../../../evidence/results.js";
import { inline, visible } from "../../../text/display.js";
import type { DiffRow, DiffView } from "../../protocol.js";
import { highlightedLines } from "../highlight.js";
import { useRequest } from "../request.js";
import { addressOf, Link } from "../router.js";
import { day, ExternalLink, Pending, short } from "../widgets.js";

const ROW_CLASSES = { "+": "line added", "-": "line deleted", " ": "line" };

export function StepPane({ step, url, closeTo }: { step: Step; url?: string; closeTo: string }) {
  const { commit, path, line, change, date } = step;
  const request = useRequest("diff", { commit, path });
  const diff = request.value;
  return (
    <section class="pane" aria-label="Diff">
      <header>
        <h1 title={path}>{inline(path)}</h1>
        {change !== "removed" && (
          <Link to={addressOf("/why", { file: path, ref: commit, line })}>File at this commit</Link>
        )}
        <Link to={closeTo}>Close</Link>
      </header>
      <Pending request={request} label="Reading the commit" />
      {diff && (
        <>
          <div class="message" tabIndex={0}>
            <p class="byline">
              <ExternalLink url={url}>
                commit <code>{short(commit)}</code>
              </ExternalLink>
              <span>{inline(diff.author)}</span>
              <time>{day(date)}</time>
              {diff.oldPath && <span>renamed from {inline(diff.oldPath)}</span>}
            </p>
            <pre>{visible(diff.message.trim())}</pre>
          </div>
          {diff.note ? <p class="muted padded">{diff.note}</p> : <Hunks diff={diff} step={step} />}
        </>
      )}
    </section>
  );
}

function Hunks({ diff, step }: { diff: DiffView; step: Step }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => box.current?.querySelector(".traced")?.scrollIntoView({ block: "center", inline: "start" }),
    [diff],
  );
  const isTraced = ({ sign, oldLine, newLine }: DiffRow) =>
    step.change === "removed" ? sign === "-" && oldLine === step.line : sign !== "-" && newLine === step.line;
  const hunks = useMemo(
    () =>
      diff.hunks.map((rows, hunk) => {
        const lines = highlightedLines(step.path, rows.map(({ text }) => text.replaceAll("\n", " ")).join("\n"));
        return (
          <div key={hunk} class="hunk">
            {rows.map((row, i) => (
              <div
                key={i}
                class={`${ROW_CLASSES[row.sign]}${isTraced(row) ? " traced" : ""}`}
                data-line={row.sign === "-" ? row.oldLine : row.newLine}
              >
                <span data-sign={row.sign}>{lines[i]}</span>
              </div>
            ))}
          </div>
        );
      }),
    [diff],
  );
  return (
    <div class="code" ref={box} tabIndex={0}>
      {hunks}
    </div>
  );
}
