/**
 * Git opens a `.gitignore` or a `.gitattributes` without asking what it is, and on a named pipe it waits for a writer
 * that never comes.
 */
import { readdir } from "node:fs/promises";
import { join } from "node:path";

/** Few commands are silent this long, so few pay for the search. */
const SUSPECT_AFTER_MS = 1500;

/** `pipe` is set, as a path from the top level, just before `onFound` is called. */
type PipeWatch = { pipe?: string; sawOutput(): void; end(): void };

/** Looks for a pipe with one of these names, nearest the top level first, once a command has fallen silent. */
export function watchForPipe(topLevel: string, names: readonly string[], onFound: () => void): PipeWatch {
  let hasEnded = false;
  let hasSearched = false;
  const search = async () => {
    hasSearched = true;
    const folders = [""];
    for (const folder of folders) {
      const entries = await readdir(join(topLevel, folder), { withFileTypes: true }).catch(() => []);
      if (hasEnded) return;
      const pipe = entries.find((entry) => entry.isFIFO() && names.includes(entry.name));
      if (pipe) {
        watch.pipe = folder + pipe.name;
        return onFound();
      }
      for (const entry of entries)
        if (entry.isDirectory() && entry.name !== ".git") folders.push(`${folder}${entry.name}/`);
    }
  };
  const timer = setTimeout(() => void search(), SUSPECT_AFTER_MS);
  const watch: PipeWatch = {
    sawOutput() {
      if (!hasSearched) timer.refresh();
    },
    end() {
      hasEnded = true;
      clearTimeout(timer);
    },
  };
  return watch;
}
