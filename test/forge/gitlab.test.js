import { describe, expect, test } from "vitest";
import { webLinksOf } from "../../src/forge/links.js";
import { AFTER, AT, BEFORE, LINE, REASON, visitForge, shownIn, WITH_REASON } from "../support/backoff.js";
import { cli, library } from "../support/doors.js";
import { onGitLab, TOKEN } from "../support/gitlab.js";
import { makeRepo } from "../support/repo.js";

/** The head of a branch that was squashed, and so is in no clone. */
const DRAFT = "d".repeat(40);
const onLine = (head_sha, fields) => ({ head_sha, new_path: "retry.js", old_path: "retry.js", new_line: 2, ...fields });

/** `threads` gets the commit that added the line. */
async function story({ message = "update", threads, ...options }) {
  const repo = makeRepo([
    { message: "start", files: { "retry.js": BEFORE } },
    { message, files: { "retry.js": AFTER } },
  ]);
  const gitlab = await onGitLab(repo, threads(repo.commits[1]), options);
  return { repo, gitlab, trace: () => library(repo, { offline: false }).traceLine(AT) };
}
const merged = (fields) => (commit) => [{ iid: 12, commits: [commit], ...fields }];
const online = (repo, args) => cli(repo, args, { offline: false });

describe("the reason is found in", () => {
  test.each(["", "/gitlab"])("the merge request of a project in a subgroup, served under %j", async (base) => {
    const { repo, gitlab, trace } = await story({ base, threads: merged({ description: REASON }) });
    const report = await trace();
    const url = `${gitlab.webUrl}/-/merge_requests/12`;
    expect(report).toMatchObject({
      gaps: [],
      reasons: [{ kind: "pull_request", quote: WITH_REASON, url, author: "ann" }],
    });
    expect(report.searched).toContain("MR !12");
    expect(gitlab.requests.map(({ headers }) => headers.authorization)).toContain(`Bearer ${TOKEN}`);
    const links = await webLinksOf((await visitForge(repo)).workspace);
    expect(links.file("abc", "retry.js", 1, 2)).toBe(`${gitlab.webUrl}/-/blob/abc/retry.js#L1-2`);
  });

  test("a review of a draft that only the server has, which verify then reads again", async () => {
    const notes = [{ body: REASON, position: onLine(DRAFT, { new_line: 3 }) }];
    const { repo, gitlab, trace } = await story({
      files: { [`${DRAFT}:retry.js`]: `// draft\n${AFTER}` },
      threads: (commit) => [{ iid: 12, commits: [DRAFT], merge: { squash_commit_sha: commit }, discussions: [notes] }],
    });
    const { receipt, ...report } = await trace();
    expect(shownIn(report)[0]).toMatchObject({ kind: "review", url: `${gitlab.webUrl}/-/merge_requests/12#note_100` });
    expect((await online(repo, ["verify", receipt.id])).code).toBe(0);
    notes[0].body = "Never mind.";
    expect((await online(repo, ["verify", receipt.id])).stdout).toContain("changed");
    expect(gitlab.requests.filter(({ url }) => url.pathname.includes("/files/"))).toHaveLength(1);
  });

  test("the issue that it closes, which has the same number", async () => {
    const threads = (commit) => [...merged({ closes: [12, "PAY-1"] })(commit), { iid: 12, description: REASON }];
    const { gitlab, trace } = await story({ threads });
    expect(await trace()).toMatchObject({
      gaps: [],
      reasons: [{ kind: "issue", url: `${gitlab.webUrl}/-/issues/12` }],
    });
  });
});

test("notes keep their lines and their conversation over many pages, with no event and with bots marked", async () => {
  const { repo } = await story({
    threads: (commit) => {
      const range = onLine(commit, { line_range: { start: { new_line: 1 } } });
      const removed = { base_sha: commit, old_path: "retry.js", new_path: "retry.js", old_line: 3, new_line: null };
      const discussions = [
        [{ body: "Why?", position: range }, { body: "changed this line", system: true }, "Because."],
        [{ body: "Gone?", position: removed }],
        [{ body: "Lost draft.", position: onLine(DRAFT) }],
        [{ body: "Coverage fell.", user: "project_5_bot_1f2e" }],
        ...Array.from({ length: 150 }, (_, i) => [`note ${i}`]),
      ];
      return merged({ discussions })(commit);
    },
  });
  const { read, call } = await visitForge(repo);
  const [, question, answer, onRemoved, onLost, bot, ...rest] = await read({ number: 12, mark: "!" });
  expect(question.onCode).toEqual({ path: "retry.js", lines: [BEFORE.split("\n")[0], LINE], above: [] });
  expect(answer).toMatchObject({ onCode: question.onCode, conversation: expect.stringMatching(/^d+0$/) });
  expect([onRemoved.onCode.lines, onLost.onCode.lines]).toEqual([["  return delay;"], []]);
  expect([bot.isBot, rest.length, call.gaps]).toEqual([true, 150, []]);
});

test("a commit that was never pushed has no merge request, and no gap", async () => {
  expect((await (await story({ threads: () => [] })).trace()).gaps).toEqual([]);
});

test("with no token the description is read, and the gap says that comments need one", async () => {
  const { repo } = await story({ token: null, threads: merged({ discussions: [[REASON]] }) });
  const { read, call } = await visitForge(repo);
  expect(await read({ number: 12, mark: "!" })).toHaveLength(1);
  expect(call.gaps).toMatchObject([{ detail: "reading the comments of MR !12 needs a token; set GITLAB_TOKEN" }]);
});

test.each([
  [{ status: 429, headers: { "retry-after": "60" } }, "rateLimited"],
  [{ status: 408 }, "timeout"],
  [{ status: 401 }, "unavailable"],
  [{ status: 404 }, "unavailable"],
  [{ body: "<html>" }, "unavailable"],
  ["hang", "timeout"],
])("after %j the local answer comes with a gap that names GitLab", async (reply, kind) => {
  const { repo, gitlab, trace } = await story({ threads: merged({}) });
  gitlab.intercept = () => reply;
  const { origin, gaps } = await trace();
  expect([origin.commit, gaps]).toEqual([repo.commits[1], [{ kind, detail: expect.stringContaining("GitLab") }]]);
});

test("a search finds descriptions and comments", async () => {
  const threads = () => [
    { iid: 1, description: "jitter" },
    { iid: 1, commits: [DRAFT], discussions: [["More jitter."]] },
    { iid: 2 },
  ];
  const { forge } = await visitForge((await story({ threads })).repo);
  expect((await forge.search(["jitter"])).map(({ thread }) => thread)).toEqual(["issue #1", "MR !1"]);
});

test("index --gitlab reads every page, then only what changed, and serves --offline", async () => {
  const issues = Array.from({ length: 101 }, (_, i) => ({ iid: i + 1 }));
  const { repo } = await story({ threads: (commit) => [...merged({ description: REASON })(commit), ...issues] });
  expect((await online(repo, ["index", "--gitlab"])).stdout).toContain("gitlab: 102 new or changed threads read");
  Object.assign(issues[0], { discussions: [["The thundering herd is back."]], updatedAt: "2024-02-01T00:00:00.000Z" });
  expect((await online(repo, ["index", "--gitlab"])).stdout).toContain("gitlab: 1 new or changed thread read");
  expect((await library(repo).searchHistory({ query: "thundering herd" })).citations).toHaveLength(1);
  expect(await library(repo).traceLine(AT)).toMatchObject({ gaps: [], reasons: [{ quote: WITH_REASON }] });
  expect(await online(repo, ["index", "--github"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("use --gitlab"),
  });
});

test("a project whose issues are turned off is searched and read ahead with no gap, and the doctor reaches its server", async () => {
  const { repo } = await story({ hasIssues: false, threads: merged({ description: "jitter" }) });
  const { forge, call } = await visitForge(repo);
  expect([await forge.search(["jitter"]), call.gaps]).toMatchObject([[{ thread: "MR !12" }], []]);
  expect(await online(repo, ["index", "--gitlab"])).toMatchObject({ code: 0 });
  expect((await online(repo, ["doctor", "--online"])).stdout).toMatch(/ok +GitLab +answered/);
});

test("a listed commit that names issue #12 does not get the reason of merge request !12", async () => {
  const { repo } = await story({ message: "Wait longer (#12)", threads: merged({ description: REASON }) });
  repo.git("checkout", "--quiet", "-b", "topic");
  repo.commit("update", { "other.js": "other();\n" });
  repo.git("checkout", "--quiet", "main");
  repo.git("merge", "--quiet", "--no-ff", "--no-commit", "topic");
  repo.commit("Merge branch 'topic' into 'main'\n\nAdd jitter\n\nSee merge request acme/platform/widgets!12");
  await online(repo, ["index", "--gitlab"]);
  const { changes, text } = await library(repo).searchHistory({ range: `${repo.commits[0]}..` });
  expect(changes.map(({ subject, reason }) => [subject, reason?.kind])).toEqual([
    ["Add jitter", "pull_request"],
    ["Wait longer (#12)", undefined],
  ]);
  expect(text).toContain("!12");
});
