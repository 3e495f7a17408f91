/** Which optional services are set and, only when asked, whether each answers. No value or reply is ever shown. */
import { CouldNotLook } from "../evidence/call.js";
import type { Environment } from "../git/run.js";
import { namedGitHub } from "../forge/github/server.js";
import { namedForges, namedJira } from "../forge/servers/named.js";
import type { Server } from "../forge/services.js";
import { exchange } from "../forge/client/transport.js";
import { claudeClient } from "../models/claude.js";
import { Network } from "../network/network.js";
import { requesterFor } from "../store/upstash-requester.js";
import type { Settings } from "../workspace/settings.js";
import type { Diagnosis } from "./doctor-checks.js";

type Probe = { env: Environment; network: Network; signal: AbortSignal };
type OptionalService = {
  name: string;
  /** It is set if any of these is. */
  variables: string[];
  without: string;
  /** A request that is free and sends nothing of the user's but the key. Throws or gives false on failure. */
  answers: (probe: Probe) => Promise<boolean>;
};

const WAIT_MS = 5000;

const SERVICES: readonly OptionalService[] = [
  {
    name: "GitHub",
    variables: ["GITHUB_TOKEN", "GH_TOKEN", "GITHUB_API_URL"],
    without: "uses `gh auth token`, else 60 requests an hour",
    answers: (probe) => forgesAnswer([namedGitHub(probe.env)], "/meta", probe),
  },
  {
    name: "GitLab",
    variables: ["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "GITLAB_HOST"],
    without: "reads public merge requests and issues, but not their comments",
    answers(probe) {
      const servers = namedForges(probe.env).filter(({ service }) => service === "gitlab");
      return forgesAnswer(servers, servers[0]?.authorization ? "/user" : "/projects?per_page=1", probe);
    },
  },
  {
    name: "Gitea",
    variables: ["GITEA_URL", "GITEA_TOKEN", "FORGEJO_URL", "FORGEJO_TOKEN", "CODEBERG_TOKEN"],
    without: "reads public repositories on Codeberg, and on hosts named gitea.* or forgejo.*",
    async answers(probe) {
      for (const name of ["GITEA", "FORGEJO"]) {
        if (probe.env[`${name}_TOKEN`] && !probe.env[`${name}_URL`])
          throw new CouldNotLook("unavailable", `${name}_TOKEN is sent nowhere; set ${name}_URL`);
      }
      const servers = namedForges(probe.env).filter(
        ({ service, tokenVariables, authorization }) =>
          service === "gitea" && (authorization || tokenVariables !== "CODEBERG_TOKEN"),
      );
      return forgesAnswer(servers, "/version", probe);
    },
  },
  {
    name: "Jira",
    variables: ["JIRA_URL", "JIRA_USERNAME", "JIRA_API_TOKEN", "JIRA_PERSONAL_TOKEN"],
    without: "a ticket's key is shown as a lead",
    async answers(probe) {
      const jira = namedJira(probe.env);
      return jira !== undefined && forgesAnswer([jira], jira.authorization ? "/myself" : "/serverInfo", probe);
    },
  },
  {
    name: "Claude",
    variables: ["ANTHROPIC_API_KEY"],
    without: "investigate uses its built-in search",
    async answers({ env, network, signal }) {
      const client = await claudeClient(env, network);
      return (await client.models.list({ limit: 1 }, { signal, maxRetries: 0 })).data.length > 0;
    },
  },
  {
    name: "PostgreSQL",
    variables: ["WHEREFORE_POSTGRES_URL"],
    without: "needed only for --store postgres",
    async answers({ env }) {
      const { Client } = await import("pg");
      const client = new Client({
        connectionString: env.WHEREFORE_POSTGRES_URL,
        connectionTimeoutMillis: WAIT_MS,
        query_timeout: WAIT_MS,
      });
      client.on("error", () => {}); // the pending query rejects too
      await client.connect();
      return (await client.query("SELECT 1").finally(() => client.end())).rowCount === 1;
    },
  },
  {
    name: "Upstash",
    variables: ["UPSTASH_VECTOR_REST_URL", "UPSTASH_VECTOR_REST_TOKEN"],
    without: "needed only for --store upstash",
    async answers({ env, network, signal }) {
      const access = { url: env.UPSTASH_VECTOR_REST_URL ?? "", token: env.UPSTASH_VECTOR_REST_TOKEN ?? "", network };
      return Boolean(await requesterFor(access, signal).request({ path: ["info"], body: [] }));
    },
  },
];

export function describeServices({ env, offline }: Settings, online: boolean): Promise<Diagnosis[]> {
  const network = new Network(env);
  return Promise.all(
    SERVICES.map(async ({ name, variables, without, answers }): Promise<Diagnosis> => {
      const set = variables.filter((variable) => env[variable]);
      if (set.length === 0) return { name, status: "not set", detail: without };
      if (!online || offline) return { name, status: "set", detail: set.join(", ") };
      const outcome = await answers({ env, network, signal: AbortSignal.timeout(WAIT_MS) }).catch(
        (error: unknown) => error,
      );
      if (outcome === true) return { name, status: "ok", detail: "answered" };
      if (outcome instanceof CouldNotLook) return { name, status: "failed", detail: outcome.message };
      const remedy = `check ${variables.join(", ")}; ${network.remedyFor(outcome)}`;
      return { name, status: "failed", detail: "refused, or did not answer", remedy };
    }),
  ).finally(() => network.close());
}

/** A sign-in page in front of the API answers 200 too, but not in JSON. */
async function forgesAnswer(servers: readonly Server[], path: string, { network, signal }: Probe): Promise<boolean> {
  const answers = servers.map((server) =>
    exchange(network, server, { url: server.apiUrl + path, authorization: server.authorization }, signal),
  );
  return (await Promise.all(answers)).every(({ status, json }) => status === 200 && json !== undefined);
}
