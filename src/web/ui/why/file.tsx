/** The pane that shows a file or a folder. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { align } from "../../../lineage/code/align.js";
import { inline } from "../../../text/display.js";
import type { FileAddress, FileView, FolderView } from "../../protocol.js";
import type { RequestState } from "../request.js";
import { addressOf, codeAddress, go, Link, useAddress } from "../router.js";
import { useReadingPosition } from "../scrolling.js";
import { figure, ForgeLink, nameOf, Pending, short } from "../widgets.js";
import { Code, type Range } from "./code.js";

type FilePaneProps = { at: FileAddress; name: string; request: RequestState<FileView | FolderView>; range?: Range };

export function FilePane({ at, name, request, range }: FilePaneProps) {
  const shown = request.value;
  const { path = at.path } = shown ?? {};
  const { ref } = at;
  const file = shown && "text" in shown ? { ...shown, ref } : undefined;
  const notice = useFollowedRange(file, range);
  const parts = path === "." ? [] : path.split("/");
  return (
    <section class="pane" aria-label="File">
      <header>
        <h1 title={path}>
          {[name, ...parts].map((part, depth) => (
            <Link key={depth} to={codeAddress({ path: parts.slice(0, depth).join("/"), ref })}>
              {inline(part)}
            </Link>
          ))}
        </h1>
        {ref && <span class="tag">at {/^[0-9a-f]{40,}$/.test(ref) ? short(ref) : inline(ref)}</span>}
        {shown && <Link to={addressOf("/why", { file: parts.join("/"), ref, story: 1 })}>Story</Link>}
        {shown && <Link to={addressOf("/history", { path: parts.join("/"), ref })}>History</Link>}
        <ForgeLink url={file?.url} />
      </header>
      <Pending request={request} label="Reading" />
      {notice && (
        <p class="notice" role="status">
          {notice}
        </p>
      )}
      {file && <Code file={file} range={range} />}
      {shown && "entries" in shown && <Folder folder={shown} at={ref} />}
    </section>
  );
}

/** When the file changes under chosen lines, goes to where they are now, and gives a sentence that says so. */
function useFollowedRange(file: FileView | undefined, range: Range | undefined): string | undefined {
  const lastText = useRef<string>(undefined);
  const [notice, setNotice] = useState<{ text: string; visit: number }>();
  const { visit } = useAddress();
  useLayoutEffect(() => {
    const before = lastText.current;
    lastText.current = file?.text ?? before;
    if (!file || !range || before === undefined || before === file.text) return;
    const linesOf = (text: string) => text.split("\n").map((line) => line.trim());
    const partners = align(linesOf(before), linesOf(file.text)).subarray(range[0] - 1, range[1]);
    const kept = [...partners].filter((index) => index >= 0).map((index) => index + 1);
    const [line, endLine] = [kept[0], kept.at(-1)];
    if (line === range[0] && endLine === range[1]) return;
    const outcome = line ? `is now at line ${line}` : "was edited or removed, so choose a line again";
    const next = { text: `The file has changed. What was at line ${range[0]} ${outcome}.`, visit: Date.now() };
    setNotice(next);
    go(codeAddress({ ...file, line, endLine }), { replace: true, visit: next.visit });
  }, [file?.text]);
  return notice?.visit === visit ? notice.text : undefined;
}

function Folder({ folder: { entries, total }, at }: { folder: FolderView; at?: string }) {
  const box = useRef<HTMLDivElement>(null);
  useReadingPosition(box, "folder", true);
  return (
    <div class="folder" ref={box}>
      <ul>
        {entries.map(({ path, isFolder }) => (
          <li key={path}>
            <Link to={codeAddress({ path, ref: at })}>{isFolder ? <b>{nameOf(path)}/</b> : nameOf(path)}</Link>
          </li>
        ))}
      </ul>
      {total > entries.length && (
        <p class="muted padded">and {figure(total - entries.length)} more; press t to find one by name</p>
      )}
      {total === 0 && <p class="muted padded">There are no files here.</p>}
    </div>
  );
}
