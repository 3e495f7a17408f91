/**
 * The one place that talks to Claude. It holds the consent rule: nothing is sent unless the user named a model, since
 * many people export a key for another program. Callers redact what they send.
 */
import type { Anthropic } from "@anthropic-ai/sdk";
import { CouldNotLook } from "../evidence/call.js";
import type { Environment } from "../git/run.js";
import { type Network, networkOf } from "../network/network.js";
import { shown } from "../text/display.js";
import type { Workspace } from "../workspace/workspace.js";

export type Claude = {
  model: string;
  /** Throws the signal's reason when it aborts, and `CouldNotLook` for any failure of the service. */
  send(request: ClaudeRequest, signal: AbortSignal): Promise<Anthropic.Message>;
};
type ClaudeRequest = Omit<Anthropic.MessageCreateParamsNonStreaming, "model" | "max_tokens">;

const NEWEST_OPUS = "claude-opus-5-6";
/** Thinking counts against this. Above 21,333 the SDK insists on streaming. */
const LONGEST_REPLY_TOKENS = 16_000;
/** The SDK sleeps for as long as `retry-after` says, which can outlast any call. */
const LONGEST_RETRY_WAIT_MS = 10_000;
/** A limit that the user set comes as a 400, and that of their tier as a 429. Neither passes soon. */
const SPEND_LIMIT = /enforced_spend_limit_reached|API usage limits/;

/** Undefined when the user named no model. Throws `CouldNotLook` when they did, but it cannot be reached. */
export async function openClaude(workspace: Workspace): Promise<Claude | undefined> {
  const { model: name, offline, env } = workspace.settings;
  if (!name) return undefined;
  if (offline) throw new CouldNotLook("unavailable", "Claude was not asked, because of --offline");
  if (!env.ANTHROPIC_API_KEY) throw new CouldNotLook("unavailable", "Claude was not asked; set ANTHROPIC_API_KEY");

  const model = name === "opus" ? NEWEST_OPUS : name;
  const network = networkOf(workspace);
  const client = await claudeClient(env, network);
  return {
    model,
    async send(request, signal) {
      try {
        const message = await client.messages.create(
          { ...request, model, max_tokens: LONGEST_REPLY_TOKENS },
          { signal },
        );
        if (Array.isArray(message.content) && message.usage) return message;
      } catch (error) {
        signal.throwIfAborted();
        const { status, error: body } = error as { status?: number; error?: unknown };
        if (status && SPEND_LIMIT.test(JSON.stringify(body ?? "")))
          throw new CouldNotLook("unavailable", "Claude's spend limit was reached; raise it in the Claude Console");
        if (status) throw failureOf(status, model);
        throw new CouldNotLook("unavailable", `Claude could not be reached; ${network.remedyFor(error)}`);
      }
      throw new CouldNotLook("unavailable", "the reply was not from Claude's API; check ANTHROPIC_BASE_URL");
    },
  };
}

/** It asks for no consent, so it is only for requests that carry nothing of the user's but the key. */
export async function claudeClient(env: Environment, network: Network): Promise<Anthropic> {
  const sdk = await import("@anthropic-ai/sdk");
  // Each is given outright, or the SDK would take it from the process's environment rather than from our settings.
  return new sdk.Anthropic({
    apiKey: env.ANTHROPIC_API_KEY,
    baseURL: env.ANTHROPIC_BASE_URL || "https://api.anthropic.com",
    logLevel: "off",
    openTelemetry: false,
    fetch: async (url, init) =>
      withoutHopelessRetry(await network.fetch(url as string, { ...init, redirect: "error" })),
  });
}

/** Input counts the tokens written to and read from the prompt cache too. */
export function tokensSpent({ usage }: Anthropic.Message): { input: number; output: number } {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return { input: usage.input_tokens + cached, output: usage.output_tokens };
}

async function withoutHopelessRetry(response: Response): Promise<Response> {
  if (response.ok) return response;
  const body = await response.text();
  const headers = new Headers([...response.headers]);
  if (askedWaitMs(headers) > LONGEST_RETRY_WAIT_MS || SPEND_LIMIT.test(body)) headers.set("x-should-retry", "false");
  return new Response(body || null, { status: response.status, headers });
}

/** The SDK obeys milliseconds, seconds and a date, in that order. */
function askedWaitMs(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  return Number(headers.get("retry-after-ms")) || Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
}

/** The service's own message is left out: it can echo the request. */
function failureOf(status: number, model: string): CouldNotLook {
  if (status === 429) return new CouldNotLook("rateLimited", "Claude's rate limit was reached; try again later");
  const details: Record<number, string> = {
    400: "Claude refused the request (400); try another --model",
    401: "Claude refused the key (401); check ANTHROPIC_API_KEY",
    402: "Claude's account has a billing problem (402)",
    403: `this key may not use ${shown(model)} (403); try another --model`,
    404: `Claude has no model ${shown(model)} (404); try --model opus`,
    529: "Claude is overloaded (529); try again later",
  };
  return new CouldNotLook("unavailable", details[status] ?? `Claude failed (${status}); try again later`);
}
