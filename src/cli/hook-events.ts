/** What each host sends a hook after an edit, and how it takes words for the agent. Nothing here can block or approve a tool. */
import { resolve } from "node:path";

export type EditEvent = {
  /** Absolute. */
  files: string[];
  conversation: string | undefined;
  /** The host's own way to add this text to what the agent reads next. */
  answer(text: string): object;
};

type EventFields = Record<string, unknown>;

const wrapped = (hookEventName: string) => (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});

const ANSWERS = new Map<string, EditEvent["answer"]>([
  ["claude", wrapped("PostToolUse")],
  ["codex", wrapped("PostToolUse")],
  ["gemini", wrapped("AfterTool")],
  ["cursor", (text) => ({ additional_context: text })],
  // Its CLI reads the first form, and VS Code the second.
  ["copilot", (text) => ({ additionalContext: text, ...wrapped("PostToolUse")(text) })],
]);

export const HOOK_HOSTS = [...ANSWERS.keys()];

const PATH_FIELDS = ["file_path", "notebook_path", "filePath", "path"];
const PATCH_FIELDS = ["command", "input", "patch"];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** Undefined for an unknown host. Throws on anything but JSON. */
export function editEventOf(host: string, json: string, cwd: string): EditEvent | undefined {
  const event = fieldsOf(JSON.parse(json));
  // Cursor and Copilot also run the hooks in Claude's settings.
  const sender =
    host !== "claude" ? host : "cursor_version" in event ? "cursor" : "tool_result" in event ? "copilot" : host;
  const answer = ANSWERS.get(sender);
  const given = event.tool_input ?? event.toolArgs;
  // Copilot sends the arguments as JSON in a string, or a patch as it is.
  const input =
    typeof given !== "string"
      ? fieldsOf(given)
      : given.trimStart().startsWith("{")
        ? fieldsOf(JSON.parse(given))
        : { patch: given };
  const patched = textsOf(input, PATCH_FIELDS).flatMap((patch) =>
    [...patch.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim()),
  );
  const [folder = "."] = textsOf({ ...event, root: [event.workspace_roots].flat()[0] }, ["cwd", "root"]);
  const [session] = textsOf(event, ["conversation_id", "session_id", "sessionId"]);
  // Cursor on Windows writes `/c:/work`.
  const absolute = (path: string) => resolve(cwd, folder.replace(/^\/(?=[a-z]:)/i, ""), path);
  return (
    answer && {
      files: [...new Set([...textsOf(input, PATH_FIELDS), ...patched].map(absolute))],
      // A subagent shares its parent's id, but has not read what the parent was told.
      conversation: session && [session, ...textsOf(event, ["agent_id"])].join(" "),
      answer,
    }
  );
}

function fieldsOf(value: unknown): EventFields {
  return typeof value === "object" && value !== null ? (value as EventFields) : {};
}

function textsOf(fields: EventFields, names: readonly string[]): string[] {
  return names
    .map((name) => fields[name])
    .filter((value): value is string => typeof value === "string" && value !== "");
}
