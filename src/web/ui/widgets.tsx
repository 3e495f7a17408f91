/** The small parts that every view uses. */
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Gap } from "../../evidence/results.js";
import { visible } from "../../text/display.js";
import type { Request } from "./request.js";

export const short = (commit: string) => commit.slice(0, 8);
export const day = (date: string) => date.slice(0, 10);
export const figure = (count: number) => count.toLocaleString("en");
export const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
/** `overBudget` and `pull_request` as words. */
export const spaced = (name: string) => name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();

/** What to show in place of a request's value: its progress, or its error with a way to try again. */
export function Pending({ request, label }: { request: Request<unknown>; label: string }) {
  const { error, isLoading, progress, retry } = request;
  if (error) {
    return (
      <div class="notice failed" role="alert">
        <p>{error}</p>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </div>
    );
  }
  if (!isLoading) return null;
  const count = progress?.total && !progress.trailEntry ? ` ${figure(progress.done)} of ${figure(progress.total)}` : "";
  return (
    <p class="loading" role="status">
      {progress && !progress.trailEntry ? progress.label : label}
      {count}…
    </p>
  );
}

export function QuestionForm(props: {
  label: string;
  placeholder: string;
  action: string;
  value?: string;
  onAsk: (question: string) => void;
}) {
  const [draft, setDraft] = useState(props.value ?? "");
  useEffect(() => setDraft(props.value ?? ""), [props.value]);
  const submit = (event: Event) => {
    event.preventDefault();
    if (draft.trim()) props.onAsk(draft.trim());
  };
  return (
    <form class="ask" role="search" onSubmit={submit}>
      <label class="field">
        <input
          aria-label={props.label}
          aria-keyshortcuts="/"
          placeholder={props.placeholder}
          value={draft}
          autocomplete="off"
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <kbd aria-hidden="true">/</kbd>
      </label>
      <button type="submit" class="primary">
        {props.action}
      </button>
    </form>
  );
}

/** Addresses come from threads and from a model, so anything but a web address stays plain text. */
export function ExternalLink({ url, children }: { url?: string; children: ComponentChildren }) {
  if (!url || !/^https?:\/\//i.test(url)) return <span>{children}</span>;
  return (
    <a href={url} class="external" target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

export function Gaps({ gaps, isOpen = true }: { gaps: Gap[]; isOpen?: boolean }) {
  if (gaps.length === 0) return null;
  return (
    <details class="notice gaps" open={isOpen && gaps.length <= 3}>
      <summary>Gaps: not read, or left out ({gaps.length})</summary>
      <ul>
        {gaps.map(({ kind, detail }) => (
          <li key={kind + detail}>
            <b>{spaced(kind)}:</b> {visible(detail)}
          </li>
        ))}
      </ul>
    </details>
  );
}
