/** What the panels show, besides a verdict. */
import type { TrailEntry } from "../../../evidence/results.js";
import { abridged, counted, inline, visible } from "../../../text/display.js";
import type { LogGrep, WebAnswer } from "../../protocol.js";
import { day, ExternalLink, short } from "../widgets.js";

export function LogResults({ log: { command, commits, hasMore } }: { log: LogGrep }) {
  return (
    <>
      <p class="source command">
        {`$ ${visible(command)}`.split(" ").map((word, i) => (
          <code key={i}>{word} </code>
        ))}
      </p>
      {commits.length === 0 && <p class="muted">No commit message matches.</p>}
      <ol class="log">
        {commits.map(({ commit, date, subject, url }) => (
          <li key={commit}>
            {inline(subject)}
            <small>
              <ExternalLink url={url}>
                <code>{short(commit)}</code>
              </ExternalLink>{" "}
              <time>{day(date)}</time>
            </small>
          </li>
        ))}
      </ol>
      {hasMore && <p class="muted">and more</p>}
    </>
  );
}

export function WebResults({ answer: { text, searches, pages, warnings } }: { answer: WebAnswer }) {
  return (
    <>
      <p class="status">
        <strong class="badge partial">A model's words, unverified</strong>
      </p>
      <p class="prose">{visible(text) || "The model gave no answer."}</p>
      {warnings.map((warning, i) => (
        <p key={i} class="notice">
          {warning}
        </p>
      ))}
      <h2>
        {counted(searches.length, "search", "searches")}, {counted(pages.length, "page")} cited
      </h2>
      <ol class="log">
        {searches.map((search, i) => (
          <li key={i} class="muted">
            “{inline(search)}”
          </li>
        ))}
        {pages.map(({ url, title }) => (
          <li key={url}>
            <ExternalLink url={url}>{inline(title)}</ExternalLink>
            <small>{inline(url)}</small>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Trail({ trail }: { trail: TrailEntry[] }) {
  if (trail.length === 0) return null;
  return (
    <section>
      <h2>Trail</h2>
      <ol class="timeline" aria-label="Trail" aria-live="polite">
        {trail.map(({ tool, input, sourceIds }, i) => (
          <li key={i} class={sourceIds.length > 0 ? undefined : "fruitless"}>
            <div>
              <code>{inline(tool)}</code>{" "}
              {sourceIds.length > 0 && <span class="muted">{counted(sourceIds.length, "source")}</span>}
              <small>{inline(abridged(described(input), 160))}</small>
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}

function described(input: unknown): string {
  return Object.values(input ?? {})
    .map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
    .join(", ");
}
