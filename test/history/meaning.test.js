import { describe, expect, test } from "vitest";
import { cli, library, storedReceipt } from "../support/doors.js";
import { realModel } from "../support/model.js";
import { makeRepo } from "../support/repo.js";

const MESSAGES = [
  "Shrink photos before sending\n\nThey took minutes on a phone, because the originals are enormous.",
  "Fix the invoice total",
  "Translate the settings page",
];
const project = () => makeRepo(MESSAGES.map((message, i) => ({ message, files: { [`${i}.js`]: `${i}\n` } })));
const SEMANTIC = { semantic: true, embedder: realModel };

describe.skipIf(!realModel)("with a real model", () => {
  test("search_history finds a commit that shares no word with the query, and nothing for nonsense", async () => {
    const repo = project();
    const query = "smaller pictures";
    expect((await library(repo).searchHistory({ query })).citations).toEqual([]);
    const wherefore = library(repo, SEMANTIC);
    const found = await wherefore.searchHistory({ query });
    expect(found.citations[0].commit).toBe(repo.commits[0]);
    expect(JSON.stringify(storedReceipt(repo, found))).toContain('"meaning"');
    expect((await wherefore.searchHistory({ query: "volcano" })).citations).toEqual([]);
    expect((await wherefore.searchHistory({ query, path: "1.js" })).citations).toEqual([]);
    expect(await library(repo, SEMANTIC).searchHistory({ query })).toEqual(found);
  });

  test("index embeds ahead of time, and a new commit embeds only itself", async () => {
    const repo = project();
    const index = async () =>
      JSON.parse((await cli(repo, ["index", "--json", "--semantic", "--embedder", realModel])).stdout);
    expect((await index()).meaning).toEqual({ commits: 3, added: 3 });
    repo.commit("One more");
    expect((await index()).meaning).toEqual({ commits: 4, added: 1 });
  });
});

test("without the model, words still answer and a gap says how to get it", async () => {
  const found = await library(project(), { semantic: true }).searchHistory({ query: "shrink photos" });
  expect(found.citations).toHaveLength(1);
  expect(found.gaps).toEqual([{ kind: "unavailable", detail: expect.stringContaining("index --semantic") }]);
});
