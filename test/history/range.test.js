// A range with no query, and a pull request opened by its number.
import { expect, test } from "vitest";
import { cli, library } from "../support/doors.js";
import { onGitHub } from "../support/github.js";
import { makeRepo } from "../support/repo.js";

const REASON = "We wait at random because otherwise all clients reconnect in the same second and overload the gateway.";

function released() {
  const repo = makeRepo([{ message: "Start", files: { "src/a.js": "a\n" } }]);
  const merge = (branch, message, work) => {
    const base = repo.git("branch", "--show-current");
    repo.git("checkout", "--quiet", "-b", branch);
    work();
    repo.git("checkout", "--quiet", base);
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", branch);
    return repo.commit(message);
  };
  repo.git("tag", "v1.0.0");
  merge("develop", "Merge branch 'develop'", () => {
    merge("jitter", "Merge pull request #12 from acme/jitter\n\nAdd jitter", () => {
      repo.commit(`Randomise the wait\n\n${REASON}`, { "src/retry.js": "jitter();\n" });
      repo.commit("Review", { "src/retry.js": "fullJitter();\n" });
    });
    repo.commit("Drop the legacy flag (#123)\n\nCloses #7", { "src/a.js": "b\n" });
  });
  repo.commit("Bump lodash from 4.1.0 to 4.2.0", { "package.json": "{}\n" });
  repo.commit("Mend a typo", { "README.md": "Hello\n" });
  repo.git("tag", "v1.1.0");
  return repo;
}

test("a range is told by pull request, with reasons, and routine changes are counted", async () => {
  const repo = released();
  const workspace = library(repo);
  const listed = await workspace.searchHistory({ range: "v1.0.0..v1.1.0" });
  expect(listed.changes).toMatchObject([
    { subject: "Drop the legacy flag (#123)", pullRequest: 123, commits: 1, release: "v1.1.0" },
    { subject: "Add jitter", pullRequest: 12, commits: 2, reason: { quote: REASON, commit: repo.commits[1] } },
  ]);
  expect(listed.text).toContain("routine: 1 dependencies, 1 docs");
  expect(listed.text).toContain("2 changes in 5 commits");
  expect((await cli(repo, ["verify", listed.receipt.id])).code).toBe(0);
  const ofPath = await workspace.searchHistory({ range: "v1.0.0..", path: "src/retry.js" });
  expect(ofPath.changes).toMatchObject([{ pullRequest: 12 }]);
});

test("a title that has its pull request's number is not given it twice", async () => {
  const repo = makeRepo([{ message: "Merge #12: Add jitter", files: { "a.js": "jitter();\n" } }]);
  const { changes, text } = await library(repo).searchHistory({ since: "2020-01-01" });
  expect([changes[0].pullRequest, text.match(/#12/g).length]).toEqual([12, 1]);
});

test("a change whose subject only starts like a routine one is listed", async () => {
  const subjects = [
    "Update version check for old servers",
    "Updated recursive group search",
    "Bump the npm group with 2 updates",
    "Bump version",
  ];
  const repo = makeRepo(subjects.map((message, i) => ({ message, files: { "a.js": `${i}\n` } })));
  const listed = await library(repo).searchHistory({ since: "2020-01-01" });
  expect([listed.changes.length, listed.routine]).toEqual([2, { dependencies: 1, release: 1 }]);
});

test("a number opens its thread, whose reason a range then quotes without a request", async () => {
  const repo = makeRepo([{ message: "Start" }, { message: "Add jitter (#12)", files: { "a.js": "a\n" } }]);
  await onGitHub(repo, [{ number: 12, commits: [repo.commits[1]], body: REASON }]);
  const online = library(repo, { offline: false });
  const { opened } = await online.searchHistory({ query: "https://github.com/acme/widgets/pull/12" });
  expect(opened).toMatchObject({
    change: { commit: repo.commits[1] },
    post: { quote: expect.stringContaining(REASON) },
  });
  expect((await online.searchHistory({ query: "https://github.com/other/widgets/pull/12" })).opened).toBeUndefined();
  const listed = await library(repo).searchHistory({ range: "HEAD~1.." });
  expect([listed.changes[0].reason.quote, listed.gaps]).toEqual([REASON, []]);
});

test("a reason in one very long sentence is quoted whole", async () => {
  const reason = `${REASON.slice(0, -1)}${", and then they all retry".repeat(9)}.`;
  const repo = makeRepo([{ message: `Wait\n\n${reason} See above.`, files: { "a.js": "a\n" } }]);
  expect((await library(repo).searchHistory({ path: "a.js" })).citations).toMatchObject([{ quote: reason }]);
});

test("a small budget keeps the changes that matter most", async () => {
  const repo = makeRepo([{ message: "Start" }, { message: "feat!: drop the old flag", files: { "a.js": "0\n" } }]);
  for (let i = 1; i <= 20; i++) repo.commit(`Adjust setting number ${i}`, { "a.js": `${i}\n` });
  const listed = await library(repo).searchHistory({ range: `${repo.commits[0]}..`, budgetTokens: 300 });
  expect(listed.changes.at(-1).subject).toBe("feat!: drop the old flag");
  expect(listed.gaps).toMatchObject([{ kind: "overBudget" }]);
  expect(listed.text).toContain(`${listed.changes.length} of 21 changes`);
});

test("a number opens its pull request, or the commits that name it", async () => {
  const repo = released();
  const workspace = library(repo);
  const open = async (query) => (await workspace.searchHistory({ query })).opened;
  const pull = await open("#12");
  expect(pull.change.commit).toBe(repo.commits[3]);
  expect(pull.others.map(({ subject }) => subject)).toEqual(["Randomise the wait", "Review"]);
  expect(pull.files.at(-1).diff.quote).toContain("+fullJitter();");
  expect(await open("12")).toEqual(pull);
  expect((await open("issue 7")).others).toMatchObject([{ commit: repo.commits[4] }]);
  expect([await open("7"), await open("#99")]).toEqual([undefined, undefined]);
});
