/** Sends a team store the commits that it lacks, parents first, redacted. A killed upload resumes where it stopped. */
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { type Ancestor, streamAncestors } from "../../git/ancestors.js";
import type { FileDiff } from "../../git/diff/parse.js";
import { streamDiffs } from "../../git/diff/stream.js";
import { type Summary, streamSummaries } from "../../git/log/summaries.js";
import { embedderOf } from "../../models/embedder.js";
import { teamStoreOf } from "../../store/open.js";
import type { SharedCommit } from "../../store/team.js";
import { withoutSecrets } from "../../text/redact.js";
import { hunkWords, splitMessage } from "../index/commit-words.js";
import { coverageOf, repositoryKey } from "./coverage.js";
import type { History } from "../history.js";
import { isSubfolder } from "../../git/repository.js";
import { searchedPaths } from "../index/read-terms.js";
import { routineOf } from "../index/routine.js";

const COMMITS_A_PROCESS = 5000;
const BATCH_COMMITS = 1000;
const BATCH_WORDS = 200_000;

/** Gives how many commits were new to the store. `total` is the size of the history, for the progress bar. */
export async function uploadHistory(history: History, total: number, call: Call): Promise<number> {
  const { workspace, repository, tip } = history;
  const store = await teamStoreOf(workspace);
  const known = await store.repositories(call);
  const key = await repositoryKey(history, store, known, call);
  const coverage = key && known.includes(key) ? await coverageOf(history, store, key, call) : undefined;
  const isLacking = (id: string) => coverage?.lacking.has(id) ?? true;
  const due: Ancestor[] = [];
  if (isLacking(tip.id)) {
    const query = { tip: tip.id, except: coverage?.held, parentsFirst: true };
    for await (const batch of streamAncestors(repository, query, call.signal))
      due.push(...batch.filter(({ id }) => isLacking(id)));
  }
  if (!key || due.some(({ id }) => tip.cutOff.has(id))) {
    throw new CouldNotLook(
      "indexUnfinished",
      "this shallow clone is cut off above what the store holds; run git fetch --unshallow",
    );
  }

  let added = 0;
  for (let at = 0; at < due.length; at += COMMITS_A_PROCESS) {
    const next = due.slice(at, at + COMMITS_A_PROCESS);
    // Another writer may be ahead.
    if (at > 0 && (await store.held(key, [next.at(-1)?.id ?? ""], call)).length > 0) {
      const held = new Set(
        await store.held(
          key,
          next.map(({ id }) => id),
          call,
        ),
      );
      if (held.size === next.length) continue;
    }
    let done = total - due.length + at;
    for await (const batch of sharedBatches(history, next, call)) {
      added += await store.add(key, batch, call);
      call.progress(`Uploading to ${store.name}`, (done += batch.length), total);
    }
  }
  const embedder = workspace.settings.store === "postgres" ? await embedderOf(workspace, call) : undefined;
  await store.finish(key, { added, embedder }, call);
  return added;
}

async function* sharedBatches(
  history: History,
  commits: readonly Ancestor[],
  call: Call,
): AsyncGenerator<SharedCommit[]> {
  const { repository } = history;
  const ids = commits.map(({ id }) => id);
  const summaries = new Map<string, Summary>();
  for await (const summary of streamSummaries(repository, ids, "paths", call.signal))
    summaries.set(summary.id, summary);
  const times = new Map(commits.map(({ id, time }) => [id, time]));
  let batch: SharedCommit[] = [];
  let words = 0;
  for await (const { id, files } of streamDiffs(repository, ids, { contextLines: 0, signal: call.signal })) {
    const commit = sharedCommit(history, summaries.get(id) as Summary, times.get(id) || 0, files);
    words += commit.added.length + commit.removed.length + commit.touched.length + commit.paths.length;
    if (batch.push(commit) < BATCH_COMMITS && words < BATCH_WORDS) continue;
    yield batch;
    [batch, words] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function sharedCommit(
  { workspace, repository }: History,
  { id, message, changes }: Summary,
  time: number,
  files: readonly FileDiff[],
): SharedCommit {
  const paths = changes.map(({ path }) => path);
  // What happened beside a subfolder workspace is not ours to send, but the store must know that it lacks nothing there.
  const isOurs = paths.length > 0 || !isSubfolder(repository);
  const redact = (text: string) => text && workspace.redactOutgoing(text);
  const { subject, body } = splitMessage(isOurs ? redact(message) : "");
  const { added, removed, touched, routine } = hunkWords(
    files,
    (text) => text && withoutSecrets(workspace.redactOutgoing, text),
  );
  const isRoutine = (routine ?? routineOf(subject, paths)) !== undefined;
  return {
    id,
    time,
    isRoutine,
    subject,
    body,
    paths: redact(searchedPaths(paths).join("\n")).split("\n").filter(Boolean),
    added,
    removed,
    touched,
  };
}
