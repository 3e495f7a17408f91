/**
 * The driver that needs no model: a best-first search over the same steps, which ends at the first passage that passes
 * the check. It knows no route itself, and takes the same steps for the same repository every time.
 */
import { WhereforeError } from "../../evidence/errors.js";
import { bestFirst, isReason } from "../rationale/judge.js";
import { judgeExhibit, type Submission } from "./check.js";
import type { Exhibit } from "./exhibit.js";
import type { Investigation } from "./investigation.js";
import { movesFromCode } from "./moves-from-code.js";
import { movesFromQuestion } from "./moves-from-question.js";
import type { Move } from "./moves.js";
import { navigate } from "./navigate.js";
import type { Subject } from "./subject.js";

/** About what a model would be shown of one step, over a few pages. */
const MOST_EXHIBITS_A_STEP = 40;

export async function searchBuiltIn(investigation: Investigation, subject: Subject): Promise<void> {
  const frontier = await firstMoves(subject);
  const taken = new Set<string>();
  while (investigation.startTurn()) {
    const move = takeBest(frontier, taken);
    if (!move) return investigation.giveUp();
    const exhibits = await look(investigation, move);
    investigation.record(move.tool, move.input, exhibits);
    const { choices, next = [] } = await move.read(exhibits);
    const found = bestFinding(choices, subject);
    if (found) return investigation.submit(found.exhibit.id, found);
    frontier.push(...next);
  }
}

async function firstMoves(subject: Subject): Promise<Move[]> {
  if ("question" in subject) return subject.search ? movesFromQuestion(subject.scope, subject.search) : [];
  return subject.lineage ? movesFromCode(subject.scope, subject.lineage) : [];
}

/** Of equally promising moves, the one that was thought of first. */
function takeBest(frontier: Move[], taken: Set<string>): Move | undefined {
  frontier.sort((a, b) => b.promise - a.promise);
  for (let move = frontier.shift(); move; move = frontier.shift()) {
    const key = JSON.stringify([move.tool, move.input]);
    if (taken.has(key)) continue;
    taken.add(key);
    return move;
  }
  return undefined;
}

async function look({ scope }: Investigation, { tool, input, keep = () => true }: Move): Promise<Exhibit[]> {
  try {
    return (await navigate(scope, tool, input)).exhibits.filter(keep).slice(0, MOST_EXHIBITS_A_STEP);
  } catch (error) {
    // A lead can name a file that is gone or refused. That is a dead end, not the user's mistake.
    if (error instanceof WhereforeError) return [];
    throw error;
  }
}

function bestFinding(choices: readonly Submission[], { topic }: Subject): Submission | undefined {
  const findings = choices.flatMap((choice) =>
    judgeExhibit(choice, topic)
      .filter(isReason)
      .map((passage) => ({ choice, passage })),
  );
  return findings.sort((a, b) => bestFirst(a.passage, b.passage))[0]?.choice;
}
