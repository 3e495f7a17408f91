import fc from "fast-check";
import { expect, test } from "vitest";
import { parseParents } from "../../src/git/ancestors.js";
import { parseIndex, parseRawDiff } from "../../src/git/worktree/staging.js";

test("git's listings are read whatever the names in them, and a cut or damaged one yields no false entry", () => {
  const [old, now] = ["a".repeat(40), "b".repeat(40)];
  const name = fc.string({ unit: fc.constantFrom("a", " ", "\n", ":", "é", "  ctime: 1:2\n", "H "), minLength: 1 });
  const property = fc.property(fc.array(name), fc.nat(400), fc.string({ unit: "binary" }), (paths, cut, noise) => {
    const raw = paths.map((path) => `:100644 100755 ${old} ${now} M\0${path}\0`).join("");
    const index = paths
      .map((path) => `H ${path}\0  ctime: 1:2\n  mtime: 3:4\n  dev: 5\tino: 6\n  size: 7\tflags: 0\n`)
      .join("");
    expect(parseRawDiff(raw)).toEqual(paths.map((path) => ({ path, before: old, after: now })));
    expect(parseIndex(index)).toEqual(paths.map((path) => ({ path, isSparse: false, stamp: "1 3 7" })));
    for (const { path } of [...parseRawDiff(raw.slice(0, cut)), ...parseIndex(index.slice(0, cut))])
      expect(paths).toContain(path);
    expect(parseParents([`?${noise}`, `${now} ${old}`, now.slice(0, cut % 40)])).toEqual([[now, [old]]]);
    expect([...parseRawDiff(`?${noise}`), ...parseIndex(`?${noise}`)]).toEqual([]);
  });
  fc.assert(property, { seed: 20_240_302, numRuns: 500 });
});
