/** The small parts that every view uses. */
import type { ComponentChildren } from "preact";
import type { Gap, Result } from "../../evidence/results.js";
import { inline, visible } from "../../text/display.js";
import type { RequestState } from "./request.js";
import { addressOf, codeAddress, CommitLink, Link } from "./router.js";

export const short = (commit: string) => commit.slice(0, 8);
export const day = (date: string) => date.slice(0, 10);
export const figure = (count: number) => count.toLocaleString("en");
export const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
/** `overBudget` and `pull_request` as words. */
export const spaced = (name: string) => name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path: string) => inline(path.slice(path.lastIndexOf("/") + 1));

/** What to show until a request has its last value: its progress, or its error with a way to try again. */
export function Pending({ request, label }: { request: RequestState<unknown>; label: string }) {
  const { value, error, isLoading, unfinished, progress, retry } = request;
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
  if (!unfinished && (!isLoading || value)) return null;
  const step = progress?.trailEntry ? undefined : progress;
  return (
    <p class="loading" role="status">
      {unfinished ? `Still indexing, and this refreshes by itself: ${visible(unfinished)}` : (step?.label ?? label)}…{" "}
      {step?.total ? <progress value={step.done} max={step.total} /> : null}
    </p>
  );
}

/** A commit's id, which may be eight digits that are not a date, or a file with a line. */
const ADDRESS =
  /((?<![\w/#=.-])(?:(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}|(?!19|20)\d{8})(?![\w/-])|(?<![^\s(])[\w./@[\]-]+\.[a-z]\w*:\d+(?:-\d+)?)/;

/** Text in which each address is a link. */
export function Linked({ text }: { text: string }) {
  return text.split(ADDRESS).map((part, i) => {
    if (i % 2 === 0) return part;
    const [path = "", line, endLine] = part.split(/:|-(?=\d+$)/);
    return line ? (
      <Link key={i} to={codeAddress({ path, line: Number(line), endLine: Number(endLine) })}>
        {part}
      </Link>
    ) : (
      <CommitLink key={i} place={{ commit: part }}>
        {part}
      </CommitLink>
    );
  });
}

export function ReceiptLink({ receipt: { id, saved } }: Pick<Result, "receipt">) {
  return (
    <p class="muted">
      Receipt{" "}
      {saved ? (
        <Link to={addressOf("/receipts", { id })}>
          <code>{id}</code>
        </Link>
      ) : (
        "not saved"
      )}
    </p>
  );
}

/** Each opens in the diff of the commit that it came with, where that is known. */
export function Tests({ label, paths, commit }: { label: string; paths: string[]; commit?: string }) {
  return (
    <p class="byline">
      {label}
      {paths.map((path) =>
        commit ? (
          <CommitLink key={path} place={{ commit, path }}>
            {inline(path)}
          </CommitLink>
        ) : (
          <Link key={path} to={codeAddress({ path })}>
            {inline(path)}
          </Link>
        ),
      )}
    </p>
  );
}

export function ForgeLink({ url }: { url?: string }) {
  return url ? <ExternalLink url={url}>{new URL(url).hostname}</ExternalLink> : null;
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

/** An index that `request` is still waiting for is shown as its progress instead. */
export function Gaps({
  gaps: all,
  request,
  isOpen = true,
}: {
  gaps: Gap[];
  request?: RequestState<unknown>;
  isOpen?: boolean;
}) {
  const distinct = [...new Map(all.map((gap) => [gap.detail, gap])).values()];
  const gaps = distinct.filter(({ kind }) => kind !== "indexUnfinished" || !request?.unfinished);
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
