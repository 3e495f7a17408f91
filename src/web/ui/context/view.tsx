/** The Context view: what an agent would be given for a query, and what was left out. Stored receipts open here too. */
import { useEffect, useState } from "preact/hooks";
import { inline, visible } from "../../../text/display.js";
import { useRequest } from "../request.js";
import { addressOf, go, Link, type Query, type ViewProps } from "../router.js";
import { duration, figure, Pending, QuestionForm } from "../widgets.js";
import { ReceiptView } from "./receipt.js";

/** The slider's stops, from the least budget to the most. */
const BUDGETS = [300, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 32_000, 64_000, 100_000];

export function ContextView({ query, overview }: ViewProps) {
  const { q, receipt: id } = query;
  const budgetTokens = Number(query.budget) || overview.budgetTokens;
  const outline = query.outline ? true : undefined;
  const live = useRequest("context", q && !id ? { query: q, budgetTokens, outline } : undefined);
  const stored = useRequest("receipt", id ? { id } : undefined);
  const shown = live.value ?? (live.isLoading ? live.stale : undefined);
  const change = (changes: Query, replace = false) =>
    go(addressOf("/context", { ...query, receipt: undefined, ...changes }), { replace });

  return (
    <main class="page">
      <QuestionForm
        label="Query"
        placeholder="A question, a name or a bug report"
        action="Select"
        value={q}
        onAsk={(asked) => change({ q: asked })}
      />
      {!id && (
        <div class="controls">
          <BudgetSlider value={budgetTokens} onChange={(budget) => change({ budget: String(budget) }, true)} />
          <label>
            <input
              type="checkbox"
              checked={Boolean(outline)}
              onChange={() => change({ outline: outline ? undefined : "1" }, true)}
            />{" "}
            Signatures only
          </label>
          {live.value && live.elapsedMs !== undefined && <span class="muted">{duration(live.elapsedMs)}</span>}
        </div>
      )}
      {!shown && <Pending request={id ? stored : live} label={id ? "Opening the receipt" : "Selecting"} />}
      {shown && (
        <div aria-busy={live.isLoading}>
          <ReceiptView receipt={shown.receipt} selection={shown.selection} />
        </div>
      )}
      {id && stored.value && (
        <>
          <h1>
            Receipt <code>{id}</code>
          </h1>
          {stored.value.isEdited && (
            <p class="notice failed" role="alert">
              This receipt was edited after it was written: its content does not match its id.
            </p>
          )}
          <p class="muted">
            <code>{visible(`${stored.value.receipt.tool} ${JSON.stringify(stored.value.receipt.arguments)}`)}</code>
            <br />A receipt holds addresses and hashes, not text. <code>wherefore verify {id}</code> checks them against
            the sources.
          </p>
          <ReceiptView receipt={stored.value.receipt} />
        </>
      )}
      {!q && !id && <RecentReceipts />}
    </main>
  );
}

function BudgetSlider({ value, onChange }: { value: number; onChange: (budget: number) => void }) {
  const [draft, setDraft] = useState(value);
  useEffect(() => setDraft(value), [value]);
  const budgetAt = ({ value: stop }: HTMLInputElement) => BUDGETS[Number(stop)] ?? value;
  return (
    <label class="slider">
      Budget
      <input
        type="range"
        min={0}
        max={BUDGETS.length - 1}
        value={BUDGETS.findLastIndex((each) => each <= draft)}
        aria-label="Budget"
        aria-valuetext={`${draft} tokens`}
        onInput={(event) => setDraft(budgetAt(event.currentTarget))}
        onChange={(event) => onChange(budgetAt(event.currentTarget))}
      />
      <b>{figure(draft)} tokens</b>
    </label>
  );
}

function RecentReceipts() {
  const request = useRequest("receipts", {});
  return (
    <section>
      <h2>Recent receipts</h2>
      <Pending request={request} label="Listing receipts" />
      {request.value?.length === 0 && <p class="muted">None yet. Every answer, here or to an agent, leaves one.</p>}
      <ul class="rows">
        {request.value?.map(({ id, savedAt, tool, request: asked }) => (
          <li key={id}>
            <Link to={addressOf("/context", { receipt: id })}>
              <code>{id}</code>
              <span class="tag">{inline(tool)}</span>
              <span class="subject">{inline(asked.replace(/\s+/g, " "))}</span>
              <time class="muted">
                {new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
              </time>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
