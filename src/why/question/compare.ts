/** The features that compare a passage with a question. */
import { keyTermsOf } from "../../text/terms.js";
import type { Features } from "../rank/features.js";
import type { Read } from "../rank/measure.js";
import type { Measured } from "../rank/rank.js";
import { type Gathered, keyOf } from "../sources/gathered.js";
import { type AskedMatcher, type Held, NOTHING_HELD } from "./asked.js";
import { threadComparer } from "./compare-threads.js";
import { asksRemoval, opensWithRemoval, tellsRemoval } from "./removal.js";

/** The rest are too far behind to be shown, whatever their other features. */
const MOST_COMPARED = { inPosts: 100, elsewhere: 60 };
/** A passage's share of the question is divided by the best one's, or by this if even that is less. */
const WEAKEST_BEST = 0.4;

/** A question has one search for all its stages, so what a text holds is worked out once. */
export function questionComparer(matcher: AskedMatcher): (passages: readonly Read[]) => Measured[] {
  const { question, words, guesses } = matcher.asked;
  const known = new Map<string, Held>([["", NOTHING_HELD]]);
  const heldBy = (text = "") => known.get(text) ?? known.set(text, matcher.heldBy(text)).get(text)!;
  const isRemoval = asksRemoval(question);
  const rarest = 1 << words.indexOf(words.toSorted((a, b) => b.worth - a.worth)[0]!);
  const pairs = pairsOf(keyTermsOf(question));

  const featuresOf = ({ passage, gathered, chances }: Read): Features => {
    const { code, facts } = gathered;
    const sentences = passage.sentences.map(({ text }) => heldBy(text));
    const title = heldBy(passage.title);
    const [added, removed, near] = [heldBy(code?.added), heldBy(code?.removed), heldBy(code?.near)];
    const [askedInPassage, guessesInPassage] = matcher.shares(title, ...sentences);
    const [askedWithCode, guessesWithCode] = matcher.shares(title, ...sentences, added, removed, near);
    const share = matcher.share(title, ...sentences);
    const titleTerms = keyTermsOf(passage.title || (passage.sentences[0]?.text ?? ""));
    const isSought = (term: string) => matcher.heldByTerms([term]).some(Boolean);
    const opening = `${passage.title}\n${passage.sentences[0]?.text}`;
    const said = share > 0 ? pairsOf(keyTermsOf(`${passage.title} ${passage.quote.text}`)) : [];
    const onCode = facts.onMatchingCode ?? 0;
    return {
      askedInPassage,
      askedInTitle: matcher.share(title),
      askedInSentence: Math.max(...sentences.map((held) => matcher.share(held))),
      askedWithCode,
      askedInCode: matcher.share(added, removed, near),
      wordsAlone: guesses.length === 0 ? askedWithCode : 0,
      rarestWord: Number([title, ...sentences].some((held) => held[0] & rarest)),
      phrase: Math.sqrt(pairs.filter((pair) => said.includes(pair)).length / Math.max(1, pairs.length)),
      guessesInPassage,
      guessesWithCode,
      // In a small project the first find may have one stray word.
      foundFirst: (facts.foundFirst ?? 0) * Math.sqrt(matcher.share(title, ...sentences, added, removed, near)),
      titleOnTopic: titleTerms.filter(isSought).length / (titleTerms.length + 1),
      reasonOnTopic: Math.max(...sentences.map((held, at) => (chances[at] ?? 0) * Math.sqrt(matcher.share(held)))),
      tellsRemoval: Number(isRemoval && tellsRemoval(opening)),
      addsRemoved: isRemoval ? matcher.share(added) : 0,
      presentRemoved: Number(isRemoval && !gathered.commit && !facts.changelog && !facts.decisionRecord),
      titleRemoves: isRemoval && opensWithRemoval(passage.title) ? matcher.share(title) : 0,
      removalUnasked: Number(!isRemoval && opensWithRemoval(opening.trim())),
      foundByGuesses: (facts.foundByGuesses ?? 0) * Math.sqrt(guessesWithCode),
      inMatchingFile: facts.inMatchingFile ?? 0,
      reasonOnMatchingCode:
        Math.max(...chances) * Math.max(onCode, (facts.inMatchingFile ?? 0) / 2) * (facts.fewFiles ?? 1),
      onMatchingCode: onCode,
      wroteMatchingCode: onCode * (facts.wroteLine ?? 0),
      smallCommitOnCode: onCode * (facts.wroteLine ?? 0) * (facts.fewOtherLines ?? 0),
      atMatchingCode: onCode * (facts.commentAbove ?? facts.commentOnGroup ?? 0),
    };
  };

  return (passages) => {
    const shares = new Map(
      passages.map((read) => [
        read,
        matcher.share(heldBy(read.passage.title), ...read.passage.sentences.map(({ text }) => heldBy(text))),
      ]),
    );
    const bestOfSource = new Map<string, number>();
    let best = WEAKEST_BEST;
    for (const [{ gathered }, share] of shares) {
      bestOfSource.set(groupOf(gathered), Math.max(share, bestOfSource.get(groupOf(gathered)) ?? 0));
      best = Math.max(best, share);
    }
    const sourceShare = ({ gathered }: Read) => (bestOfSource.get(groupOf(gathered)) ?? 0) / best;
    const roughScore = (read: Read) =>
      (shares.get(read) ?? 0) / best +
      sourceShare(read) +
      (read.gathered.facts.foundFirst ?? 0) +
      (read.gathered.facts.onMatchingCode ?? 0) +
      (read.gathered.facts.inMatchingFile ?? 0) +
      (read.features.statesReason ?? 0);
    const ofThread = threadComparer(matcher, heldBy, passages);
    const roughScoreInPost = (read: Read) => {
      const { threadTitleNearBest = 0, threadNearBest = 0, askedInExchange = 0 } = ofThread(read);
      return roughScore(read) + threadTitleNearBest + threadNearBest + askedInExchange;
    };
    const inPosts = passages.filter(({ gathered }) => gathered.inThread);
    const elsewhere = passages.filter(({ gathered }) => !gathered.inThread);
    const compared = [
      ...bestOf(elsewhere, roughScore, MOST_COMPARED.elsewhere),
      ...bestOf(inPosts, roughScoreInPost, MOST_COMPARED.inPosts),
    ];
    return compared.map((read) => ({
      passage: read.passage,
      gathered: read.gathered,
      features: {
        ...kindOf(read.gathered),
        ...read.features,
        ...featuresOf(read),
        ...ofThread(read),
        nearBest: (shares.get(read) ?? 0) / best,
        sourceNearBest: sourceShare(read),
        reasonOfMatchingSource: sourceShare(read) * (read.features.statesReason ?? 0),
      },
    }));
  };
}

function bestOf(passages: readonly Read[], scoreOf: (passage: Read) => number, most: number): Read[] {
  return passages
    .map((passage) => ({ passage, score: scoreOf(passage) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, most)
    .map(({ passage }) => passage);
}

/** The same for texts that belong together: all that came with a commit, or a decision record from end to end. */
function groupOf(gathered: Gathered): string {
  if (gathered.facts.reply) return keyOf(gathered);
  return gathered.commit?.id ?? (gathered.facts.decisionRecord ? gathered.source.id : keyOf(gathered));
}

/** The facts that hold whichever way a text was found. Those of a traced line count only as far as the line matches. */
function kindOf({ facts }: Gathered): Features {
  const { apiDoc, changelog, decisionRecord, manual, merge, fewFiles, routine } = facts;
  const kept = { apiDoc, changelog, decisionRecord, manual, merge, fewFiles, routine };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value));
}

function pairsOf(terms: readonly string[]): string[] {
  return terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
}
