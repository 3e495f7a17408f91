/** The commits along a lineage, each with the facts that say how far its words are about this code and no other. */
import type { Call } from "../../evidence/call.js";
import { notesOf } from "../../git/notes.js";
import { type FilePatch, patchesOfCommits } from "../../git/diff/patches.js";
import { mergesThatBrought } from "../../lineage/merges.js";
import type { Lineage, TracedPlace, TracedStep } from "../../lineage/types.js";
import { roleOfPath } from "../../syntax/roles.js";
import { wordsOf } from "../../text/terms.js";
import { type Features, fewness } from "../rank/features.js";
import { footprintOf } from "./footprint.js";
import type { Gathered } from "./gathered.js";

/** A commit's message. Whatever was written with it, such as a changelog entry or a thread, inherits its facts. */
export type Edit = Required<Omit<Gathered, "within" | "lineage" | "title" | "inThread">> & {
  traced: TracedStep;
  /** Empty for a sweeping commit, whose patch is not read. */
  patches: FilePatch[];
};

const MOST_EDITS = 10;
/** Sources that are costly to read are read for only this many edits: those that wrote most of the code. */
export const MAIN_EDITS = 2;
export const MOST_FILES_READ = 60;
const NOUNS: Record<Lineage["unit"], string> = { line: "line", block: "block", range: "lines", file: "file" };
/** Such a commit explains the shape of the code, and not why it is there. */
const RESTRUCTURES =
  /^(?:[\w./()-]+: )?(?:refactor|style\b|clean ?up|tidy|migrat|convert|port\b|rework|reorgani|restructur|renam|reformat|simplif|(?:move|extract|inline)[sd]?\b)|\brefactor(?:ing)?$/i;
const FIXES = /\b(?:(?:bug|hot)?fix(?:e[sd])?|bug|regression)\b/i;

/** Those that wrote most of the code as it stands first. `meant` is the part of the code that was asked about. */
export async function editsAlong(lineage: Lineage, call: Call, meant?: string): Promise<Edit[]> {
  const { repository, place, unit } = lineage;
  const steps = unit === "file" ? lineage.steps.filter((step) => step === lineage.origin) : lineage.steps;
  const headOf = ({ text }: TracedPlace) => (unit === "block" ? text.slice(0, `${text}\n`.indexOf("\n")) : text);
  const wroteLine = authorship(steps, meant ?? headOf(place), headOf);
  const wroteBlock = authorship(steps, place.text, ({ text }) => text);
  const importance = (step: TracedStep) =>
    (wroteLine.get(step) ?? 0) + (wroteBlock.get(step) ?? 0) + Number(!step.before) + Number(step.changedLogic);
  const chosen = steps.toSorted((a, b) => importance(b) - importance(a)).slice(0, MOST_EDITS);
  const readable = chosen.filter(({ size, step }) => size.files <= MOST_FILES_READ && isWritten(step.change));
  const commits = readable.map(({ commit }) => commit);
  const patches = await call.attempt(() => patchesOfCommits(repository, commits, call.signal));
  const latest = steps.find(({ changedLogic }) => changedLogic);
  return chosen.map((traced) =>
    editOf(lineage, traced, patches?.get(traced.commit.id) ?? [], {
      wroteLine: wroteLine.get(traced) ?? 0,
      wroteBlock: wroteBlock.get(traced) ?? 0,
      latestEdit: Number(traced === latest),
    }),
  );
}

export async function notesOn({ repository }: Lineage, edits: readonly Edit[], call: Call): Promise<Gathered[]> {
  const commits = edits.map(({ commit }) => commit);
  const notes = await notesOf(repository, commits, call.signal);
  return edits.flatMap((edit) => {
    const source = notes.get(edit.commit.id);
    return source ? { ...edit, source, role: `on the commit that ${edit.role}` } : [];
  });
}

/** The merges that brought in the main edits. */
export async function mergesOf(lineage: Lineage, edits: readonly Edit[], call: Call): Promise<Gathered[]> {
  const gathered: Gathered[] = [];
  for (const edit of edits.slice(0, MAIN_EDITS)) {
    const [merge] = await mergesThatBrought(lineage, edit.commit.id, call);
    if (!merge) continue;
    const isAlone = merge.parents.includes(edit.commit.id) && edit.commit.parents[0] === merge.parents[0];
    const facts = { ...edit.facts, merge: 1, wholeBranch: Number(!isAlone) };
    gathered.push({ ...edit, source: merge.message, role: `merged the commit that ${edit.role}`, facts });
  }
  return gathered;
}

export function testsAmong(patches: readonly FilePatch[]): string[] {
  return patches
    .filter(({ path, status }) => status !== "deleted" && roleOfPath(path) === "test")
    .map(({ path }) => path);
}

export function subjectFacts(subject: string): Features {
  return { fix: Number(FIXES.test(subject)), restructuring: Number(RESTRUCTURES.test(subject)) };
}

function isWritten(change: TracedStep["step"]["change"]): boolean {
  return change === "introduced" || change === "modified";
}

function editOf({ unit, place }: Lineage, traced: TracedStep, patches: FilePatch[], wrote: Features): Edit {
  const { step, commit, after, before, size } = traced;
  const written = wordsAdded(before?.text ?? "", after.text);
  const { otherLines, near, elsewhere } = footprintOf(traced, patches, before ? written : []);
  const tests = testsAmong(patches).filter((path) => path !== after.path);
  const isEdit = step.change === "modified";
  const facts: Features = {
    ...wrote,
    origin: Number(!before),
    onlyMoved: Number(!isWritten(step.change)),
    sameLogic: Number(isEdit && !traced.changedLogic),
    bodyOnly: Number(isEdit && unit === "block" && !traced.changedHead),
    sinceRewritten: wordsAdded(place.text, written.join(" ")).length / Math.max(1, written.length),
    fewOtherLines: fewness(otherLines, 1000),
    fewFiles: fewness(size.files - 1, 100),
    newFile: Number(!before && size.linesInFile >= after.fileText.trimEnd().split("\n").length),
    cameWithTests: Number(tests.length > 0),
    ...subjectFacts(commit.subject),
  };
  const removed = wordsAdded(after.text, before?.text ?? "");
  const code = { added: written.join(" "), removed: removed.join(" "), near, elsewhere };
  const role = `${step.change} the ${NOUNS[unit]}`;
  return { source: commit.message, role, facts, commit, tests, code, traced, patches };
}

const TOKEN = /[\p{L}\p{N}_$]+|[-+*/%<>=!&|?]+/gu;

/** For each step, the share of `text` that it wrote: a token belongs to the last edit of the logic that brought it. */
function authorship(
  steps: readonly TracedStep[],
  text: string,
  partOf: (place: TracedPlace) => string,
): Map<TracedStep, number> {
  const unclaimed = new Set(text.match(TOKEN));
  const { size } = unclaimed;
  const shares = new Map<TracedStep, number>();
  for (const step of steps.filter(({ changedLogic }) => changedLogic)) {
    const [was, is] = [step.before, step.after].map((place) => new Set(place && partOf(place).match(TOKEN)));
    const own = [...unclaimed].filter((token) => !step.before || (is?.has(token) && !was?.has(token)));
    for (const token of own) unclaimed.delete(token);
    shares.set(step, own.length / Math.max(1, size));
  }
  return shares;
}

function wordsAdded(before: string, after: string): string[] {
  const old = new Set(wordsOf(before));
  return [...new Set(wordsOf(after))].filter((word) => !old.has(word));
}
