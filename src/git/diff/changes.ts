/** The files that differ between two trees, read through the open object reader: no process, and no setting to override. */
import { LRUCache } from "lru-cache";
import { compareText } from "../../evidence/signals.js";
import type { Repository } from "../repository.js";
import { readTree, type TreeEntry } from "../tree.js";

/** `before` and `after` are blob ids; one is absent where the file was added or deleted. */
export type BlobChange = { path: string; before?: string; after?: string };

type Entries = ReadonlyMap<string, TreeEntry>;
const NO_ENTRIES: Promise<Entries> = Promise.resolve(new Map());
/** Most trees are shared by many commits. */
const trees = new LRUCache<string, Entries>({
  max: 5000,
  maxSize: 60_000,
  sizeCalculation: (entries) => entries.size + 1,
});

/** Regular files only, in path order. An absent tree is an empty one. */
export async function changedFiles(
  repository: Repository,
  beforeTree: string | undefined,
  afterTree: string | undefined,
): Promise<BlobChange[]> {
  const changes: BlobChange[] = [];
  const entriesOf = (tree: string | undefined) => (tree ? entriesByName(repository, tree) : NO_ENTRIES);
  const compare = async (folder: string, before: string | undefined, after: string | undefined): Promise<void> => {
    const [old, now] = await Promise.all([entriesOf(before), entriesOf(after)]);
    const folders: Promise<void>[] = [];
    for (const name of new Set([...old.keys(), ...now.keys()])) {
      if (old.get(name)?.id === now.get(name)?.id && old.get(name)?.type === now.get(name)?.type) continue;
      const ids = (type: TreeEntry["type"]) =>
        [old.get(name), now.get(name)].map((entry) => (entry?.type === type ? entry.id : undefined));
      const [oldFile, newFile] = ids("file");
      if (oldFile !== newFile)
        changes.push({ path: repository.fromGitPath(folder + name), before: oldFile, after: newFile });
      const [oldFolder, newFolder] = ids("folder");
      if (oldFolder !== newFolder) folders.push(compare(`${folder}${name}/`, oldFolder, newFolder));
    }
    await Promise.all(folders);
  };
  await compare("", beforeTree, afterTree);
  return changes.sort((a, b) => compareText(a.path, b.path));
}

async function entriesByName(repository: Repository, id: string): Promise<Entries> {
  const key = `${repository.commonDir} ${id}`;
  const entries = trees.get(key) ?? new Map((await readTree(repository, id)).map((entry) => [entry.name, entry]));
  trees.set(key, entries);
  return entries;
}
