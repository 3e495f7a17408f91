/** One bounded search, whoever drives it: its limits, its trail, what it has shown, and how it ended. */
import type { TrailEntry } from "../../evidence/results.js";
import { counted } from "../../text/display.js";
import { redactedDeeply } from "../../text/redact.js";
import type { Submission } from "./submission.js";
import type { ShownPassage } from "./shown.js";
import { ShownPassages } from "./shown-passages.js";
import type { StepScope } from "./scope.js";

const MOST_TURNS = 40;
const MOST_TOOL_CALLS = 60;

export class Investigation {
  readonly scope: StepScope;
  readonly shown = new ShownPassages();
  readonly trail: TrailEntry[] = [];
  submission: Submission | undefined;
  #hasEnded = false;
  #turns = 0;
  readonly #mostTurns: number;

  constructor(scope: StepScope, mostTurns = MOST_TURNS) {
    this.scope = scope;
    this.#mostTurns = mostTurns;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  get isLastTurn(): boolean {
    return this.#turns === this.#mostTurns - 1 || this.trail.length === MOST_TOOL_CALLS - 1;
  }

  /** False once it has ended or met a limit, which leaves a gap. Throws the reason for a cancellation or the deadline. */
  startTurn(): boolean {
    if (!this.admitsStep()) return false;
    if (this.#turns++ === this.#mostTurns) return this.#stop(counted(this.#mostTurns, "turn"));
    return true;
  }

  /** As `startTurn`, for each tool call. Ask before every step, and record the step before asking again. */
  admitsStep(): boolean {
    if (this.#hasEnded) return false;
    this.scope.call.signal.throwIfAborted();
    return this.trail.length < MOST_TOOL_CALLS || this.#stop(counted(MOST_TOOL_CALLS, "tool call"));
  }

  record(tool: string, input: unknown, shown: readonly ShownPassage[] = []): void {
    const { call, workspace } = this.scope;
    const entry = redactedDeeply(workspace.redact, { tool, input, sourceIds: shown.map(({ id }) => id) });
    this.shown.record(shown);
    this.trail.push(entry);
    call.progress(`Investigating: ${entry.tool}`, this.trail.length, MOST_TOOL_CALLS, entry);
  }

  /** Ends the search with a model's choice. Throws `WhereforeError` for an id that was never shown. */
  submit(sourceId: string, by: string): void {
    this.submission = { passage: this.shown.find(sourceId), by };
    this.finish(this.submission.passage);
  }

  /** Ends the search, with the passage that it found or with none. */
  finish(found?: ShownPassage): void {
    this.#hasEnded = true;
    if (found) this.record("submit_finding", { sourceId: found.id }, [found]);
    else this.record("give_up", {});
  }

  #stop(limit: string): false {
    this.#hasEnded = true;
    this.scope.call.addGap("timeout", `the search stopped at its limit of ${limit}; ask a narrower question`);
    return false;
  }
}
