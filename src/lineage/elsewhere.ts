/** Looks for a piece of code in the other files that a change touched: after a rename, a move or a split. */
import { posix } from "node:path";
import type { BlobChange } from "../git/diff/changes.js";
import { partsOf } from "../text/terms.js";
import { isProse } from "../syntax/roles.js";
import { oncePer } from "../workspace/workspace.js";
import type { VersionReader } from "./reader.js";
import { type FoundPiece, findPiece, type CodePiece, wholeFile, wordsIn } from "./match/piece.js";
import { holdsSome, probesOf, shareOfLines } from "./match/resemblance.js";
import type { Version } from "./code/version.js";

/** Files read for one change, likeliest first; and of those, the ones that are compared in full. */
const MOST_READ = 1000;
const MOST_COMPARED = 6;
const BATCH = 32;
/** The share of lines that makes an added file a rename of a deleted one. A name in common lowers it. */
export const RENAMED = 0.4;
const RENAMED_NAMESAKE = 0.15;
const SURELY_RENAMED = 0.7;
/** A file is worth comparing if it held this share of the piece's first words, and lost this share of those. */
const LEAST_WORD_SHARE = 0.35;
const MOST_WORDS = 60;
const TEMPLATE_NAME_SHARE = 0.6;

/** Every line of a renamed file leads to the same search. An answer lives as long as the reader keeps the change. */
const formerFilesIn = oncePer<readonly BlobChange[], Map<string, Pick<Version, "id" | "path"> | undefined>>(
  () => new Map(),
);

/** The deleted file that an added one continues. */
export async function findFormerFile(
  reader: VersionReader,
  file: Version,
  changes: readonly BlobChange[],
): Promise<Version | undefined> {
  const known = formerFilesIn(changes);
  const key = `${file.id} ${file.path}`;
  const former = known.get(key);
  if (known.has(key)) return former && reader.blob(former.id, former.path);
  const found = await searchDeletedFiles(reader, file, changes);
  // A search that passed over files must leave its gap on every call.
  if (!reader.call.gaps.some(({ kind }) => kind === "skippedFile"))
    known.set(key, found && { id: found.id, path: found.path });
  return found;
}

async function searchDeletedFiles(
  reader: VersionReader,
  file: Version,
  changes: readonly BlobChange[],
): Promise<Version | undefined> {
  const deleted = likeliestFirst(
    file.path,
    changes.filter(({ after }) => !after),
  );
  const twin = deleted.find(({ before }) => before === file.id);
  if (twin && !file.isEmpty) return reader.blob(twin.before, twin.path);
  const probes = probesOf(file);
  let best: { version: Version; share: number } | undefined;
  for await (const { version } of read(
    reader,
    deleted.filter(({ path }) => canShareCode(path, file.path)),
  )) {
    const isNamesake = bareNameOf(version.path) === bareNameOf(file.path);
    if (!isNamesake && !holdsSome(version, probes)) continue;
    const share = shareOfLines(file, version);
    if (isNamesake && share >= SURELY_RENAMED) return version;
    const lifted = isNamesake ? share + RENAMED - RENAMED_NAMESAKE : share;
    if (lifted >= RENAMED && lifted > (best?.share ?? 0)) best = { version, share: lifted };
  }
  return best?.version;
}

/** The piece in a file that lost it, other than `searched`. */
export async function findElsewhere(
  reader: VersionReader,
  piece: CodePiece,
  changes: readonly BlobChange[],
  searched: Version | undefined,
): Promise<{ found?: FoundPiece; original?: FoundPiece }> {
  const { version: home } = piece;
  const words = wordsIn(piece).slice(0, MOST_WORDS);
  const others = likeliestFirst(
    home.path,
    changes.filter(({ path, before }) => before && path !== searched?.path && canShareCode(home.path, path)),
  );
  const candidates: { before: Version; after?: Version; likelihood: number }[] = [];
  for await (const { version, change } of read(reader, others)) {
    const held = words.filter((word) => version.occurrences(word, 1) > 0);
    if (held.length < LEAST_WORD_SHARE * words.length || held.length === 0) continue;
    const after = change.after ? await reader.blob(change.after, change.path) : undefined;
    const lost = after ? held.filter((word) => after.occurrences(word) < version.occurrences(word)) : held;
    if (lost.length < LEAST_WORD_SHARE * held.length) continue;
    candidates.push({ before: version, after, likelihood: lost.length + held.length / 2 });
  }
  let best: { found?: FoundPiece; original?: FoundPiece } = {};
  for (const { before, after } of candidates.sort((a, b) => b.likelihood - a.likelihood).slice(0, MOST_COMPARED)) {
    const alike = (file: Version) => (home.isProse ? file.asProse() : file);
    const { found, original } = findPiece(piece, {
      before: alike(before),
      after: after && alike(after),
      isSameFile: false,
    });
    best = { found: better(best.found, found), original: better(best.original, original) };
    await reader.pause();
  }
  return best;
}

/** For code in an added file: the same code in a file of much the same name, which the change may have left alone. */
export async function findInTemplate(
  reader: VersionReader,
  piece: CodePiece,
  parent: string,
): Promise<FoundPiece | undefined> {
  const { version: home } = piece;
  const nameParts = new Set(partsOf(bareNameOf(home.path)));
  const nameShare = (path: string) => {
    const parts = partsOf(bareNameOf(path));
    return (2 * parts.filter((part) => nameParts.has(part)).length) / (parts.length + nameParts.size);
  };
  const mayBeNamesake = (path: string) => [...nameParts].some((part) => path.toLowerCase().includes(part));
  const paths = (await reader.changes(undefined, await reader.commit(parent))).map(({ path }) => path);
  const namesakes = paths.filter(
    (path) => mayBeNamesake(path) && nameShare(path) > TEMPLATE_NAME_SHARE && canShareCode(path, home.path),
  );
  const probes = probesOf(home);
  for (const path of namesakes.sort((a, b) => nameShare(b) - nameShare(a)).slice(0, MOST_COMPARED)) {
    const version = await reader.fileAt(parent, path);
    if (!version || !holdsSome(version, probes) || shareOfLines(home, version) < RENAMED) continue;
    if (piece.shape === "file") return { piece: wholeFile(version), score: 0 };
    const { found } = findPiece(piece, {
      before: home.isProse ? version.asProse() : version,
      after: home,
      isSameFile: true,
    });
    if (found) return found;
  }
  return undefined;
}

export function better(a: FoundPiece | undefined, b: FoundPiece | undefined): FoundPiece | undefined {
  return !a || (b && b.score > a.score) ? b : a;
}

type ChangeWithOldVersion = BlobChange & { before: string };

async function* read(
  reader: VersionReader,
  changes: readonly ChangeWithOldVersion[],
): AsyncGenerator<{ version: Version; change: ChangeWithOldVersion }> {
  // The likeliest file is usually the one, so it is read alone.
  for (let from = 0, to = 1; from < Math.min(changes.length, MOST_READ); from = to, to += BATCH) {
    const batch = changes.slice(from, Math.min(to, MOST_READ));
    yield* await Promise.all(
      batch.map(async (change) => ({ change, version: await reader.blob(change.before, change.path) })),
    );
    await reader.pause();
  }
  if (changes.length > MOST_READ) {
    const detail = `a change touched ${changes.length} files, and moved code was looked for in the likeliest ${MOST_READ}`;
    reader.call.addGap("skippedFile", detail);
  }
}

function likeliestFirst(path: string, changes: readonly BlobChange[]): ChangeWithOldVersion[] {
  const folders = new Set(path.split("/"));
  const bareName = bareNameOf(path);
  const likelihood = (change: BlobChange) => {
    const segments = change.path.split("/");
    const nearness = segments.filter((segment) => folders.has(segment)).length / (segments.length + folders.size);
    return (bareNameOf(change.path) === bareName ? 2 : 0) + (change.after ? 0 : 1) + nearness;
  };
  return changes
    .filter((change): change is ChangeWithOldVersion => change.before !== undefined)
    .map((change) => ({ change, likelihood: likelihood(change) }))
    .sort((a, b) => b.likelihood - a.likelihood)
    .map(({ change }) => change);
}

const FAMILIES = [/^\.[cm]?[jt]sx?$/, /^\.(?:[ch]|cc|hh|[ch]pp|[ch]xx|mm?)$/, /^\.py[iwx]?$/, /^\.ya?ml$/];

/** Code moves between files of one language, or to a file of the same name. */
function canShareCode(a: string, b: string): boolean {
  const [first, second] = [posix.extname(a), posix.extname(b)];
  return (
    first === second ||
    bareNameOf(a) === bareNameOf(b) ||
    FAMILIES.some((family) => family.test(first) && family.test(second)) ||
    (isProse(a) && isProse(b))
  );
}

/** With no folder and no extension. */
function bareNameOf(path: string): string {
  return posix.parse(path).name;
}
