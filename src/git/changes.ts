/** The files that differ between two trees, read through the open object reader: no process, and no setting to override. */
import { compareText } from "../evidence/signals.js";
import type { Repository } from "./repository.js";
import { readTree, type TreeEntry } from "./tree.js";

/** `before` and `after` are blob ids; one is absent where the file was added or deleted. */
export type ChangedFile = { path: string; before?: string; after?: string };

/** Regular files only, in path order. An absent tree is an empty one. */
export async function changedFiles(
  repository: Repository,
  beforeTree: string | undefined,
  afterTree: string | undefined,
): Promise<ChangedFile[]> {
  const changes: ChangedFile[] = [];
  const entriesOf = async (tree: string | undefined) =>
    new Map(tree ? (await readTree(repository, tree)).map((entry) => [entry.name, entry]) : []);
  const compare = async (folder: string, before: string | undefined, after: string | undefined): Promise<void> => {
    const [old, now] = await Promise.all([entriesOf(before), entriesOf(after)]);
    const folders: Promise<void>[] = [];
    for (const name of new Set([...old.keys(), ...now.keys()])) {
      const ids = (type: TreeEntry["type"]) =>
        [old.get(name), now.get(name)].map((entry) => (entry?.type === type ? entry.id : undefined));
      if (old.get(name)?.id === now.get(name)?.id && old.get(name)?.type === now.get(name)?.type) continue;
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
