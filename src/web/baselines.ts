/** The two answers on the Compare page that are not ours: a grep of the log, and a model with a search engine. */
import { basename } from "node:path";
import type { Anthropic } from "@anthropic-ai/sdk";
import { type Call, CouldNotLook } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { readCommit } from "../git/commit.js";
import { commitsMentioning } from "../git/log/log-grep.js";
import { openClaude, tokensSpent } from "../models/claude.js";
import { withoutSecrets } from "../text/redact.js";
import { keyTermsOf, wordsOf } from "../text/terms.js";
import { loadTokenCounter } from "../text/tokens.js";
import type { Settings } from "../workspace/settings.js";
import type { Workspace } from "../workspace/workspace.js";
import type { LogGrep, WebAnswer } from "./protocol.js";

const MOST_KEYWORDS = 8;
const LISTED_COMMITS = 20;
const MOST_SEARCHES = 5;
/** The service pauses a long turn of searching, and goes on when it is sent back. */
const MOST_PAUSES = 3;

/** Commits that have every keyword; if there is none, those that have any, as a person would try next. */
export async function logGrep(workspace: Workspace, question: string, { signal }: Call): Promise<LogGrep> {
  const repository = await workspace.repository();
  const keywords = wordsOf(withoutSecrets(workspace.redact, question).toLowerCase()).filter(
    (word) => word.length > 1 && keyTermsOf(word).length > 0,
  );
  const words = [...new Set(keywords)].slice(0, MOST_KEYWORDS);
  if (words.length === 0)
    throw new WhereforeError("badArgument", "The question has no keyword", "name what it is about");
  const grep = (needsAll: boolean) =>
    commitsMentioning(repository, words, { needsAll, most: LISTED_COMMITS + 1, signal });
  const withAll = await grep(true);
  const commits = withAll.length > 0 ? withAll : await grep(false);
  const flags = [
    ...(withAll.length > 0 && words.length > 1 ? ["--all-match"] : []),
    ...words.map((word) => `--grep=${word}`),
  ];
  const listed = commits.slice(0, LISTED_COMMITS);
  const messages = await Promise.all(listed.map(async ({ commit }) => (await readCommit(repository, commit)).message));
  const count = await loadTokenCounter(workspace.settings.tokenizer);
  return {
    command: `git log -i -F ${flags.join(" ")}`,
    commits: listed,
    tokens: count(messages.map(({ text }) => text).join("\n")),
    hasMore: commits.length > LISTED_COMMITS,
  };
}

export function modelNeeds({ model, offline, env }: Settings): string | undefined {
  const needs = [
    !env.ANTHROPIC_API_KEY && "set ANTHROPIC_API_KEY",
    !model && "add --model opus",
    offline && "leave out --offline",
  ].filter((each) => each !== false);
  return needs.length > 0 ? new Intl.ListFormat("en").format(needs) : undefined;
}

/** Claude is sent the question and the name of the workspace's folder, and nothing from inside it. */
export async function webSearch(workspace: Workspace, question: string, call: Call): Promise<WebAnswer> {
  const needs = modelNeeds(workspace.settings);
  const claude = needs ? undefined : await openClaude(workspace);
  if (!claude) throw new WhereforeError("badSetting", "Claude was not asked", needs ?? "");
  const prompt = `This question is about the software project "${basename(workspace.root)}". Search the web, and answer in a few sentences of plain text.\n\n${question}`;
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: workspace.redactOutgoing(prompt) }];
  // Older models cannot search from inside code that they run, which is the default.
  const tools: Anthropic.ToolUnion[] = [
    { type: "web_search_20260318", name: "web_search", max_uses: MOST_SEARCHES, allowed_callers: ["direct"] },
  ];
  const modelTokens = { input: 0, output: 0 };
  const blocks: Anthropic.ContentBlock[] = [];
  for (let pauses = 0; ; pauses++) {
    const reply = await claude.send({ messages, tools }, call.signal).catch((error: unknown) => {
      throw error instanceof CouldNotLook
        ? new WhereforeError("refused", "The web search failed", error.message)
        : error;
    });
    const { content, stop_reason: stop } = reply;
    const { input, output } = tokensSpent(reply);
    blocks.push(...content);
    modelTokens.input += input;
    modelTokens.output += output;
    if (stop !== "pause_turn" || pauses === MOST_PAUSES) return { ...webAnswerOf(blocks, stop), modelTokens };
    messages.push({ role: "assistant", content });
  }
}

function webAnswerOf(blocks: Anthropic.ContentBlock[], stop: Anthropic.StopReason | null) {
  const answer: Omit<WebAnswer, "modelTokens"> = { text: "", searches: [], pages: [], warnings: [] };
  for (const block of blocks) {
    if (block.type === "text") {
      answer.text += block.text;
      for (const cited of block.citations ?? []) {
        if (cited.type !== "web_search_result_location" || answer.pages.some(({ url }) => url === cited.url)) continue;
        answer.pages.push({ url: cited.url, title: cited.title ?? cited.url });
      }
    } else if (block.type === "server_tool_use" && block.name === "web_search") {
      const { query } = block.input as { query?: unknown };
      if (typeof query === "string") answer.searches.push(query);
      answer.text += "\n\n";
    } else if (block.type === "web_search_tool_result" && !Array.isArray(block.content)) {
      answer.warnings.push(`A search failed: ${block.content.error_code}.`);
    }
  }
  if (stop !== "end_turn") answer.warnings.push(`The model stopped early: ${stop}.`);
  return { ...answer, text: answer.text.replace(/\n{3,}/g, "\n\n").trim() };
}
