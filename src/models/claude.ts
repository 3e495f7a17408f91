/**
 * The one place that talks to Claude. It holds the consent rule: nothing is sent unless the user named a model, since
 * many people export a key for another program. Callers redact what they send.
 */
import type { Anthropic } from "@anthropic-ai/sdk";
import { CouldNotLook } from "../evidence/call.js";
import type { WorkspaceOptions } from "../evidence/options.js";
import { shown } from "../text/display.js";

export type Claude = {
  model: string;
  /** Throws the signal's reason when it aborts, and `CouldNotLook` for any failure of the service. */
  send(request: ClaudeRequest, signal: AbortSignal): Promise<Anthropic.Message>;
};
export type ClaudeRequest = Omit<Anthropic.MessageCreateParamsNonStreaming, "model" | "max_tokens">;
type ClaudeSettings = Pick<WorkspaceOptions, "model" | "offline"> & { env: NonNullable<WorkspaceOptions["env"]> };

const NEWEST_OPUS = "claude-opus-5-6";
/** Thinking counts against this. Above 21,333 the SDK insists on streaming. */
const LONGEST_REPLY_TOKENS = 16_000;
/** The SDK sleeps for as long as `retry-after` says, which can outlast any call. */
const LONGEST_RETRY_WAIT_SECONDS = 10;

/** Undefined when the user named no model. Throws `CouldNotLook` when they did, but it cannot be reached. */
export async function openClaude({ model: name, offline, env }: ClaudeSettings): Promise<Claude | undefined> {
  if (!name) return undefined;
  if (offline) throw new CouldNotLook("unavailable", "Claude was not asked, because of --offline");
  if (!env.ANTHROPIC_API_KEY) throw new CouldNotLook("unavailable", "Claude was not asked; set ANTHROPIC_API_KEY");

  const sdk = await import("@anthropic-ai/sdk");
  const model = name === "opus" ? NEWEST_OPUS : name;
  // Each is given outright, or the SDK would take it from the process's environment rather than from our settings.
  const client = new sdk.Anthropic({
    apiKey: env.ANTHROPIC_API_KEY,
    baseURL: env.ANTHROPIC_BASE_URL || "https://api.anthropic.com",
    logLevel: "off",
    openTelemetry: false,
    fetch: fetchWithoutLongWaits,
  });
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
        throw failureOf(error instanceof sdk.APIError ? (error.status as number | undefined) : undefined, model);
      }
      throw new CouldNotLook("unavailable", "the reply was not from Claude's API; check ANTHROPIC_BASE_URL");
    },
  };
}

/** Input counts the tokens written to and read from the prompt cache too. */
export function tokensSpent({ usage }: Anthropic.Message): { input: number; output: number } {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return { input: usage.input_tokens + cached, output: usage.output_tokens };
}

async function fetchWithoutLongWaits(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: "error" });
  if (response.ok || !(Number(response.headers.get("retry-after")) > LONGEST_RETRY_WAIT_SECONDS)) return response;
  const headers = new Headers(response.headers);
  headers.set("x-should-retry", "false");
  return new Response(response.body, { status: response.status, headers });
}

/** The service's own message is left out: it can echo the request. */
function failureOf(status: number | undefined, model: string): CouldNotLook {
  if (status === 429) return new CouldNotLook("rateLimited", "Claude's rate limit was reached; try again later");
  const details: Record<number, string> = {
    400: "Claude refused the request (400); try another --model",
    401: "Claude refused the key (401); check ANTHROPIC_API_KEY",
    402: "Claude's account has a billing problem (402)",
    403: `this key may not use ${shown(model)} (403); try another --model`,
    404: `Claude has no model ${shown(model)} (404); try --model opus`,
    529: "Claude is overloaded (529); try again later",
  };
  if (status === undefined) return new CouldNotLook("unavailable", "Claude could not be reached; check the network");
  return new CouldNotLook("unavailable", details[status] ?? `Claude failed (${status}); try again later`);
}
