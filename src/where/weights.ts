/** Every weight of the ranking. A measure runs from 0 to about 1, and its signal is the measure times its weight. */
import type { Signal } from "../evidence/signals.js";
import type { Role } from "./roles.js";

export const FILE_WEIGHTS = {
  termMatch: 1,
  definitionTerms: 0.3,
  pathTerms: 0.2,
  opening: 0.1,
  definesName: 0.3,
  definesType: 0.3,
  mentioned: 0.5,
  fileName: 0.6,
  fileNameQ: 0.01,
  imported: 0.2,
  size: 0.1,
  bytes: 0.01,
  depth: 0.01,
  bestPassage: 0.4,
  top3: 0.01,
  phrases: 0.1,
  bestName: 0.1,
  quotedText: 0.3,
  meaning: 1,
};

export const ROLE_DISCOUNTS: Record<Role, number> = {
  source: 0,
  legacy: 0.2,
  test: 0.5,
  example: 0.5,
  docs: 0.5,
  data: 0.5,
  vendored: 0.4,
  generated: 0.6,
};

export const SPAN_WEIGHTS = {
  file: 1,
  termMatch: 1,
  phrases: 0.2,
  nameTerms: 0.5,
  parentTerms: 0.2,
  wholeDefinition: 0.3,
  definesName: 0.5,
  stackFrame: 0.6,
  quotedText: 0.4,
  topLevel: 0.05,
  code: 0.1,
  leanedOn: 0.2,
  leansOn: 0.05,
  meaning: 1,
};

export function signalsOf<Name extends string>(
  measures: Partial<Record<Name, number>>,
  weights: Record<Name, number>,
): Signal[] {
  const names = Object.keys(weights) as Name[];
  return names
    .map((name) => ({ name, points: weights[name] * (measures[name] ?? 0) }))
    .filter(({ points }) => points !== 0);
}

/** For `definition` and `usage`, where every hit has the name and these only settle the order. */
export const NAME_WEIGHTS = {
  sameWords: 1,
  exactName: 1,
  qualifier: 1,
  topLevel: 0.1,
  minorDefinition: -0.3,
  importOnly: -0.6,
  borrowedName: -0.8,
};

/** For `file`, where every hit has the query's words in its path. */
export const PATH_WEIGHTS = { inPath: 1, wholeName: 1, fileName: 1, shallow: 0.2 };
