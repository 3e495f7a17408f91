/** A quote with its address, which leads to its commit or its code. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { inline, visible } from "../../text/display.js";
import type { Cited, CitedInSource } from "../protocol.js";
import { codeAddress, CommitLink, Link } from "./router.js";
import { day, ExternalLink, nameOf, short, spaced } from "./widgets.js";

type QuotedProps = { cited: Cited & Partial<CitedInSource>; isReason?: boolean; isOpen?: boolean };

export function Quoted({ cited, isReason = false, isOpen = false }: QuotedProps) {
  const { citation, before = "", after = "" } = cited;
  const source = useRef<HTMLPreElement>(null);
  const showMark = () => {
    const mark = source.current?.querySelector("mark");
    if (mark) source.current?.scrollTo(0, mark.offsetTop - 60);
  };
  useLayoutEffect(showMark, []);
  return (
    <figure class={isReason ? "quoted reason" : "quoted"}>
      <Quotation citation={citation} />
      <Caption cited={cited} />
      {(before + after).trim() && (
        <details open={isOpen} onToggle={showMark}>
          <summary>In its whole source</summary>
          <pre class="source" ref={source} tabIndex={0}>
            {visible(before)}
            <mark>{visible(citation.quote)}</mark>
            {visible(after.trimEnd())}
          </pre>
        </details>
      )}
    </figure>
  );
}

export function Quotation({ citation: { kind, quote } }: Pick<Cited, "citation">) {
  if (kind !== "diff") return <blockquote>{visible(unwrapped(quote))}</blockquote>;
  return (
    <blockquote class="patch">
      {visible(quote)
        .split("\n")
        .map((line, i) => (
          <div key={i} class={{ "+": "added", "-": "deleted" }[line.charAt(0)]}>
            {line}
          </div>
        ))}
    </blockquote>
  );
}

function Caption({ cited: { citation, place, role, title } }: Pick<QuotedProps, "cited">) {
  const { kind, commit, path, startLine, url, author, date, release, quote } = citation;
  const endLine = startLine && startLine + quote.trimEnd().split("\n").length - 1;
  const number = /\/((?:[A-Z]\w*-)?\d+)(?:\/files)?(?:[#?]|$)/.exec(url ?? "")?.[1];
  // On GitLab, #12 is an issue.
  const mark = url?.includes(`/merge_requests/${number}`) ? "!" : "#";
  return (
    <figcaption>
      {place && (
        <CommitLink place={place}>
          {kind} <code>{short(place.commit)}</code> {path && `of ${nameOf(path)}`}
        </CommitLink>
      )}
      {!place && (url || !path) && (
        <ExternalLink url={url}>
          {spaced(kind)} {number?.replace(/^\d/, `${mark}$&`)}
        </ExternalLink>
      )}
      {!place && !url && path && (
        <Link to={codeAddress({ path, ref: commit, line: startLine, endLine })} title={path}>
          {kind} {nameOf(path)}:{startLine} {commit && `at ${short(commit)}`}
        </Link>
      )}
      {title && <span>“{inline(title)}”</span>}
      {author && <span>{inline(author)}</span>}
      {date && <time>{day(date)}</time>}
      {release && <span>in {inline(release)}</span>}
      {role && role !== kind && <span>{inline(role)}</span>}
    </figcaption>
  );
}

/** Lines that were wrapped for a terminal read badly when they wrap again. Paragraphs, lists and comment lines stay. */
function unwrapped(text: string): string {
  return text.replace(/(?<=\S)\n[ \t]*(?=[\p{L}`"'(])/gu, " ").replace(/\n[ \t]+/g, "\n");
}
