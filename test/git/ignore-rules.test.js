import { expect, test } from "vitest";
import { ignoredIn } from "../../src/git/worktree/ignore-rules.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";

test("a file that stops being tracked is ignored from then on", async () => {
  const repo = makeRepo([{ message: "start", files: { ".env": "KEY=1" } }]);
  repo.write({ ".gitignore": ".env" });
  const repository = await workspaceOf(repo).repository();
  expect(await ignoredIn(repository, [".env"])).toEqual([]);
  repo.git("rm", "-q", "--cached", ".env");
  expect(await ignoredIn(repository, [".env"])).toEqual([".env"]);
});
