import { expect, test } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { ChangeGraph } from "../../src/git/log/change-graph.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";

/** Asks until the graph has been read. */
async function logOf(graph, from, path) {
  for (let tries = 0; tries < 20; tries++) {
    const rows = await graph.logOf(from, path, new Call().signal);
    if (rows) return rows.map(([commit, parents]) => [commit, ...parents].join(" "));
  }
}

test("the graph gives git's own log of a file, through merges, a rename and a new commit", async () => {
  const repo = makeRepo([{ message: "start", files: { both: "1\n\n\n\n2\n", side: "1", old: "old", back: "1" } }]);
  repo.git("checkout", "-qb", "side");
  repo.commit("side", { both: "one\n\n\n\n2\n", side: "2", "new/M": "1" });
  repo.git("checkout", "-q", "main");
  repo.commit("main", { both: "1\n\n\n\ntwo\n", old: null, renamed: "old", back: null });
  repo.commit("empty");
  repo.git("merge", "-q", "--no-ff", "side", "-m", "merge");
  const graph = new ChangeGraph(await workspaceOf(repo).repository());
  for (const files of [{ back: "2" }, { both: "3" }]) {
    const tip = repo.commit("later", files);
    for (const path of ["both", "side", "renamed", "back", "new/M"]) {
      const [first, ...rest] = repo.git("rev-list", "--parents", "--remove-empty", tip, "--", path).split("\n");
      const rows = await logOf(graph, tip, path);
      expect([rows[0], rows.slice(1).sort()], path).toEqual([first, rest.sort()]);
    }
  }
});
