/** The Context view: what an agent would be given for a query, and what was left out. */
import { useEffect, useState } from "preact/hooks";
import { visible } from "../../../text/display.js";
import type { Selected } from "../../protocol.js";
import { QuestionForm, TERMS } from "../form.js";
import { Page } from "../page.js";
import { Pieces } from "../receipts/pieces.js";
import { useRequest } from "../request.js";
import { addressOf, go, Link, type AddressQuery, type ViewProps } from "../router.js";
import { duration, figure, Gaps, Linked, Pending, ReceiptLink } from "../widgets.js";

/** The slider's stops, from the least budget to the most. */
const BUDGETS = [300, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 32_000, 64_000, 100_000];

export function ContextView({ query, overview }: ViewProps) {
  const { q, terms } = query;
  const budgetTokens = Number(query.budget) || undefined;
  const [outline, isTrial] = [query.outline, query.trial].map((flag) => (flag ? true : undefined));
  const request = useRequest("context", q ? { query: q, terms, budgetTokens, outline, isTrial } : undefined);
  const shown = request.value ?? (request.isLoading ? request.stale : undefined);
  const changed = (changes: AddressQuery) => addressOf("/context", { ...query, trial: undefined, ...changes });
  const tryOut = (changes: AddressQuery) => go(changed({ ...changes, trial: "1" }), { replace: true });

  return (
    <Page isReady={request.value !== undefined}>
      <QuestionForm
        label="Query"
        placeholder="A question, a name, or a pasted traceback"
        action="Select"
        whenEmpty="Type a question or a name, or paste an error with its traceback."
        value={q}
        filters={[TERMS]}
        onAsk={(asked, filters) => go(changed({ q: asked, ...filters }))}
      />
      <div class="controls">
        <BudgetSlider value={budgetTokens ?? overview.budgetTokens} onChange={(to) => tryOut({ budget: String(to) })} />
        <label>
          <input type="checkbox" checked={outline ?? false} onChange={() => tryOut({ outline: outline ? "" : "1" })} />{" "}
          Signatures only
        </label>
        {!budgetTokens && <small>With no budget chosen, it stops when the rest is much weaker.</small>}
        {request.elapsedMs !== undefined && <span class="muted">{duration(request.elapsedMs)}</span>}
      </div>
      {!q && (
        <p class="muted">This shows the code that an agent is given for a query, and what was left out and why.</p>
      )}
      {!request.stale && <Pending request={request} label="Selecting" />}
      {shown && (
        <div aria-busy={request.isLoading}>
          <Gaps gaps={shown.gaps} request={request} />
          <Outcome selected={shown} question={q} />
          {shown.receipt.kept.length + shown.receipt.droppedCount > 0 && <Pieces {...shown} />}
          {isTrial ? (
            <p>
              <Link to={changed({})}>Save this receipt</Link>
            </p>
          ) : (
            <ReceiptLink receipt={shown.selection.receipt} />
          )}
        </div>
      )}
    </Page>
  );
}

/** The reply's last line says what was not found, and names what is near. */
function Outcome({ selected: { selection, receipt }, question }: { selected: Selected; question?: string }) {
  const facts = selection.text.slice(selection.text.lastIndexOf("\n") + 1).replace(/;? ?receipt [\w ]+$/, "");
  const { found, missing = [] } = receipt.heuristics?.coverage ?? {};
  const isEmpty = receipt.kept.length + receipt.droppedCount === 0 || (found?.length === 0 && missing.length > 0);
  return (
    <div class={isEmpty ? "notice" : undefined} role="status">
      {isEmpty && (
        <p>
          <b>Nothing matches.</b> Try the words that the code would use, or{" "}
          <Link to={addressOf("/history", { q: question })}>search the history</Link> for code that was removed.
        </p>
      )}
      <p class="muted">
        <Linked text={visible(facts)} />
      </p>
    </div>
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
