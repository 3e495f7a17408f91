/** The notes that `git log` prints under commits, read through the open object reader: no process is started. */
import { Source } from "../evidence/source.js";
import { decodeText } from "../text/decode.js";
import type { Commit } from "./commit.js";
import type { Repository } from "./repository.js";

const NOTES_REF = "refs/notes/commits";
/** A note's path is its commit's id, cut into folders of two digits as the notes grow. Three levels hold billions. */
const FOLDER_LEVELS = [0, 1, 2, 3];

/** By commit id. A commit with no note is left out. */
export async function notesOf(
  repository: Repository,
  commits: readonly Pick<Commit, "id">[],
  signal?: AbortSignal,
): Promise<Map<string, Source>> {
  const notes = commits.length > 0 ? await repository.objects.read(NOTES_REF) : undefined;
  if (!notes) return new Map();
  signal?.throwIfAborted();
  const read = async (id: string): Promise<[string, Source][]> => {
    for (const levels of FOLDER_LEVELS) {
      const path = id.slice(0, 2 * levels).replace(/../g, "$&/") + id.slice(2 * levels);
      const blob = await repository.objects.read(`${notes.id}:${path}`);
      const text = blob?.type === "blob" ? decodeText(blob.content)?.text : undefined;
      if (text?.trim()) return [[id, new Source({ kind: "note", repository: repository.folder, commit: id }, text)]];
    }
    return [];
  };
  return new Map((await Promise.all(commits.map(({ id }) => read(id)))).flat());
}
