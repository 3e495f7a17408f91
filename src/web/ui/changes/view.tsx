/** The Changes view: what is not committed yet, with `check`'s findings under the lines that they are about. */
import { counted, inline } from "../../../text/display.js";
import type { WorkingChanges, CitedFinding, DiffRow, CitedReview } from "../../protocol.js";
import { FileDiff, Hunks } from "../commit/diff.js";
import { Page } from "../page.js";
import { Quoted } from "../quote.js";
import { refresh, useRequest } from "../request.js";
import { CommitLink } from "../router.js";
import { Gaps, Linked, Pending, ReceiptLink, short, Tests } from "../widgets.js";

export function ChangesView() {
  const changes = useRequest("changes", {});
  const check = useRequest("check", {});
  const { files = [], total = 0, gaps = [] } = changes.value ?? {};
  const findings = check.value?.findings ?? [];
  const findingsIn = (path: string) => findings.filter((finding) => finding.path === path);
  const ordered = files.toSorted((a, b) => findingsIn(b.path).length - findingsIn(a.path).length);
  return (
    <Page isReady={changes.value !== undefined && check.value !== undefined}>
      <header class="heading">
        <h1>Uncommitted changes</h1>
        <button type="button" onClick={refresh}>
          Check again
        </button>
      </header>
      <Pending request={changes} label="Reading the changes" />
      <Pending request={check} label="Checking them against the history" />
      {check.value && changes.value && <Summary review={check.value} total={total} />}
      <Gaps gaps={[...gaps, ...(check.value?.gaps ?? [])]} />
      {findings
        .filter((finding) => !files.some(({ path }) => path === finding.path))
        .map((finding, i) => (
          <Finding key={i} finding={finding} />
        ))}
      {ordered.map((file) => (
        <ChangedFile key={file.path} file={file} findings={findingsIn(file.path)} />
      ))}
      {total > files.length && <p class="muted">and {counted(total - files.length, "more file")}</p>}
      {check.value && total > 0 && <ReceiptLink receipt={check.value.receipt} />}
    </Page>
  );
}

function Summary({ review: { findingCount, gaps }, total }: { review: CitedReview; total: number }) {
  if (findingCount + total + gaps.length === 0)
    return <p class="notice">Nothing has changed since the last commit. Edit a file, and its diff shows here.</p>;
  const none = gaps.length > 0 ? "No findings in what could be read" : "No findings";
  return (
    <p role="status">
      <strong class={findingCount + gaps.length > 0 ? "badge partial" : "badge recovered"}>
        {findingCount > 0 ? counted(findingCount, "finding") : none}
      </strong>{" "}
      <span class="muted">{counted(total, "file")} changed. A finding is an edit that undoes an earlier fix.</span>
    </p>
  );
}

function ChangedFile({ file, findings }: { file: WorkingChanges["files"][number]; findings: CitedFinding[] }) {
  const rows = file.diff.hunks.flat();
  const placed = findings.map((finding) => ({ finding, row: rowOf(finding, rows) }));
  const noteOn = (row?: DiffRow) =>
    placed.filter((each) => each.row === row).map(({ finding }, i) => <Finding key={i} finding={finding} />);
  return (
    <FileDiff file={file}>
      {noteOn(undefined)}
      <Hunks path={file.path} diff={file.diff} noteOn={noteOn} />
    </FileDiff>
  );
}

/** The last row of the edit that the finding is about. */
function rowOf({ oldLines, newLine }: CitedFinding, rows: DiffRow[]): DiffRow | undefined {
  const [from = 0, to = 0] = oldLines ?? [];
  const removed = rows.findLast(({ sign, oldLine }) => sign === "-" && from <= oldLine && oldLine <= to);
  return removed ?? rows.find((row) => row.sign !== "-" && row.newLine === newLine);
}

function Finding({
  finding: { path, newLine, summary, commit, cited, tests, testRemoved },
}: {
  finding: CitedFinding;
}) {
  return (
    <aside class="finding" aria-label={`Finding at ${inline(path)}:${newLine}`}>
      <p>
        <b>
          This <Linked text={inline(summary)} />
        </b>
      </p>
      {cited.map((each, i) => (
        <Quoted key={i} cited={each} isReason />
      ))}
      {tests && (
        <Tests
          label={testRemoved ? "Its test is removed too:" : "Tested in"}
          paths={testRemoved ? tests.slice(0, 1) : tests}
          commit={commit}
        />
      )}
      <small>
        If <CommitLink place={{ commit, path }}>the fix</CommitLink> no longer applies, end the commit's message with{" "}
        <code>Undoes: {short(commit)}</code>
      </small>
    </aside>
  );
}
