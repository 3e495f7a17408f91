/** How a file or a folder came to be. */
import type { Story } from "../../../evidence/results.js";
import { counted, inline } from "../../../text/display.js";
import type { Answer } from "../../protocol.js";
import { Timeline } from "../history/timeline.js";
import { Quoted } from "../quote.js";
import type { RequestState } from "../request.js";
import { day, figure, Gaps, ReceiptLink } from "../widgets.js";

export function PathStory({ request, answer, story }: { request: RequestState<Answer>; answer: Answer; story: Story }) {
  const { commits, firstDate, lastDate, authors } = story;
  const told = answer.story.flatMap(({ quotes }) => quotes.map(({ citation }) => citation.sourceId));
  const purposes = answer.reasons.filter(({ citation }) => !told.includes(citation.sourceId));
  return (
    <div class="verdict" aria-busy={request.isLoading}>
      <p>
        <b>{counted(commits, "commit")}</b> from {day(firstDate)} to {day(lastDate)}
        <small>Most by {authors.map((each) => `${inline(each.name)} (${figure(each.commits)})`).join(", ")}</small>
      </p>
      {purposes.map((each, i) => (
        <Quoted key={i} cited={each} isReason />
      ))}
      <Gaps gaps={answer.gaps} request={request} />
      <Timeline entries={answer.story} label="Story" />
      <ReceiptLink receipt={answer.report.receipt} />
    </div>
  );
}
