/**
 * Fills the local index: messages and paths first, then hunks, newest first. Each batch is one transaction, so a
 * killed process loses one batch at most, and two processes at worst do some work twice.
 */
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { sha256 } from "../../evidence/hash.js";
import type { Repository } from "../../git/repository.js";
import { missingObject } from "../../git/run.js";
import { ALL_PARTS, type CommitTerms, PART } from "../../store/commit-terms.js";
import { LocalIndex, type CommitSet } from "../../store/local.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import { commitIdOf, reachKey, reachOf, type Tip } from "../reach.js";
import { type Pass, readTerms, TERMS_VERSION } from "./read-terms.js";

/** How long one call may spend indexing. */
export type Pace = {
  summariesMs: number;
  hunksMs: number;
  /** Leave the hunks for later if there were many messages to read: the caller has waited enough. */
  isHurried?: boolean;
};
/** How many commits are still unread. */
export type Backlog = { messages: number; hunks: number };

export const UNTIL_FINISHED: Pace = { summariesMs: Infinity, hunksMs: Infinity };

const PASSES: Record<Pass, { parts: number; label: string }> = {
  summaries: { parts: PART.message | PART.paths, label: "Indexing commit messages" },
  messages: { parts: PART.message, label: "Indexing commit messages" },
  hunks: { parts: PART.hunks, label: "Indexing diffs" },
};
/** Git keeps every commit and tree that it has seen in memory, so one process is given only so many. */
const COMMITS_A_PROCESS = 20_000;
const PROGRESS_COMMITS = 100;
const BATCH_TERMS = 500_000;
/** Read whatever the pace, so that a slow machine still finishes a small history and gets on with a large one. */
const LEAST_COMMITS = 100;
const COLD_START_COMMITS = 1000;
/** One absent object makes one commit unreadable; this many in a row mean a clone without any. */
const MOST_FAILURES = 12;
/** How long an unreadable commit is left alone, since each try costs a process. */
const RETRY_MS = 60_000;

const indexersOf = oncePer((workspace: Workspace) =>
  oncePer((repository: Repository) => new Indexer(workspace, repository)),
);

export function indexerOf(workspace: Workspace, repository: Repository): Indexer {
  return indexersOf(workspace)(repository);
}

export class Indexer {
  readonly index: LocalIndex;
  readonly #repository: Repository;
  readonly #reaches = new LRUCache<string, CommitSet>({ max: 8 });
  readonly #finished = new WeakSet<CommitSet>();
  readonly #unreadable = new LRUCache<string, true>({ max: 10_000, ttl: RETRY_MS });
  #turn: Promise<unknown> = Promise.resolve();

  constructor(workspace: Workspace, repository: Repository) {
    const name = `history-${sha256(repository.commonDir + repository.fromGitPath(".")).slice(0, 8)}.db`;
    this.index = new LocalIndex(join(workspace.cacheDir, name), TERMS_VERSION);
    this.#repository = repository;
    workspace.onClose(() => this.index.close());
  }

  async reach(tip: Tip, call: Call): Promise<CommitSet> {
    const remembered = () => {
      const reach = this.#reaches.get(reachKey(tip));
      return reach?.epoch === this.index.epoch ? reach : undefined;
    };
    const reach =
      remembered() ??
      (await this.#inTurn(call, async () => remembered() ?? reachOf(this.#repository, this.index, tip, call)));
    this.#reaches.set(reachKey(tip), reach);
    return reach;
  }

  /** Indexes what it can of the set. An absent object becomes a gap, and is not counted in the backlog. */
  async advance(commitSet: CommitSet, pace: Pace, call: Call): Promise<Backlog> {
    if (this.#finished.has(commitSet)) return { messages: 0, hunks: 0 };
    // Counted from now, so that overlapping calls share one wait. Half of a deadline is left for the answer.
    const after = (ms: number) =>
      performance.now() + (ms === Infinity ? call.remainingMs : Math.min(ms, call.remainingMs / 2));
    const [summariesUntil, hunksUntil] = [after(pace.summariesMs), after(pace.hunksMs)];
    return this.#inTurn(call, async () => {
      const unread = this.index.unfinished(commitSet, PASSES.summaries.parts);
      const read = (pass: Pass, rows: readonly number[], until: number) =>
        this.#read(pass, commitSet, rows, until, call);
      const summaries = await read("summaries", unread, summariesUntil);
      if (!summaries.isWhole) await read("messages", this.index.unfinished(commitSet, PART.message), summariesUntil);
      const messages = this.index.unfinished(commitSet, PART.message).length;
      const mustWait = messages > 0 || (pace.isHurried && unread.length >= COLD_START_COMMITS);
      const due = this.index.unfinished(commitSet, PART.hunks);
      const { isWhole, left: hunks } = mustWait
        ? { isWhole: true, left: due.length }
        : await read("hunks", due, hunksUntil);
      if (!summaries.isWhole || !isWhole) call.addGap("missingObject", missingObject().gap.detail);
      else if (messages + hunks === 0) this.#finished.add(commitSet);
      return { messages, hunks };
    });
  }

  /** One at a time, so that overlapping calls do not read the same commits. A call waits only until its deadline. */
  #inTurn<T>({ signal }: Call, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(signal.reason);
      if (signal.aborted) return giveUp();
      signal.addEventListener("abort", giveUp);
      this.#turn = this.#turn.then(() => {
        signal.removeEventListener("abort", giveUp);
        return signal.aborted ? giveUp() : work().then(resolve, reject);
      });
    });
  }

  /** `isWhole` is false if an object was absent, and `left` counts the commits that there was no time for. */
  async #read(pass: Pass, commitSet: CommitSet, due: readonly number[], until: number, call: Call) {
    const keyOf = (row: number | undefined) => `${pass} ${commitSet.epoch} ${row}`;
    const rows = this.#unreadable.size > 0 ? due.filter((row) => !this.#unreadable.has(keyOf(row))) : due;
    let isWhole = rows.length === due.length;
    // Git may die before the commit ahead of an unreadable one is known to be complete, so the suspect is read alone.
    let isSuspect = false;
    let batch = new Map<number, CommitTerms>();
    let batchTerms = 0;
    let done = 0;
    let failures = 0;
    const isLate = () => done >= LEAST_COMMITS && performance.now() > until;
    const save = () => {
      if (batch.size > 0) this.index.save(commitSet, batch);
      batch = new Map();
      batchTerms = 0;
    };
    while (done < rows.length && failures < MOST_FAILURES && !isLate()) {
      const names = this.index.idsOf(commitSet, rows.slice(done, done + (isSuspect ? 1 : COMMITS_A_PROCESS)));
      isSuspect = false;
      try {
        for await (const terms of this.#termsOf(names, pass, call)) {
          batch.set(rows[done++] as number, terms);
          failures = 0;
          for (const list of Object.values(terms.fields)) batchTerms += list.length;
          if (batchTerms >= BATCH_TERMS) save();
          if (isLate()) break;
          if (done % PROGRESS_COMMITS > 0) continue;
          call.progress(PASSES[pass].label, commitSet.count - rows.length + done, commitSet.count);
          await call.breathe();
        }
      } catch (error) {
        if (!(error instanceof CouldNotLook)) throw error;
        if (error.gap.kind === "skippedFile") call.addGap("skippedFile", error.gap.detail);
        if (error.gap.kind !== "missingObject") break;
        isSuspect = names.length > 1;
        if (isSuspect) continue;
        this.#unreadable.set(keyOf(rows[done++]), true);
        isWhole = false;
        failures++;
      }
    }
    save();
    return { isWhole, left: failures < MOST_FAILURES ? rows.length - done : 0 };
  }

  /** Of a cut-off commit only the message can be known: git would show it as adding every file. */
  async *#termsOf(names: readonly string[], pass: Pass, call: Call): AsyncGenerator<CommitTerms> {
    const isCutOff = (name = "") => commitIdOf(name) !== name;
    const change = names.findIndex((name) => isCutOff(name) !== isCutOff(names[0]));
    const ids = (change < 0 ? names : names.slice(0, change)).map(commitIdOf);
    if (!isCutOff(names[0])) return yield* readTerms(this.#repository, ids, pass, call.signal);
    for await (const terms of readTerms(this.#repository, ids, "messages", call.signal))
      yield { ...terms, parts: ALL_PARTS };
  }
}
