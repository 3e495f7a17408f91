/** What each way of answering found, and what it cost. */
import { counted } from "../../../text/display.js";
import type { Answer, LogGrep, WebAnswer } from "../../protocol.js";
import type { RequestState } from "../request.js";
import { duration, figure } from "../widgets.js";

export type RowOutcome = { found: string; cost?: string };
export type SummaryRow = {
  letter: string;
  title: string;
  isOurs: boolean;
  request: RequestState<unknown>;
  outcome: RowOutcome;
};

export function Summary({ rows }: { rows: SummaryRow[] }) {
  return (
    <table aria-label="Summary">
      <thead>
        <tr>
          <th>Way</th>
          <th>Found</th>
          <th>Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ letter, title, isOurs, request: { isLoading, error, elapsedMs }, outcome: { found, cost } }) => (
          <tr key={letter} class={isOurs ? "ours" : undefined}>
            <td>
              <span class="letter">{letter}</span> <b>{title}</b>
            </td>
            <td>{isLoading ? "Working…" : error ? "It failed" : found}</td>
            <td>{[elapsedMs !== undefined && duration(elapsedMs), cost].filter(Boolean).join(", ")}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function logOutcome({ commits, hasMore, tokens }: LogGrep): RowOutcome {
  if (commits.length === 0) return { found: "No commit" };
  const found = `${hasMore ? "Over " : ""}${counted(commits.length, "commit")} to read`;
  return { found, cost: `${figure(tokens)} tokens in ${hasMore ? `the first ${commits.length}` : "the"} messages` };
}

export function webOutcome({ text, pages, searches, modelTokens }: WebAnswer): RowOutcome {
  const found = text ? `An unverified answer, citing ${counted(pages.length, "page")}` : "No answer";
  return { found, cost: `${paid(modelTokens)}, ${counted(searches.length, "web search", "web searches")}` };
}

export function answerOutcome({ report, candidates, evidence, modelTokens }: Answer): RowOutcome {
  const leads = candidates.length + evidence.length;
  const otherwise = leads > 0 ? `${counted(leads, "passage")} that may hold the reason` : "No reason, and it says so";
  const found = report.status === "recovered" ? "The reason, quoted with its address" : otherwise;
  return { found, cost: `${figure(report.tokens)} tokens to read, ${modelTokens ? paid(modelTokens) : "no model"}` };
}

const paid = ({ input, output }: WebAnswer["modelTokens"]) => `${figure(input + output)} model tokens`;
