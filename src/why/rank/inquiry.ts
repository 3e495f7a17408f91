/** One line or question on its way through the pipeline: what was gathered so far, and how that ranks. */
import type { Call } from "../../evidence/call.js";
import { type Gathered, joined, keyOf, type Stage } from "../sources/gathered.js";
import type { Verdict } from "../verdict.js";
import { type Read, readPassages } from "./measure.js";
import { type Measured, type Ranking, rank, type Weights } from "./rank.js";

/** An inquiry after the usual stages, with the wider ones that an investigation may add before it concludes. */
export type OpenInquiry = { inquiry: Inquiry; wide: Stage[]; conclude(): Promise<Verdict> };

export class Inquiry {
  readonly call: Call;
  readonly weights: Weights;
  /** In our own words: "3 commit messages", "comments". */
  readonly searched: string[] = [];
  readonly #compare: (passages: readonly Read[]) => Measured[];
  readonly #read = new Map<string, { gathered: Gathered; passages: Read[] }>();
  #ranking: Ranking | undefined;

  /** `compare` adds the features that say how each passage bears on what was asked. */
  constructor(call: Call, weights: Weights, compare: (passages: readonly Read[]) => Measured[]) {
    this.call = call;
    this.weights = weights;
    this.#compare = compare;
  }

  get gathered(): Gathered[] {
    return [...this.#read.values()].map(({ gathered }) => gathered);
  }

  get ranking(): Ranking {
    return (this.#ranking ??= rank(
      this.#compare([...this.#read.values()].flatMap(({ passages }) => passages)),
      this.weights,
    ));
  }

  /** Compares a text with what was asked, and keeps nothing of it. */
  measure(gathered: Gathered): Measured[] {
    return this.#compare(readPassages(gathered));
  }

  /** The stages wait for git side by side, and are added in the order given. Gives what they gathered. */
  async run(...stages: readonly Stage[]): Promise<Gathered[]> {
    const { call } = this;
    const found = await call.racing(() => Promise.all(stages.map((stage) => call.attempt(() => stage.gather()))));
    const gathered = found.flatMap((each) => each ?? []);
    for (const each of gathered) {
      this.add(each);
      await call.breathe();
    }
    const searched = stages.flatMap((stage, at) => (found[at] ? stage.searched : []));
    this.searched.push(...searched.filter((what) => !this.searched.includes(what)));
    return gathered;
  }

  /** A text that is reached a second way is still one text. */
  add(gathered: Gathered): void {
    const key = keyOf(gathered);
    const known = this.#read.get(key);
    const whole = known ? joined(known.gathered, gathered) : gathered;
    const passages = known?.passages.map((each) => ({ ...each, gathered: whole })) ?? readPassages(whole);
    this.#read.set(key, { gathered: whole, passages });
    this.#ranking = undefined;
  }
}
