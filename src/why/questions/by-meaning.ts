/** With `--semantic`: how near in meaning each likely lead is to the question, whatever words they share. */
import type { Call } from "../../evidence/call.js";
import { cachedVectors } from "../../models/embedder-cache.js";
import { embedderOf, similarity } from "../../models/embedder.js";
import type { Inquiry, Lead } from "./inquiry.js";
import { queryOf } from "./question.js";
import { likeliestLeads } from "./weigh.js";

/** Nearness counts from the mean of this many nearest, so that any model's scale will do. */
const USUAL_LEADS = 10;

/** The leads, of which the likeliest now have a `nearness`. A lead is as near as its nearest sentence. */
export async function withMeaning(inquiry: Inquiry, leads: readonly Lead[], call: Call): Promise<Lead[]> {
  const { workspace, question } = inquiry;
  const embedder = await embedderOf(workspace, call);
  const likeliest = embedder ? likeliestLeads(inquiry, leads) : [];
  if (!embedder || likeliest.length === 0) return [...leads];
  const linesOf = ({ account }: Lead) => [account.headline, ...account.sentences.map(({ text }) => text)];
  const texts = [...new Set([queryOf(question), ...likeliest.flatMap(linesOf)])];
  const vectors = await call.attempt(() => cachedVectors(workspace, embedder, texts, call));
  if (!vectors) return [...leads];

  const ofText = new Map(vectors.map((vector, at) => [texts[at], similarity(vectors[0] as Float32Array, vector)]));
  const ofLead = new Map(
    likeliest.map((lead) => [lead, Math.max(...linesOf(lead).map((text) => ofText.get(text) ?? 0))]),
  );
  const usual = [...ofLead.values()].sort((a, b) => b - a).slice(0, USUAL_LEADS);
  const baseline = usual.reduce((sum, each) => sum + each, 0) / usual.length;
  return leads.map((lead) =>
    ofLead.has(lead) ? { ...lead, nearness: (ofLead.get(lead) as number) - baseline } : lead,
  );
}
