// A GitHub on loopback that holds merged pull requests and nothing else.
import { once } from "node:events";
import { createServer } from "node:http";

const REPO = "acme/queues";
const DATE = "2023-12-01T10:00:00Z";
const NO_LINKED_ISSUES = { data: { repository: { pullRequest: { closingIssuesReferences: { nodes: [] } } } } };

/** What can go wrong with a request. */
export const FAILURES = {
  error: (response) => response.writeHead(502).end(),
  drop: (response) => response.destroy(),
  cutShort: (response) => response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy()),
  hang: () => {},
  rateLimit: (response) => response.writeHead(429).end(),
};

/** `failure` gives one of `FAILURES` for a request, or nothing to have it answered. */
export async function withForge(failure, work) {
  const pulls = [];
  const tally = { requests: 0, failed: 0 };
  const server = createServer((request, response) => {
    const fail = failure();
    tally.requests++;
    if (fail) {
      tally.failed++;
      return fail(response);
    }
    const body = answerTo(request.url.split("?")[0], pulls);
    response.writeHead(body ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(body ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const pullUrl = (number) => `${url}/${REPO}/pull/${number}`;
  const addPull = ({ number, title, body, commit }) =>
    pulls.push({
      number,
      title,
      body,
      html_url: pullUrl(number),
      merge_commit_sha: commit,
      created_at: DATE,
      updated_at: DATE,
      merged_at: DATE,
      comments: 0,
      commits: 1,
      changed_files: 1,
      pull_request: {},
      base: { repo: { full_name: REPO } },
    });
  const env = { GITHUB_API_URL: url, GITHUB_TOKEN: "token-for-the-fake" };
  try {
    return await work({ remote: `${url}/${REPO}.git`, env, tally, addPull, pullUrl });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

function answerTo(path, pulls) {
  if (path === "/graphql") return NO_LINKED_ISSUES;
  if (path === "/search/issues") return { incomplete_results: false, items: [] };
  if (path === `/repos/${REPO}`) return { full_name: REPO };
  const [, kind, id, part] = /^\/repos\/\w+\/\w+\/(\w+)\/(\w+)(?:\/(\w+))?$/.exec(path) ?? [];
  if (kind === "commits") return pulls.filter((pull) => pull.merge_commit_sha === id);
  const pull = pulls.find(({ number }) => String(number) === id);
  return pull && (part ? [] : pull);
}
