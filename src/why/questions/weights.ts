/**
 * What each measure of a lead is worth, in log-odds that it holds the answer. They were fitted to model-labelled
 * questions about fifteen repositories and then rounded; the docs say how well they carry over to others.
 */
import type { Measures } from "./measures.js";

export const WEIGHTS: Record<"start" | keyof Measures["subject"] | keyof Measures["reason"], number> = {
  /** Nearly every passage is about something else. */
  start: -13.3,

  /** The more a question says, the less of it any answer repeats. */
  specificQuestion: 3.9,
  sharedWords: 2.6,
  /** Several rare words together are no coincidence, whatever else the asker wrote. */
  rareWords: 3.6,
  inOneSentence: 2.6,
  /** What a passage is about, it says twice. */
  repeatedWords: 1.8,
  sentenceOnSubject: 1.1,
  titleOnSubject: 1.4,
  bodyUnderThatTitle: 2,
  longTitle: -1.8,
  /** A false premise shows as a name that nothing has. */
  lacksName: -1,
  lacksPhrase: -2,
  /** That a thing can be done does not say why it is the default, nor even that it is. */
  lacksDefault: -2.8,
  /** The history search has seen the whole commit, with its paths and changed lines. */
  searchRank: 1.5,

  tellsNoSuchChange: -1.9,
  tellsAnotherChange: -3,
  takesAwayToo: 0.8,
  /** It argues for what was undone. */
  wasReverted: -1.2,
  deniesToo: 3,
  changedThoseWords: 0.9,
  otherYear: -1.2,
  /** Most texts that mention a thing mend it, test it or merge it, and do not say why it is so. */
  repair: -0.4,
  upkeep: -1.2,
  inTests: -2.5,
  merge: -1.6,
  sweepingCommit: -0.8,
  /** Far down a message, the title's words no longer say what a paragraph is about. */
  laterParagraph: -1.5,

  statesReason: 2.6,
  argues: 1,
  reasonBesideSubject: 1,
  /** The question said back is no answer. */
  saysMore: 1.4,
  /** A long text has more words by chance. */
  length: -3.3,
  /** A message's body, a doc or a comment, as against a bare subject line. */
  writtenToExplain: 1.6,
  underWhyHeading: 2.1,
  listEntry: -0.6,
  describes: -1,
};
