/**
 * What each measure of a lead is worth, in log-odds that it holds the answer. They were fitted to model-labelled
 * questions about fifteen repositories and then rounded; the docs say how well they carry over to others.
 */
import type { Measures } from "./measures.js";

export const WEIGHTS: Record<"start" | keyof Measures["subject"] | keyof Measures["reason"], number> = {
  /** Nearly every passage is about something else. */
  start: -11.4,

  sharedWords: 1,
  /** Several rare words together are no coincidence, whatever else the asker wrote. */
  rareWords: 6.2,
  inOneSentence: 0.7,
  sentenceOnSubject: 1.5,
  titleOnSubject: 2.4,
  /** A false premise shows as one word that nothing has. */
  lacksName: -1,
  lacksKeyWord: -1.2,
  /** Only with `--semantic`. It counts from the nearness of a usual lead, so it can be negative. */
  meaning: 0,

  tellsNoSuchChange: -1.6,
  tellsAnotherChange: -3.7,
  isRevert: 0,
  /** It argues for what was undone. */
  wasReverted: -1.2,
  deniesToo: 2.9,
  saysOpposite: -0.1,
  changedThoseWords: 1.2,
  otherYear: -1.3,
  /** Most commits that mention a thing mend it, test it or document it, and do not say why it is so. */
  repair: -0.3,
  upkeep: -1,
  sweepingCommit: -0.5,
  /** Far down a message, the title's words no longer say what a paragraph is about. */
  laterParagraph: -1.9,

  statesReason: 2.9,
  argues: 0.5,
  reasonBesideSubject: 1,
  /** The question said back is no answer. */
  saysMore: 1.8,
  /** A long text has more words by chance. */
  length: -2.2,
  /** A message's body, a doc or a comment, as against a bare subject line. */
  writtenToExplain: 2.2,
  listEntry: -0.9,
  describes: -0.7,
  comment: -0.5,
};
