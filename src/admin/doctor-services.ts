/** Which optional services are set and, only when asked, whether each answers. No value or reply is ever shown. */
import type { Environment } from "../git/run.js";
import type { Settings } from "../workspace/settings.js";
import type { Diagnosis } from "./doctor.js";

type Service = {
  name: string;
  /** It is set if any of these is. */
  variables: string[];
  without: string;
  /** A request that is free and sends nothing of the user's but the key. Throws or gives false on failure. */
  answers: (env: Environment, signal: AbortSignal) => Promise<boolean>;
};

const WAIT_MS = 5000;

const SERVICES: readonly Service[] = [
  {
    name: "GitHub",
    variables: ["GITHUB_TOKEN", "GH_TOKEN", "GITHUB_API_URL"],
    without: "uses `gh auth token`, else 60 requests an hour",
    answers: (env, signal) =>
      get(env.GITHUB_API_URL || "https://api.github.com", "/meta", env.GITHUB_TOKEN || env.GH_TOKEN, signal),
  },
  {
    name: "Claude",
    variables: ["ANTHROPIC_API_KEY"],
    without: "investigate uses its built-in search",
    async answers(env, signal) {
      const { Anthropic } = await import("@anthropic-ai/sdk");
      const baseURL = env.ANTHROPIC_BASE_URL || "https://api.anthropic.com";
      const client = new Anthropic({
        apiKey: env.ANTHROPIC_API_KEY,
        baseURL,
        maxRetries: 0,
        logLevel: "off",
        openTelemetry: false,
      });
      return (await client.models.list({ limit: 1 }, { signal })).data.length > 0;
    },
  },
  {
    name: "PostgreSQL",
    variables: ["WHEREFORE_POSTGRES_URL"],
    without: "needed only for --store postgres",
    async answers(env) {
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
    answers: (env, signal) => get(env.UPSTASH_VECTOR_REST_URL ?? "", "/info", env.UPSTASH_VECTOR_REST_TOKEN, signal),
  },
];

export function describeServices({ env, offline }: Settings, online: boolean): Promise<Diagnosis[]> {
  return Promise.all(
    SERVICES.map(async ({ name, variables, without, answers }): Promise<Diagnosis> => {
      const set = variables.filter((variable) => env[variable]);
      if (set.length === 0) return { name, status: "not set", detail: without };
      if (!online || offline) return { name, status: "set", detail: set.join(", ") };
      if (await answers(env, AbortSignal.timeout(WAIT_MS)).catch(() => false))
        return { name, status: "ok", detail: "answered" };
      return {
        name,
        status: "failed",
        detail: "refused, or did not answer",
        remedy: `check ${variables.join(", ")} and the network`,
      };
    }),
  );
}

async function get(base: string, path: string, token: string | undefined, signal: AbortSignal): Promise<boolean> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token.trim()}` } : {};
  const response = await fetch(base.replace(/\/+$/, "") + path, { headers, signal, redirect: "error" });
  await response.body?.cancel();
  return response.ok;
}
