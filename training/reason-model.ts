/** Fits the chance that a sentence states a reason: logistic regression over its cues. */
import { rounded } from "../src/evidence/signals.js";
import { chanceFromCues, type ReasonModel } from "../src/why/passages/reason.js";
import { weightOfEach } from "../src/why/passages/wording.js";
import { minimise } from "./minimise.js";

type LabelledSentence = { repo: string; cues: string[]; statesReason: boolean };
export type LabelledText = { repo: string; isMessage: boolean; sentences: LabelledSentence[] };

/** A cue that fewer repositories have is one project's own word. */
const LEAST_REPOSITORIES = 3;
const PENALTY = 5;
/** In hundredths. Smaller weights are left out, which keeps the file small. */
const LEAST_WEIGHT = 3;

export function fitReasonModel(sentences: readonly LabelledSentence[]): ReasonModel {
  const seen = new Map<string, { repos: Set<string>; counts: [other: number, reason: number] }>();
  const totals = [0, 0];
  for (const { repo, cues, statesReason } of sentences) {
    for (const cue of cues) {
      const entry = seen.get(cue) ?? { repos: new Set(), counts: [2, 2] };
      seen.set(cue, entry);
      entry.repos.add(repo);
      entry.counts[statesReason ? 1 : 0]++;
      totals[Number(statesReason)]!++;
    }
  }
  const kept = [...seen].filter(([, { repos }]) => repos.size >= LEAST_REPOSITORIES);
  const numbers = new Map(kept.map(([cue], number) => [cue, number]));
  // A cue that is far commoner on one side is penalised less (Wang and Manning's NB-SVM scaling).
  const freedom = kept.map(
    ([, { counts }]) => (0.4 + Math.abs(Math.log(counts[1] / totals[1]! / (counts[0] / totals[0]!)))) ** 2,
  );
  const rows = sentences.map(({ cues, statesReason }) => ({
    numbers: Int32Array.from(cues.flatMap((cue) => numbers.get(cue) ?? [])),
    value: weightOfEach(cues),
    statesReason,
  }));
  const bias = kept.length;
  const weights = minimise(
    (point, gradient) => {
      let loss = 0;
      for (const row of rows) {
        let sum = 0;
        for (const number of row.numbers) sum += point[number]!;
        const chance = 1 / (1 + Math.exp(-(sum * row.value + point[bias]!)));
        loss -= Math.log(row.statesReason ? chance : 1 - chance);
        const error = chance - Number(row.statesReason);
        for (const number of row.numbers) gradient[number]! += error * row.value;
        gradient[bias]! += error;
      }
      freedom.forEach((free, number) => {
        loss += (PENALTY * point[number]! ** 2) / (2 * free);
        gradient[number]! += (PENALTY * point[number]!) / free;
      });
      return loss;
    },
    new Float64Array(bias + 1),
  );
  const named = [...numbers.keys(), ""].map((cue, number) => [cue, Math.round(100 * weights[number]!)] as const);
  // Single words all stay, since they also tell whether a text is in a language that the model knows.
  return new Map(named.filter(([cue, weight]) => Math.abs(weight) >= LEAST_WEIGHT || /^\p{L}*$/u.test(cue)));
}

export function storedForm(model: ReasonModel): Record<string, string> {
  const stored: Record<string, string[]> = {};
  for (const [cue, weight] of model) (stored[weight] ??= []).push(cue);
  return Object.fromEntries(Object.entries(stored).map(([weight, cues]) => [weight, cues.sort().join("|")]));
}

/** Of whole texts: one states a reason if any of its sentences does. */
export function judgeTexts(texts: readonly LabelledText[], modelFor: (repo: string) => ReasonModel) {
  const judged = texts.map(({ repo, sentences }) => ({
    states: sentences.some(({ statesReason }) => statesReason),
    seems: sentences.some(({ cues }) => chanceFromCues(cues, modelFor(repo)) >= 0.5),
  }));
  const right = judged.filter(({ states, seems }) => states && seems).length;
  return {
    texts: texts.length,
    precision: rounded(right / judged.filter(({ seems }) => seems).length),
    recall: rounded(right / judged.filter(({ states }) => states).length),
  };
}
