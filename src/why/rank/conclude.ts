/** From a ranking to a verdict: what is claimed, what else is shown, the status, and the facts behind the confidence. */
import type { Gap } from "../../evidence/results.js";
import { scoreOf } from "../../evidence/signals.js";
import type { Commit } from "../../git/commit.js";
import { LONGEST_QUOTE_CHARS, passagesOf } from "../passages/cut.js";
import type { RankedQuote, Verdict } from "../verdict.js";
import { choose } from "./choose.js";
import { FEATURES, type Feature } from "./features.js";
import type { Inquiry } from "./inquiry.js";
import { type Measured, type Ranking, signalsOf, type Weights } from "./rank.js";

/** What was found out besides passages. */
type Circumstances = Pick<Verdict, "code" | "origin" | "lineage" | "leads" | "stillLive" | "note"> & {
  /** A fact speaks against the best passage. It is then shown, and not claimed. */
  isVetoed?: boolean;
  /** Shown whatever it scores, such as the commit that overturned the best passage. */
  alsoShown?: readonly RankedQuote[];
};

/** Points over the threshold that put a claim beyond doubt. */
const CLEAR_MARGIN = 0.7;
const CUT_SHORT: readonly Gap["kind"][] = ["shallowClone", "timeout", "missingObject"];
/** These hold of most reasons, and so say nothing of this one. */
const USUAL_FEATURES: readonly string[] = [
  "always",
  "length",
  "statesReason",
  "surelyReason",
  "bestOfSource",
  "opensSource",
];

export function conclude(inquiry: Inquiry, { isVetoed, alsoShown = [], ...facts }: Circumstances): Verdict {
  const { weights, call, searched } = inquiry;
  const ranking: Ranking = { ...inquiry.ranking, isClaimed: inquiry.ranking.isClaimed && !isVetoed };
  const chosen = choose(ranking);
  const quoted = (each: Measured) => rankedQuote(each, weights);
  const reasons = chosen.reasons.map(quoted);
  const isShownAlso = ({ quote }: RankedQuote) => alsoShown.some((each) => each.quote.source.id === quote.source.id);
  const others = chosen.others.map(quoted).filter((each) => !isShownAlso(each));
  // They follow the best passage, which is among the others only if it is not claimed.
  const evidence = others.toSpliced(ranking.isClaimed ? 0 : 1, 0, ...alsoShown);
  const rejected = ranking.passages.flatMap((each) => {
    const isShown = chosen.reasons.includes(each) || chosen.others.includes(each);
    const reason = "unlikely to be the answer, or past the passages shown";
    const retellings = each.retellings.map((other) => ({ ...quoted(other), reason: "tells what a better one does" }));
    return isShown ? retellings : [{ ...quoted(each), reason }, ...retellings];
  });
  const hasLead = facts.origin !== null || facts.leads.length + evidence.length + call.gaps.length > 0;
  const [best] = reasons;
  const isClear = scoreOf(ranking.claimSignals) >= weights.threshold + CLEAR_MARGIN;
  const isCutShort = call.gaps.some(({ kind }) => CUT_SHORT.includes(kind));
  return {
    ...facts,
    isVetoed,
    status: best ? "recovered" : hasLead ? "partial" : "not_recoverable",
    reasons,
    evidence,
    rejected: rejected.sort((a, b) => scoreOf(b.signals) - scoreOf(a.signals)),
    tests: [...(chosen.reasons.find(({ gathered }) => gathered.tests)?.gathered.tests ?? [])],
    confidence: !best ? "none" : isCutShort ? "low" : isClear ? "high" : "medium",
    confidenceFacts: best ? [...factsFor(best), ...(isCutShort ? ["part of the history was not read"] : [])] : [],
    claim: ranking.passages.length > 0 ? { signals: ranking.claimSignals, threshold: weights.threshold } : undefined,
    searched,
  };
}

export function rankedQuote({ passage, gathered, features }: Measured, weights?: Weights): RankedQuote {
  const { quote, heading } = passage;
  const title = quote.source.address.kind === "doc" ? heading : passage.title.split("\n", 1)[0];
  // One that was cut short may end in half a secret, which no redactor would know.
  const isShown = title && title.length < LONGEST_QUOTE_CHARS - 1 && !quote.text.startsWith(title);
  return {
    quote,
    role: gathered.role,
    ...(isShown && { title }),
    signals: signalsOf(features, weights?.order ?? {}),
  };
}

/** The opening of a message that is shown for a fact about its commit, and not for its score. */
export function quoteOfMessage({ message }: Commit, role: string): RankedQuote | undefined {
  const [opening] = passagesOf(message);
  return opening && { quote: opening.quote, role, signals: [] };
}

function factsFor({ signals }: RankedQuote): string[] {
  return signals
    .filter(({ name, points }) => points > 0 && !USUAL_FEATURES.includes(name))
    .sort((a, b) => b.points - a.points)
    .slice(0, 2)
    .map(({ name }) => FEATURES[name as Feature]);
}
