/**
 * Weighs leads against each other: first the change that is asked about, then its reason. A reason is claimed only
 * when its lead is strong and no other subject comes near, since a real quote about the wrong thing is the worst answer.
 */
import { type Signal, scoreOf } from "../../evidence/signals.js";
import { subjectTermsOf } from "../rationale/topic.js";
import type { Passage } from "../verdict.js";
import { textOfAccount } from "./accounts.js";
import type { Inquiry, Lead } from "./inquiry.js";
import { echoAround, type Measures, measuresOf } from "./measures.js";
import { WEIGHTS } from "./weights.js";

/** `score` is the sum of `signals`: at 0, the lead is as likely as not to hold the answer. */
export type Weighed = Passage & { lead: Lead; measures: Measures; score: number };

const MOST_WEIGHED = 50;
const MOST_LINKED = 20;
const STRONGEST = 3;
/** What is lost when a lead is known only by the number of a change that matches. */
const LINK_DOUBT = 1.5;

const measured = new WeakMap<Lead, Weighed>();
const coverages = new WeakMap<Lead, number>();

/** Best first. Leads that say too little of the question are left out. */
export function weigh(inquiry: Inquiry, leads: readonly Lead[]): Weighed[] {
  const likeliest = likeliestLeads(inquiry, leads).map((lead) => weighAlone(inquiry, lead));
  const strongest = likeliest.toSorted((a, b) => subjectPoints(b) - subjectPoints(a)).slice(0, STRONGEST);
  const linked = leads
    .filter((lead) => strongest.some((each) => sharesReference(each.lead, lead)))
    .slice(0, MOST_LINKED);
  return [...new Set([...likeliest, ...linked.map((lead) => weighAlone(inquiry, lead))])]
    .map((each) => {
      const anchor = strongest.find(({ lead }) => lead.commit !== each.lead.commit && sharesReference(lead, each.lead));
      const points = anchor ? subjectPoints(anchor) - LINK_DOUBT - subjectPoints(each) : 0;
      return points > 0 ? withSignal(each, { name: "sameChange", points }) : each;
    })
    .sort((a, b) => b.score - a.score);
}

/** The leads that say most of the question, by a measure that is cheap enough for all of them. */
function likeliestLeads({ matcher }: Inquiry, leads: readonly Lead[]): Lead[] {
  for (const lead of leads) {
    if (!coverages.has(lead)) coverages.set(lead, matcher.coverage([echoAround(matcher, lead), 1]));
  }
  const promise = (lead: Lead) => coverages.get(lead) ?? 0;
  return leads
    .filter((lead) => promise(lead) > 0)
    .sort((a, b) => promise(b) - promise(a))
    .slice(0, MOST_WEIGHED);
}

/** The references of the changes that fit best, whether or not they give a reason. */
export function referencesOfStrongest(weighed: readonly Weighed[]): Set<string> {
  const strongest = weighed.toSorted((a, b) => subjectPoints(b) - subjectPoints(a)).slice(0, STRONGEST);
  return new Set(strongest.flatMap(({ lead }) => lead.references));
}

/** A lead this far ahead has no rival. */
const WIDEST_MARGIN = 5;

/** How far a lead is ahead of all other subjects together. It tells a right answer better than the score does. */
export function marginOf(lead: Weighed, all: readonly Weighed[]): number {
  const rivals: Weighed[] = [];
  for (const each of all) if (![lead, ...rivals].some((other) => isSameMatter(each, other))) rivals.push(each);
  return Math.min(WIDEST_MARGIN, lead.score - Math.log(rivals.reduce((sum, { score }) => sum + Math.exp(score), 0)));
}

/** Two texts with this share of words in common tell of one change, as a commit and its changelog entry do. */
const SAME_WORDS_SHARE = 0.7;

export function isSameMatter({ lead: a }: Weighed, { lead: b }: Weighed): boolean {
  const isOneSource = a.account.source === b.account.source;
  if (isOneSource && a.account.headline === b.account.headline && a.account.headline !== "" && !a.account.isEntry)
    return true;
  if (isOneSource && a.account.start < b.account.end && b.account.start < a.account.end) return true;
  if (!isOneSource && sharesReference(a, b)) return true;
  const [few, many] = [termsOf(a), termsOf(b)].sort((x, y) => x.size - y.size) as [Set<string>, Set<string>];
  return few.size > 2 && [...few].filter((term) => many.has(term)).length >= SAME_WORDS_SHARE * few.size;
}

export function withSignal(weighed: Weighed, signal: Signal): Weighed {
  return { ...weighed, signals: [...weighed.signals, signal], score: weighed.score + signal.points };
}

/** How well the lead fits the question, whether or not it gives a reason. */
export function subjectPoints({ signals, measures }: Weighed): number {
  return scoreOf(signals.filter(({ name }) => !(name in measures.reason)));
}

function weighAlone(inquiry: Inquiry, lead: Lead): Weighed {
  let weighed = measured.get(lead);
  if (!weighed) {
    const measures = measuresOf(inquiry, lead);
    const signals = Object.entries({ start: 1, ...measures.subject, ...measures.reason })
      .map(([name, value]) => ({ name, points: Math.round(100 * value * WEIGHTS[name as keyof typeof WEIGHTS]) / 100 }))
      .filter(({ points }) => points !== 0);
    const { source, start, end } = lead.account;
    weighed = { lead, measures, quote: source.quote(start, end), role: lead.role, signals, score: scoreOf(signals) };
    measured.set(lead, weighed);
  }
  return weighed;
}

/** A text that names more changes than this is a list of them. */
const MOST_REFERENCES = 4;

export function sharesReference(a: Lead, b: Lead): boolean {
  if (Math.max(a.references.length, b.references.length) > MOST_REFERENCES) return false;
  return a.references.some((reference) => b.references.includes(reference));
}

const knownTerms = new WeakMap<Lead, Set<string>>();

function termsOf(lead: Lead): Set<string> {
  let terms = knownTerms.get(lead);
  if (!terms) knownTerms.set(lead, (terms = new Set(subjectTermsOf(textOfAccount(lead.account)))));
  return terms;
}
