/** Finds a file: by typing part of its path, or by walking the folders. */
import { useEffect, useState } from "preact/hooks";
import { inline } from "../../../text/display.js";
import { useRequest } from "../request.js";
import { addressOf, go, Link } from "../router.js";
import { figure, Pending } from "../widgets.js";

const folderOf = (path = "") => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const nameOf = (path: string) => inline(path.slice(path.lastIndexOf("/") + 1));

export function Finder({ file }: { file?: string }) {
  const [typed, setTyped] = useState("");
  const [folder, setFolder] = useState(folderOf(file));
  const [isOpening, setOpening] = useState(false);
  useEffect(() => setFolder((last) => (file ? folderOf(file) : last)), [file]);
  const [, query = "", line] = /^(.*?)(?::(\d*))?$/s.exec(typed.trim()) ?? [];
  const request = useRequest("files", query ? { query } : { folder });
  const { entries = [], total = 0 } = request.value ?? request.stale ?? {};
  const addressOfFile = (path: string) => addressOf("/why", { file: path, line });

  // Enter may come before the matches for the last letter do.
  useEffect(() => {
    if (!isOpening || request.isLoading) return;
    setOpening(false);
    if (query && entries[0]) go(addressOfFile(entries[0].path));
  });

  return (
    <nav class="finder" aria-label="Files" onKeyDown={moveFocus}>
      <label class="field">
        <input
          aria-label="Find a file"
          aria-keyshortcuts="t"
          placeholder="Find a file"
          value={typed}
          spellcheck={false}
          autocomplete="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={({ key }) => setOpening(key === "Enter")}
        />
        <kbd aria-hidden="true">t</kbd>
      </label>
      <ul>
        {!query && folder && (
          <li>
            <button type="button" class="up" title="Up one folder" onClick={() => setFolder(folderOf(folder))}>
              {inline(folder)}
            </button>
          </li>
        )}
        {entries.map(({ path, isFolder }) => (
          <li key={path}>
            {isFolder ? (
              <button type="button" class="folder" onClick={() => setFolder(path)}>
                {nameOf(path)}
              </button>
            ) : (
              <Link to={addressOfFile(path)} title={path} aria-current={path === file ? "true" : undefined}>
                {nameOf(path)}
                {query && <small>{inline(folderOf(path))}</small>}
              </Link>
            )}
          </li>
        ))}
      </ul>
      {total > entries.length && <p class="muted">and {figure(total - entries.length)} more</p>}
      {request.value?.total === 0 && <p class="muted">{query ? "No file matches." : "There are no files here."}</p>}
      {!request.stale && <Pending request={request} label="Listing files" />}
    </nav>
  );
}

function moveFocus(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("input, a, button")];
  stops[stops.indexOf(event.target as HTMLElement) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
}
