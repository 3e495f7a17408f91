/**
 * A static model: a text's vector is the sum of its tokens' rows in one table. The table is a Model2Vec model's, or
 * the word table of a sentence transformer, whose layers are then not run.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { sha256 } from "../evidence/hash.js";
import { partsOf, wordsOf } from "../text/terms.js";
import type { Model } from "./embedder-model.js";
import type { ModelFolder } from "./embedder-files.js";
import { readTensor } from "./safetensors.js";

/** Part of the embedder's id: raise it when the same model and text would give another vector. */
const POOLING_VERSION = 1;
/** The sum over a longer text says little about any part of it. */
const LONGEST_TEXT_CHARS = 4000;
const LONGEST_WORD_CHARS = 100;
const REMEMBERED_WORDS = 100_000;
const FINGERPRINT_VALUES = 2 ** 16;

export async function loadStaticModel({ dir, weights }: ModelFolder): Promise<Model> {
  const path = join(dir, weights);
  const table = readTensor(path, /^embeddings$|^embedding\.weight$|(^|\.)word_embeddings\.weight$/);
  const dimensions = table?.shape[1];
  if (!table || !dimensions) throw new Error("it has no table of token vectors");
  // Model2Vec may keep a weight for each token apart from its row, and let tokens share rows.
  const weightOf = readTensor(path, /^weights$/)?.values;
  const rowOf = readTensor(path, /^mapping$/)?.values;
  const tokenizerJson = readFileSync(join(path, "..", "tokenizer.json"), "utf8");
  const tokensOf = await wordTokenizer(tokenizerJson);
  const { values } = table;

  function vectorOf(text: string): Float32Array {
    const counts = new Map<number, number>();
    for (const word of wordsOf(text.slice(0, LONGEST_TEXT_CHARS))) {
      for (const token of tokensOf(word)) counts.set(token, (counts.get(token) ?? 0) + 1);
    }
    const sum = new Float32Array(dimensions as number);
    for (const [token, count] of counts) {
      // The root keeps a name that code repeats from drowning the rest.
      const weight = Math.sqrt(count) * (weightOf?.[token] ?? 1);
      const start = (rowOf?.[token] ?? token) * sum.length;
      if (start >= values.length) continue;
      for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + weight * (values[start + i] as number);
    }
    return toUnitLength(sum);
  }

  const sample = sha256(new Uint8Array(values.slice(-FINGERPRINT_VALUES).buffer));
  return {
    id: sha256(`static ${POOLING_VERSION} ${values.length} ${sample} ${tokenizerJson}`).slice(0, 16),
    dimensions,
    vectorOf,
  };
}

/** Tokenizing costs far more than summing, and words repeat, so each word is tokenized once. */
async function wordTokenizer(tokenizerJson: string): Promise<(word: string) => readonly number[]> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const description = JSON.parse(tokenizerJson) as { model: { unk_token?: string; unk_id?: number } };
  const tokenizer = new Tokenizer(description, {});
  // A Unigram model gives its unknown token by number, and the others by name.
  const unknown = description.model.unk_id ?? tokenizer.token_to_id(description.model.unk_token ?? "");
  const known = new LRUCache<string, readonly number[]>({ max: REMEMBERED_WORDS });
  return (word) => {
    if (word.length > LONGEST_WORD_CHARS) return [];
    let tokens = known.get(word);
    if (!tokens) {
      const ids: number[] = tokenizer.encode(partsOf(word).join(" "), { add_special_tokens: false }).ids;
      tokens = ids.filter((id) => id !== unknown);
      known.set(word, tokens);
    }
    return tokens;
  };
}

function toUnitLength(vector: Float32Array): Float32Array {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += (vector[i] as number) ** 2;
  const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] as number) * scale;
  return vector;
}
