/** One file's diff, in a commit or among the uncommitted changes. */
import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { inline } from "../../../text/display.js";
import type { ChangedPath, CommitPlace, DiffRow, DiffView } from "../../protocol.js";
import { highlightedLines } from "../highlight.js";
import { codeAddress, Link } from "../router.js";

const ROW_CLASSES = { "+": "line added", "-": "line deleted", " ": "line" };

export function FileDiff(props: { file: ChangedPath; at?: string; line?: number; children: ComponentChildren }) {
  const { path, oldPath, status } = props.file;
  return (
    <details class="file" open>
      <summary>
        <code>{inline(path)}</code>
        {status !== "modified" && <span class="tag">{oldPath ? `from ${inline(oldPath)}` : status}</span>}
        {status !== "deleted" && (
          <Link to={codeAddress({ path, ref: props.at, line: props.line })}>
            {props.at ? "File at this commit" : "Open the file"}
          </Link>
        )}
      </summary>
      {props.children}
    </details>
  );
}

type HunksProps = {
  path: string;
  diff: DiffView;
  /** Lines to mark, and to scroll to. */
  marked?: CommitPlace;
  /** What to put under a row. */
  noteOn?: (row: DiffRow) => ComponentChildren;
};

export function Hunks({ path, diff: { hunks, note }, marked, noteOn }: HunksProps) {
  const box = useRef<HTMLDivElement>(null);
  const coloured = useMemo(
    () => hunks.map((rows) => highlightedLines(path, rows.map(({ text }) => text).join("\n"))),
    [hunks],
  );
  useLayoutEffect(() => {
    const first = [".traced:is(.added, .deleted)", ".traced"].map((rows) => box.current?.querySelector(rows));
    first.find(Boolean)?.scrollIntoView({ block: "center" });
  }, []);
  const traced = new Set(hunks.flatMap((rows) => (marked ? tracedRows(rows, marked) : [])));
  if (note) return <p class="muted padded">{note}</p>;
  return (
    <div class="code" ref={box}>
      {marked?.line && traced.size === 0 && <p class="muted padded">This commit left the traced lines as they were.</p>}
      {hunks.map((rows, hunk) => (
        <div key={hunk} class="hunk">
          {rows.map((row, i) => (
            <Fragment key={i}>
              <div class={ROW_CLASSES[row.sign] + (traced.has(row) ? " traced" : "")}>
                <span class="number" data-line={row.sign === "-" ? row.oldLine : row.newLine} />
                <span data-sign={row.sign}>{coloured[hunk]?.[i]}</span>
              </div>
              {noteOn?.(row)}
            </Fragment>
          ))}
        </div>
      ))}
    </div>
  );
}

/** A deleted row has the number of the new line that follows it, so it goes with the lines that replace it. */
function tracedRows(rows: DiffRow[], { line = 0, endLine = line, isRemoved }: CommitPlace): DiffRow[] {
  const isInside = (number: number) => line <= number && number <= endLine;
  return rows.filter(({ sign, oldLine, newLine }) =>
    isRemoved ? sign === "-" && isInside(oldLine) : isInside(newLine),
  );
}
