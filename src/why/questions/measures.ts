/** What can be observed of a lead, each from 0 to 1. weigh.ts says what the observations are worth. */
import { scoreOf } from "../../evidence/signals.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { REASON_POINTS, reasonSignals } from "../rationale/reason.js";
import { type Account, textOfAccount } from "./accounts.js";
import { denies, isUndoing, takesAway, tellingOf } from "./claims.js";
import type { Inquiry, Lead } from "./inquiry.js";
import type { Echo, Matcher } from "./matcher.js";
import { isTelling, type Question } from "./question.js";

/** A headline or a sentence, with the share of the question that it says. */
type Line = { text: string; coverage: number };

/** The lead's text in the units that the measures share. `title` is its headline, or its first sentence if it has none of its own. */
type Reading = { title: Line; headlines: Line[]; sentences: Line[]; best: Line };

export type Measures = ReturnType<typeof measuresOf>;

export function measuresOf({ matcher, question }: Inquiry, lead: Lead) {
  const reading = readingOf(matcher, lead.account);
  return {
    subject: { ...subjectMeasures(matcher, lead, reading), ...claimMeasures(question, matcher, lead, reading) },
    reason: reasonMeasures(matcher, lead, reading),
  };
}

/** What a word is worth beside the passage, and in the paths and code that go with it. */
const NEIGHBOUR_WORTH = 0.7;
const SETTING_WORTH = 0.5;

/** The question's words anywhere in or around the lead. Cheap enough for every lead. */
export function echoAround(matcher: Matcher, { account, setting }: Lead): Echo {
  const near = matcher.echoOf(account.neighbours);
  return matcher
    .echoOf(`${account.headline}\n${textOfAccount(account)}`)
    .map((own, at) => Math.max(own, NEIGHBOUR_WORTH * (near[at] as number), SETTING_WORTH * (setting[at] as number)));
}

/** The weight of words past which a match is no coincidence: about three rare ones. */
const DECISIVE_WEIGHT = 2.5;
/** A capitalised word with less of the question than this is an everyday one, such as "HTTP" in a web server. */
const LEAST_PROPER_SHARE = 0.15;

function subjectMeasures(matcher: Matcher, lead: Lead, { title, best }: Reading) {
  const around = echoAround(matcher, lead);
  const own = matcher.coverage([matcher.echoOf(`${lead.account.headline}\n${textOfAccount(lead.account)}`), 1]);
  const lacks = matcher.words.some(({ kind, isAside }, at) => {
    const isKey = kind === "name" || (kind === "proper" && (matcher.shares[at] as number) > LEAST_PROPER_SHARE);
    return isKey && !isAside && (around[at] as number) < SETTING_WORTH;
  });
  return {
    sharedWords: matcher.coverage([around, 1]),
    rareWords: Math.min(1, (own * matcher.weight) / DECISIVE_WEIGHT),
    inOneSentence: best.coverage,
    sentenceOnSubject: focusOf(matcher, best.text),
    titleOnSubject: Math.sqrt(title.coverage * focusOf(matcher, title.text)),
    meaning: lead.nearness ?? 0,
    lacksName: Number(lacks),
    lacksKeyWord: Math.max(...matcher.shares.map((share, at) => share * (1 - (around[at] as number)))),
  };
}

const REPAIR = /^(?:[\w(), -]+: |\[)?(?:bug)?fix/i;
const UPKEEP = /\b(?:doc(?:s|umentation)?|tests?|specs?|ci|typos?|readme|comments?|examples?|bench\w*)\b/i;
const SWEEPING_FILES = 20;

function claimMeasures(
  question: Question,
  matcher: Matcher,
  lead: Lead,
  { title, best, headlines, sentences }: Reading,
) {
  const { claim, year, words } = question;
  const { commit, change } = lead;
  const undoes = isUndoing(claim);
  const told = [...headlines, ...sentences].map(({ text, coverage }) => {
    const telling = tellingOf(claim, text);
    return telling ? coverage * (telling === "plainly" ? 1 : 0.5) : -1;
  });
  const isNegative = denies(best.text) || takesAway(title.text);
  return {
    tellsNoSuchChange: Number(undoes && Math.max(...told) < 0),
    tellsAnotherChange: undoes ? best.coverage - Math.max(0, ...told) : 0,
    isRevert: Number(undoes && tellingOf("reverted", title.text) === "plainly"),
    wasReverted: Number(lead.revertedBy !== undefined && claim !== "present"),
    deniesToo: Number(claim === "absent" && isNegative),
    saysOpposite: Number(claim === "absent" ? !isNegative : claim === "present" && denies(best.text)),
    changedThoseWords: change ? matcher.coverage([undoes ? change.removed : change.added, 1]) : 0,
    otherYear: Number(year !== undefined && commit !== undefined && !commit.date.startsWith(String(year))),
    repair: Number(REPAIR.test(title.text)),
    upkeep: Number(commit !== undefined && UPKEEP.test(title.text) && !words.some(({ text }) => UPKEEP.test(text))),
    sweepingCommit: Number((change?.files ?? 0) > SWEEPING_FILES),
    laterParagraph: Number(commit !== undefined && lead.account.start > 0 && !lead.account.isEntry),
  };
}

/** Past these, more only means a longer text. */
const CLEAREST_POINTS = 1.5;
const FULLEST_POINTS = 3;
const ENOUGH_NEW_WORDS = 8;
const LONGEST_WORDS = 100;

function reasonMeasures(matcher: Matcher, { account, describes }: Lead, { headlines, sentences }: Reading) {
  // A revert's title repeats the reason for the opposite change.
  const points = sentences.map(({ text }) =>
    text.startsWith('Revert "') ? 0 : Math.max(0, scoreOf(reasonSignals(text))),
  );
  const bySubject = points.map((each, at) => {
    const before = sentences[at - 1] ?? headlines.at(-1);
    return Math.min(1, each / REASON_POINTS) * Math.max(sentences[at]?.coverage ?? 0, before?.coverage ?? 0);
  });
  const said = sentences.map(({ text }) => text).filter((text) => text !== account.headline);
  const newWords = keyTermsOf(said.join(" ")).filter((term) => matcher.placesOf(term).length === 0).length;
  const { kind } = account.source.address;
  return {
    statesReason: Math.min(1, Math.max(...points) / CLEAREST_POINTS),
    argues: Math.min(1, points.reduce((sum, each) => sum + each, 0) / FULLEST_POINTS),
    reasonBesideSubject: Math.max(...bySubject),
    saysMore: Math.min(1, newWords / ENOUGH_NEW_WORDS),
    length: Math.min(1, Math.log1p(wordsOf(textOfAccount(account)).length) / Math.log1p(LONGEST_WORDS)),
    writtenToExplain: Number(account.hasBody || kind !== "commit"),
    listEntry: Number(account.isEntry),
    describes: Number(describes ?? false),
    comment: Number(kind === "comment"),
  };
}

function readingOf(matcher: Matcher, account: Account): Reading {
  const lineOf = (text: string): Line => ({ text, coverage: matcher.coverage([matcher.echoOf(text), 1]) });
  const headlines = account.headline.split("\n").filter(Boolean).map(lineOf);
  const sentences = account.sentences.map(({ text }) => lineOf(text));
  const title = (account.isEntry ? undefined : headlines.at(-1)) ?? (sentences[0] as Line);
  const best = [...headlines, ...sentences].reduce((a, b) => (b.coverage > a.coverage ? b : a));
  return { title, headlines, sentences, best };
}

const LABELS = /^[\w(),./ !-]{1,30}: |https?:\S+|[#@]\w+/g;

/** How much of a line is the question's subject: "remove a stray mention of X" is not about removing X. */
function focusOf(matcher: Matcher, line: string): number {
  const telling = wordsOf(line.replace(LABELS, "")).filter((word) => isTelling(word) && !tellingOf("removed", word));
  return telling.filter((word) => matcher.placesOf(word).length > 0).length / (telling.length + 1);
}
