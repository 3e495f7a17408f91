/** Token counting. A vocabulary takes longer to load than the rest of the program, so it is loaded on first use. */
export const TOKENIZERS = ["o200k_base", "cl100k_base"] as const;
export type TokenizerName = (typeof TOKENIZERS)[number];
export type TokenCounter = (text: string) => number;

/** Without this, `<|endoftext|>` in a source file throws. */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export async function loadTokenCounter(name: TokenizerName): Promise<TokenCounter> {
  const { countTokens } = await (name === "o200k_base"
    ? import("gpt-tokenizer/encoding/o200k_base")
    : import("gpt-tokenizer/encoding/cl100k_base"));
  return (text) => countTokens(text, AS_PLAIN_TEXT);
}
