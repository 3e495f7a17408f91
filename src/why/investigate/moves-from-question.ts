/** Where the built-in search goes from a question that one pass could not answer. */
import { commitPatches } from "../../git/patches.js";
import type { Search } from "../questions/ask-why.js";
import { subjectPoints, weigh } from "../questions/weigh.js";
import { followUpMove, type Move, remarkMoves } from "./moves.js";
import type { Scope } from "./scope.js";

const SURE_SUBJECT_POINTS = -1;

export async function movesFromQuestion({ call }: Scope, { inquiry, leads, premise }: Search): Promise<Move[]> {
  const [best] = weigh(inquiry, leads).sort((a, b) => subjectPoints(b) - subjectPoints(a));
  const commit = best && subjectPoints(best) >= SURE_SUBJECT_POINTS ? best.lead.commit : undefined;
  const repository = inquiry.history?.repository;
  if (!commit || !repository || premise.isContradicted) return [];
  const patches = (await call.attempt(() => commitPatches(repository, commit, call.signal))) ?? [];
  const of = "the commit that fits the question";
  return [
    ...remarkMoves(commit, patches, [{ name: "fitsQuestion", points: 0.8 }], of),
    followUpMove(commit, { role: `follows up ${of}`, ties: [] }, 0.3),
  ];
}
