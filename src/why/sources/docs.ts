/** Changelogs, changesets, decision records and manuals: what was written with some code, and what speaks of it today. */
import { posix } from "node:path";
import type { Call } from "../../evidence/call.js";
import type { Source } from "../../evidence/source.js";
import type { FilePatch } from "../../git/diff/patches.js";
import { committedSource, entryAt, readTree } from "../../git/tree.js";
import type { Lineage } from "../../lineage/types.js";
import { isChangelog, isDecisionRecord, isProse } from "../../syntax/roles.js";
import { type Extent, Lines } from "../../text/lines.js";
import { workingSource } from "../../workspace/disk.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Features } from "../rank/features.js";
import type { Edit } from "./edits.js";
import type { Gathered } from "./gathered.js";
import { namesIn } from "./surroundings.js";

const MOST_EDITS_READ = 3;
const MOST_DOCS_AN_EDIT = 4;
const MOST_ENTRIES = 8;
const MOST_DOCS = 2000;

/** Records of changes and decisions exist to explain. A manual describes, in the same words as a reason. */
export function docFacts({ address: { path = "" } }: Source): Features {
  return isChangelog(path) ? { changelog: 1 } : isDecisionRecord(path) ? { decisionRecord: 1 } : { manual: 1 };
}

/** The prose that the same commits added. */
export async function docsWrittenWith({ repository, place }: Lineage, edits: readonly Edit[]): Promise<Gathered[]> {
  const gathered: Gathered[] = [];
  for (const edit of edits.slice(0, MOST_EDITS_READ)) {
    const docs = edit.patches.filter(
      ({ path }) => isProse(path) && path !== place.path && path !== edit.traced.after.path,
    );
    for (const patch of docs.slice(0, MOST_DOCS_AN_EDIT)) {
      const source = await committedSource(repository, edit.commit, patch.path, "doc");
      if (!source) continue;
      const [role, facts] = [`came with the commit that ${edit.role}`, { ...edit.facts, ...docFacts(source) }];
      gathered.push(...addedExtents(patch, source).map((within) => ({ ...edit, source, within, role, facts })));
    }
  }
  return gathered;
}

/** The entries that cite one of the code's commits or pull requests, and the paragraphs that have one of its names. */
export async function docsNow(
  workspace: Workspace,
  lineage: Lineage,
  edits: readonly Edit[],
  call: Call,
): Promise<Gathered[]> {
  const { repository, tip, place, unit } = lineage;
  const names = unit === "file" ? [posix.basename(place.path)] : namesIn(place.text.split("\n", 1)[0] ?? "");
  const paths = (await docPaths(lineage)).filter((path) => path !== place.path);
  if (paths.length > MOST_DOCS) {
    const detail = `of ${paths.length} docs, the ${MOST_DOCS} nearest to ${place.path} were read; search_code finds the rest`;
    call.addGap("skippedFile", detail);
  }
  const citing: Gathered[] = [];
  const naming = new Map(names.map((name) => [name, [] as Gathered[]]));
  for (const path of paths.slice(0, MOST_DOCS)) {
    const isRecord = isChangelog(path) || isDecisionRecord(path);
    if (!isRecord && naming.size === 0) continue;
    await call.breathe();
    call.signal.throwIfAborted();
    const source = place.commit
      ? await committedSource(repository, tip, path, "doc")
      : workingSource(workspace.root, path, "doc", isRecord ? call : undefined);
    if (!source) continue;
    for (const edit of isRecord ? edits.slice(0, MOST_EDITS_READ) : []) {
      const [role, facts] = [`cites the commit that ${edit.role}`, { ...edit.facts, ...docFacts(source) }];
      citing.push(...extentsOf(source, citationsOf(edit)).map((within) => ({ ...edit, source, within, role, facts })));
    }
    for (const [name, found] of naming) {
      const facts = { ...docFacts(source), foundByName: 1 };
      found.push(...extentsOf(source, [name]).map((within) => ({ source, within, role: `names ${name}`, facts })));
      // The docs use such a name for much besides this line.
      if (found.length > MOST_ENTRIES) naming.delete(name);
    }
  }
  return [...citing, ...[...naming.values()].flat()];
}

/** The ways in which a changelog cites a commit. */
function citationsOf({ commit }: Edit): string[] {
  const numbers = commit.subject.match(/(?<=[#!])\d+/g) ?? [];
  return [
    commit.id.slice(0, 7),
    ...numbers.flatMap((number) => ["#", "pull/", "pulls/", "issues/", "merge_requests/"].map((mark) => mark + number)),
  ];
}

/** Where the text has any of the words, whole. One more than is ever used. */
function extentsOf({ text }: Source, words: readonly string[]): Extent[] {
  const extents: Extent[] = [];
  for (const word of words) {
    const goesOn = /^[\da-f]{7}$/.test(word) ? /[g-z]/ : /\w/;
    for (let at = text.indexOf(word); at >= 0 && extents.length <= MOST_ENTRIES; at = text.indexOf(word, at + 1)) {
      if (!goesOn.test(text[at + word.length] ?? "")) extents.push({ start: at, end: at + word.length });
    }
  }
  return extents;
}

/** The runs of added lines. */
function addedExtents({ hunks }: FilePatch, { text }: Source): Extent[] {
  const lines = new Lines(text);
  const extents: Extent[] = [];
  for (const { newLine } of hunks.flatMap((hunk) => hunk.lines).filter(({ sign }) => sign === "+")) {
    const last = extents.at(-1);
    if (last?.end === lines.startOf(newLine) - 1) last.end = lines.endOf(newLine);
    else extents.push({ start: lines.startOf(newLine), end: lines.endOf(newLine) });
  }
  return extents.filter(({ start, end }) => start < end).slice(0, MOST_ENTRIES);
}

const DOC_FOLDER = /^(?:docs?|documentation|notes|wiki)$/i;

/** Prose in each folder from the code's up to the root, and under those folders' doc folders. Nearest first. */
async function docPaths({ repository, tip, place }: Lineage): Promise<string[]> {
  const paths: string[] = [];
  const holdsDocs = (name: string) => DOC_FOLDER.test(name) || isChangelog(`${name}/`) || isDecisionRecord(`${name}/`);
  const collect = async (folder: string, treeId: string, isDocFolder: boolean): Promise<void> => {
    for (const { name, id, type } of await readTree(repository, treeId)) {
      const path = posix.join(folder, name);
      if (type === "file" && isProse(path)) paths.push(path);
      else if (type === "folder" && (isDocFolder || holdsDocs(name))) await collect(path, id, true);
    }
  };
  for (let folder = place.path; folder !== "." && repository.toGitPath(folder) !== "."; ) {
    folder = posix.dirname(folder);
    const entry = await entryAt(repository, tip, folder);
    if (entry?.type === "folder") await collect(folder, entry.id, false);
  }
  return [...new Set(paths)];
}
