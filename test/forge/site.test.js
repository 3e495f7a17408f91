import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { askGh } from "../../src/forge/github/token.js";
import { webLinksOf } from "../../src/forge/links.js";
import { leadsIn, pullRequestNamedBy, referencesIn } from "../../src/forge/references.js";
import { parseRemoteUrl } from "../../src/forge/servers/remote-url.js";
import { namedJira } from "../../src/forge/servers/named.js";
import { chooseSites } from "../../src/forge/servers/site.js";
import { workspaceOf } from "../support/internals.js";
import { cleanEnv, makeRepo, tempDir } from "../support/repo.js";

const siteFor = (remotes, env = cleanEnv()) =>
  chooseSites(
    Object.entries(typeof remotes === "string" ? { origin: remotes } : remotes).map(([name, url]) => ({ name, url })),
    env,
  )[0];

describe("remote URLs", () => {
  test.each([
    "https://github.com/acme/widgets",
    "https://www.GitHub.com/acme/widgets.git/",
    "https://x-access-token:hunter2@github.com/acme/widgets.git",
    "git@github.com:acme/widgets.git",
    "org-123@github.com:/acme/widgets",
    "ssh://git@ssh.github.com:443/acme/widgets.git",
    "git://github.com/acme/widgets.git",
    "git@github.com-work:acme/widgets.git",
  ])("%s is acme/widgets on github.com", (url) => {
    expect(siteFor(url)).toMatchObject({
      webUrl: "https://github.com",
      apiUrl: "https://api.github.com",
      isChosen: true,
      repos: ["acme/widgets"],
    });
  });

  test.each([
    "/srv/git/widgets",
    "../acme/widgets",
    "C:/acme/widgets",
    "file:///acme/widgets",
    "ext::ssh github.com acme/widgets",
    "git@bitbucket.org:acme/widgets.git",
    "https://github.com@example.com/acme/widgets",
    "git@github.com:acme/..",
    "https://github.com/acme",
    "https://github.com/acme/group/widgets",
  ])("%s is on no forge", (url) => expect(siteFor(url)).toBeUndefined());

  test("any text gives nothing, or a host and a name that are safe in a request and hold no password", () => {
    const pieces = [
      "https://",
      "ssh://",
      "git@",
      "u:SECRET@",
      "github.com",
      ":",
      "/",
      "acme",
      "..",
      ".git",
      "?",
      "#",
      "%2f",
      "\\",
      "\n",
    ];
    const urls = fc.array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary" })),
    );
    const shapes = fc.tuple(fc.constantFrom("https://u:SECRET@", "ssh://git@", "u:SECRET@"), urls, urls);
    const text = fc.oneof(
      urls.map((parts) => parts.join("")),
      shapes.map(
        ([start, host, name]) =>
          `${start}github.com${host[0] ?? ""}${start.includes("//") ? "/" : ":"}acme/w${name.join("")}`,
      ),
    );
    let parsed = 0;
    const isSafe = (url) => {
      const address = parseRemoteUrl(url);
      if (!address) return;
      parsed++;
      const request = new URL(`https://api.example/repos/${address.repo}/pulls`);
      expect(request.pathname.split("/")).toEqual(["", "repos", ...address.repo.split("/"), "pulls"]);
      expect(address.host).toMatch(/^[\w.-]+(:\d+)?$/);
      expect(JSON.stringify(address)).not.toMatch(/secret/i);
    };
    fc.assert(fc.property(text, isSafe), { seed: 1, numRuns: 5000 });
    expect(parsed).toBeGreaterThan(100);
    expect(parseRemoteUrl("a@".repeat(1e6))).toBeUndefined();
  });

  test("an SSH alias is read from the user's config and what it includes", () => {
    const env = cleanEnv();
    mkdirSync(join(env.HOME, ".ssh", "conf.d"), { recursive: true });
    writeFileSync(
      join(env.HOME, ".ssh", "config"),
      "Include conf.d/*\r\nHost github-lab\r\n  HostName git.example.com\r\n",
    );
    writeFileSync(join(env.HOME, ".ssh", "conf.d", "work"), "Host work* !workshop\n  Hostname=GitHub.com # main\n");
    expect(siteFor("git@work:acme/widgets.git", env).webUrl).toBe("https://github.com");
    expect(siteFor("git@workshop:acme/widgets.git", env)).toBeUndefined();
    expect(siteFor("git@github-lab:acme/widgets.git", env)).toBeUndefined();
  });

  test("upstream comes before origin, and a contributor's remote is left out", () => {
    const on = (repo) => `git@github.com:${repo}.git`;
    const remotes = { ann: on("ann/widgets"), origin: on("me/widgets"), upstream: on("acme/widgets") };
    expect(siteFor(remotes).repos).toEqual(["acme/widgets", "me/widgets"]);
  });

  test("web links follow the remote, also after it changes", async () => {
    const repo = makeRepo([{ message: "start", files: { "a.ts": "1\n" } }]);
    const workspace = workspaceOf(repo);
    expect(await webLinksOf(workspace)).toBeUndefined();
    repo.git("remote", "add", "origin", "https://user:hunter2@github.com/acme/widgets.git");
    const links = await webLinksOf(workspace);
    expect(links.commit("abc")).toBe("https://github.com/acme/widgets/commit/abc");
    expect(links.file("abc", "app/[id]/a #.ts", 3, 5)).toBe(
      "https://github.com/acme/widgets/blob/abc/app/%5Bid%5D/a%20%23.ts#L3-L5",
    );
  });
});

describe.skipIf(process.platform === "win32")("whose token goes where", () => {
  /** Like the real `gh`: a variable wins for any host, and otherwise only a host that the user signed in to has one. */
  async function tokenFor(remote, variables) {
    const bin = tempDir();
    const script = `t="$GH_TOKEN$GITHUB_TOKEN$GH_ENTERPRISE_TOKEN"; [ -n "$t" ] && echo "$t" && exit
      case "$4" in github.com|github.corp.example) echo "stored-for-$4";; *) exit 1;; esac`;
    writeFileSync(join(bin, "gh"), `#!/bin/sh\n${script}\n`);
    chmodSync(join(bin, "gh"), 0o755);
    const env = cleanEnv({ PATH: bin, ...variables });
    const site = siteFor(`https://${remote}/acme/widgets`, env);
    return [site.apiUrl, site.authorization?.split(" ")[1] ?? (await askGh(site, env, new AbortController().signal))];
  }
  const corp = "https://code.corp.example/api/v3";

  test.each([
    ["github.com", { GH_TOKEN: "mine" }, ["https://api.github.com", "mine"]],
    ["github.com", {}, ["https://api.github.com", "stored-for-github.com"]],
    ["code.corp.example", { GITHUB_API_URL: `${corp}/`, GITHUB_TOKEN: "mine" }, [corp, "mine"]],
    ["other.example", { GITHUB_API_URL: corp, GITHUB_TOKEN: "mine" }, [corp, "mine"]],
    ["github.com", { GITHUB_API_URL: corp, GITHUB_TOKEN: "mine" }, ["https://api.github.com", "stored-for-github.com"]],
    [
      "github.corp.example",
      { GITHUB_TOKEN: "mine" },
      ["https://github.corp.example/api/v3", "stored-for-github.corp.example"],
    ],
    [
      "github.other.example",
      { GITHUB_TOKEN: "mine", GH_ENTERPRISE_TOKEN: "ours" },
      ["https://github.other.example/api/v3", undefined],
    ],
    ["other.ghe.com", { GH_TOKEN: "mine" }, ["https://api.other.ghe.com", undefined]],
    ["code.corp.example", { GH_HOST: "code.corp.example", GH_ENTERPRISE_TOKEN: "ours" }, [corp, "ours"]],
  ])("a remote on %s, with %j", async (remote, variables, expected) => {
    expect(await tokenFor(remote, variables)).toEqual(expected);
  });
});

describe("GitLab and Gitea", () => {
  const corp = { GITLAB_HOST: "code.corp.example", GITLAB_TOKEN: "mine" };
  const tea = { GITEA_URL: "https://tea.example:3000/git/", GITEA_TOKEN: "mine" };

  test.each([
    ["git@gitlab.com:a/b/c.git", { GITLAB_TOKEN: "mine" }, "https://gitlab.com/api/v4 a/b/c Bearer mine"],
    ["ssh://git@altssh.gitlab.com:443/a/b", { GITLAB_TOKEN: "mine" }, "https://gitlab.com/api/v4 a/b Bearer mine"],
    ["https://gitlab.other.example/a/b", { GITLAB_TOKEN: "mine" }, "https://gitlab.other.example/api/v4 a/b none"],
    [
      "https://gitlab.com.other.example/a/b",
      { GITLAB_TOKEN: "mine" },
      "https://gitlab.com.other.example/api/v4 a/b none",
    ],
    ["git@ssh.code.corp.example:a/b", corp, "https://code.corp.example/api/v4 a/b Bearer mine"],
    ["http://code.corp.example/a/b", corp, "https://code.corp.example/api/v4 a/b Bearer mine"],
    ["https://gitlab.com/a/b", corp, "https://gitlab.com/api/v4 a/b none"],
    ["https://tea.example:3000/git/a/b.git", tea, "https://tea.example:3000/git/api/v1 a/b Bearer mine"],
    ["ssh://git@tea.example:2222/a/b.git", tea, "https://tea.example:3000/git/api/v1 a/b Bearer mine"],
    ["https://codeberg.org/a/b", tea, "https://codeberg.org/api/v1 a/b none"],
    ["https://codeberg.org/a/b", { CODEBERG_TOKEN: "mine" }, "https://codeberg.org/api/v1 a/b Bearer mine"],
    ["https://gitea.other.example/a/b", { GITEA_TOKEN: "mine" }, "https://gitea.other.example/api/v1 a/b none"],
  ])("the remote %s, with %j", (remote, variables, expected) => {
    const { apiUrl, repos, authorization = "none" } = siteFor(remote, cleanEnv(variables));
    expect(`${apiUrl} ${repos} ${authorization}`).toBe(expected);
  });

  test("an address that is none is named", () => {
    expect(() => siteFor("git@gitlab.com:a/b", cleanEnv({ GITEA_URL: "ftp://x" }))).toThrow("GITEA_URL is not a URL");
  });
});

test.each([
  [{ JIRA_URL: "acme.atlassian.net/jira/software/projects/PAY" }, "https://acme.atlassian.net/rest/api/2"],
  [{ JIRA_URL: " https://corp.example/jira/browse/PAY-1 " }, "https://corp.example/jira/rest/api/2"],
  [{ JIRA_URL: "acme.atlassian.net", JIRA_CLOUD_ID: "1a" }, "https://api.atlassian.com/ex/jira/1a/rest/api/2"],
])("Jira's API, with %j", (env, apiUrl) => expect(namedJira(env).apiUrl).toBe(apiUrl));

describe("leads", () => {
  const gitlab = { host: "corp.example/gitlab", service: "gitlab", jiraHost: "jira.example" };
  const github = { host: "github.com", service: "github" };
  const changeId = `Change-Id: I${"a".repeat(40)}`;

  test.each([
    ["[PAY-123] Merge branch 'feature/OPS_2-7-retry' (PAY-123)", {}, ["PAY-123", "OPS_2-7"]],
    ["UTF-8, SHA-256, ISO-8859-1, CVE-2024-1234, GPL-3.0, pay-1, A-1, TLS-ECDHE-256, RELEASE-1.2", {}, []],
    ["Closes #1\n\nSee merge request a/b/c!1, and !2", gitlab, ["#1", "a/b/c!1", "!2"]],
    ["https://corp.example/gitlab/a/b/c/-/merge_requests/3/diffs#note_9", gitlab, ["a/b/c!3"]],
    ["See https://github.com/a/b/issues/4#issuecomment-1.", gitlab, ["https://github.com/a/b/issues/4"]],
    [
      "https://jira.example/browse/PAY-1 https://x.example/browse/PAY-2",
      gitlab,
      ["PAY-1", "https://x.example/browse/PAY-2"],
    ],
    ["Done !2, GH-3, a/b/c#4", github, ["#3"]],
    ["https://github.com/orgs/acme/discussions/7", github, ["https://github.com/orgs/acme/discussions/7"]],
    ["!2 https://codeberg.org/a/b/pulls/3", { host: "codeberg.org", service: "gitea" }, ["#2", "a/b#3"]],
    [`Fix\n\n${changeId}`, {}, [changeId.replace(":", "")]],
    [`Fix\n\n${changeId}\nReviewed-on: https://review.example/c/p/+/12`, {}, ["https://review.example/c/p/+/12"]],
    ["Fix\n\nDifferential Revision: https://phab.example/D123", {}, ["https://phab.example/D123"]],
  ])("%j", (text, hosts, names) => expect(leadsIn(text, hosts).map(({ name }) => name)).toEqual(names));
});

test("a link that leaves no backlink is a reference, and so is one in an HTML file's own comment", () => {
  expect(referencesIn("<!-- See https://redirect.github.com/a/b/pull/1, and #2 -->\n", "github.com")).toMatchObject([
    { repo: "a/b", number: 1 },
    { number: 2 },
  ]);
});

test("references are found in prose, and not in a template's hints, code or another host's links", () => {
  const text = `FIXES: #1, see GH-2 and other/lib#3. Closes https://github.com/acme/widgets/discussions/4#top
    <!-- Fixes #5 --> \`#6\` &#7; #8a8a8a https://example.com/acme/widgets/issues/9 https://example.com/page#10`;
  expect(referencesIn(text, "github.com")).toEqual([
    { number: 1, closes: true },
    { number: 2, closes: false },
    { repo: "other/lib", number: 3, closes: false },
    { repo: "acme/widgets", number: 4, kind: "discussion", closes: true },
  ]);
});

test.each([
  ["Add jitter (#12)\n\nFixes #7", { number: 12 }],
  ["Merge pull request #12 from acme/jitter", { number: 12 }],
  ["Merge pull request 'Fix #7' (#12) from jitter into main", { number: 12 }],
  ["Merged in jitter (pull request #12)", { number: 12 }],
  ["Merged PR 12: Add jitter", { number: 12 }],
  ["Merge acme/gui#12: Add jitter", { repo: "acme/gui", number: 12 }],
  ["Merge branch 'jitter'\n\nSee merge request acme/web/app!12", { repo: "acme/web/app", mark: "!", number: 12 }],
  ["Fix #7, as (#12) did", undefined],
])("the pull request that %j names is %j", (message, ref) => {
  expect(pullRequestNamedBy(message)).toEqual(ref);
});
