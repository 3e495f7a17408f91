import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadTokenCounter, TOKENIZERS } from "../../src/text/tokens.js";

describe.each(TOKENIZERS)("%s counts are gpt-tokenizer's", async (name) => {
  const { countTokens } = await import(`gpt-tokenizer/encoding/${name}`);
  const count = await loadTokenCounter(name);
  const check = (text) => {
    expect(count(text)).toBe(countTokens(text, { disallowedSpecial: new Set() }));
  };

  test("on generated text", () => {
    const unit = fc.oneof(
      fc.constantFrom("\n", "\n", " ", "  ", "\t", "\r", "/", "};", "'s", "'", "12", "The", "URL", "x", "_", "\ufeff"),
      fc.constantFrom("<|endoftext|>", "検索", "😀", "é", "e\u0301", "\ud800", "\u00a0", "\u0085", "\ufffd"),
      fc.string({ unit: "binary", maxLength: 2 }),
      fc.string({ maxLength: 6 }),
    );
    fc.assert(fc.property(fc.string({ unit, maxLength: 30, size: "max" }), check), { seed: 1, numRuns: 3000 });
  });

  test("on ASCII, which has patterns of its own", () => {
    const unit = fc.oneof(
      fc.constantFrom(..."\n \n\t\r/'sLlA1".split("")),
      fc.string({ unit: "binary-ascii", maxLength: 2 }),
    );
    fc.assert(fc.property(fc.string({ unit, maxLength: 30, size: "max" }), check), { seed: 2, numRuns: 5000 });
  });

  test("on real files", () => {
    for (const path of ["package-lock.json", "LICENSE", "src/text/secrets.ts"]) check(readFileSync(path, "utf8"));
  });

  test("on long unbroken runs", () => {
    for (const length of [999, 1000, 1001, 20_000])
      for (const unit of ["_", " ", "a", "検"]) check(unit.repeat(length));
  });
});
