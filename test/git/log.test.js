import { expect, test } from "vitest";
import { lineCounts } from "../../src/git/log/line-counts.js";
import { pickaxe } from "../../src/git/log/pickaxe.js";
import { streamTouching } from "../../src/git/log/summaries.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";

test.runIf(process.platform !== "win32")("a path with a line break narrows a log as any other does", async () => {
  const repo = makeRepo(["a\nb.js", "c.js", "other.js"].map((path) => ({ message: "Add", files: { [path]: "x\n" } })));
  const [repository, tip] = [await workspaceOf(repo).repository(), repo.commits[2]];
  for (const paths of [["a\nb.js"], ["a\nb.js", "c.js"]]) {
    const ids = repo.commits.slice(0, paths.length);
    const touching = [];
    for await (const { id } of streamTouching(repository, [tip], paths)) touching.unshift(id);
    expect(touching).toEqual(ids);
    expect(await pickaxe(repository, { text: "x", tip, paths })).toEqual(ids);
    const counts = await lineCounts(repository, repo.commits, paths);
    expect([...counts.values()].flat().map(({ path }) => path)).toEqual(paths);
  }
});
