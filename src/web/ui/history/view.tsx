/** The History view: commits found by words, or listed for a range, a period or a path. */
import { useEffect } from "preact/hooks";
import { inline } from "../../../text/display.js";
import type { FoundHistory } from "../../protocol.js";
import { QuestionForm } from "../form.js";
import { Page } from "../page.js";
import { Quoted } from "../quote.js";
import { type RequestState, useRequest } from "../request.js";
import { addressOf, go, Link, useAddress, type ViewProps, withCommit } from "../router.js";
import { Gaps, Pending, ReceiptLink } from "../widgets.js";
import { Timeline } from "./timeline.js";

const FILTERS = [
  { name: "range", label: "Range", placeholder: "v1.4.0..v1.5.0" },
  { name: "path", label: "File or folder", placeholder: "src/net" },
  { name: "since", label: "Since", placeholder: "2 weeks ago" },
  { name: "until", label: "Until", placeholder: "2024-03-01" },
  { name: "terms", label: "Words in the code", placeholder: "timeout|deadline" },
  { name: "order", label: "Order", options: ["relevance", "date"] },
];
const LISTED = { atFirst: 25, atMost: 100 };

export function HistoryView({ query }: ViewProps) {
  const { q, range, since, until, terms, ref } = query;
  const path = query.path ?? (q || range || since || until || terms ? undefined : ".");
  const order = query.order === "date" ? "date" : undefined;
  // A range alone is listed whole.
  const topK = range && !q && !terms ? undefined : query.more ? LISTED.atMost : LISTED.atFirst;
  const request = useRequest("history", { query: q, terms, path, range, since, until, order, ref, topK });
  const found = request.value;
  useOpened(found);
  return (
    <Page isReady={found !== undefined}>
      <QuestionForm
        label="Search the history"
        placeholder="Words from a message or a diff, a commit's id, or #123"
        action="Search"
        whenEmpty="Type words to look for, or give a range, a path or a date to list."
        enough={["range", "path", "since", "until", "terms"]}
        value={q}
        filters={FILTERS}
        onAsk={(asked, filters) => go(addressOf("/history", { q: asked, ...filters, ref }))}
      />
      <Pending request={request} label="Reading the history" />
      {found && <Found request={request} found={found} />}
      {topK === LISTED.atFirst && found?.entries.length === topK && (
        <p>
          <Link to={addressOf("/history", { ...query, more: 1 })}>Show up to {LISTED.atMost}</Link>
        </p>
      )}
    </Page>
  );
}

/** A commit that was asked for by its id opens at once. */
function useOpened(found: FoundHistory | undefined): void {
  const address = useAddress();
  const place = found?.isOpened ? found.entries[0]?.place : undefined;
  useEffect(() => {
    if (place && !address.query.commit) go(withCommit(address, place), { replace: true, visit: address.visit });
  }, [place?.commit]);
}

function Found({ request, found }: { request: RequestState<FoundHistory>; found: FoundHistory }) {
  const { entries, posts, routine = {}, gaps, receipt } = found;
  const counts = Object.entries(routine).map(([kind, count]) => `${count} ${inline(kind)}`);
  return (
    <div aria-busy={request.isLoading}>
      <Gaps gaps={gaps} request={request} />
      {entries.length + posts.length + counts.length === 0 && (
        <p class="notice">No commit matches. Try other words, or fewer filters.</p>
      )}
      <Timeline entries={entries} label="Commits" />
      {counts.length > 0 && <p class="muted">Routine, and not listed: {counts.join(", ")}</p>}
      {posts.length > 0 && (
        <section>
          <h2>In threads</h2>
          {posts.map((post, i) => (
            <Quoted key={i} cited={post} />
          ))}
        </section>
      )}
      <ReceiptLink receipt={receipt} />
    </div>
  );
}
