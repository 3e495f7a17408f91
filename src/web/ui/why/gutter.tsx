/** Beside each run of lines, the commit that wrote it. It is asked for once its lines are in view, and a dim draft comes first. */
import { useRef } from "preact/hooks";
import { inline } from "../../../text/display.js";
import type { CommitPlace, GutterCommit, ShownFile } from "../../protocol.js";
import { useRequest } from "../request.js";
import { CommitLink, Link } from "../router.js";
import { day } from "../widgets.js";

const DAY_MS = 86_400_000;

type GutterProps = { file: ShownFile; line: number; endLine: number; isInView: boolean };

export function Gutter({ file: { path, ref, version }, line, endLine, isInView }: GutterProps) {
  const isFilled = useRef(false);
  const input = isInView || isFilled.current ? { path, ref, version, line, endLine } : undefined;
  const draft = useRequest("gutter", input && !isFilled.current ? { ...input, isDraft: true } : undefined);
  const request = useRequest("gutter", draft.isLoading ? undefined : input);
  isFilled.current = request.value !== undefined;
  const { runs = [], commits = {}, gaps = [] } = request.value ?? draft.value ?? {};
  const failure = request.error ?? gaps[0]?.detail;
  const rowsOf = (from: number, to: number) => ({ gridRow: `${from - line + 1} / ${to - line + 2}` });
  if (failure) {
    return (
      <div class="run failed" style={rowsOf(line, endLine)} title={failure}>
        <span>No authors: {inline(failure)}</span>
      </div>
    );
  }
  return runs.map(({ line: from, endLine: to, origin }) => (
    <div key={from} class={request.value ? "run" : "run draft"} style={rowsOf(from, to)}>
      {origin ? (
        <Origin place={origin} commit={commits[origin.commit]!} />
      ) : (
        <Link to="/changes" class="uncommitted" tabIndex={-1}>
          <span class="subject">Not committed yet</span>
          <time>now</time>
        </Link>
      )}
    </div>
  ));
}

function Origin({ place, commit: { author, date, subject, reason } }: { place: CommitPlace; commit: GutterCommit }) {
  const title = [
    inline(subject),
    `${inline(author)} ${day(date)}`,
    reason && `\n“${inline(reason.replace(/\s+/g, " "))}”`,
  ];
  return (
    <CommitLink place={place} class={reason ? "reasoned" : undefined} title={title.join("\n").trim()} tabIndex={-1}>
      <span class="subject">{inline(subject)}</span>
      <span class="subject author">{inline(author)}</span>
      <time dateTime={date}>{ageOf(date)}</time>
    </CommitLink>
  );
}

function ageOf(date: string): string {
  const days = Math.max(0, (Date.now() - Date.parse(date)) / DAY_MS);
  if (days >= 365) return `${Math.floor(days / 365)}y`;
  if (days >= 31) return `${Math.floor(days / 30.5)}mo`;
  return days >= 1 ? `${Math.floor(days)}d` : `${Math.floor(days * 24)}h`;
}
