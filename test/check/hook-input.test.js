// Seeded properties of `wherefore hook`: no input makes it fail, or say anything but a note in its host's format.
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { HOOK_HOSTS } from "../../src/cli/hook-events.js";
import { EXECUTABLE } from "../support/doors.js";
import { guardedRepo, PLAIN, REASON } from "./support.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 5);
/** Any other field could block or approve the host's tool. */
const NOTE_FIELDS = ["hookSpecificOutput", "hookEventName", "additionalContext", "additional_context"];

const host = fc.constantFrom(...HOOK_HOSTS);
const json = fc.jsonValue({ maxDepth: 2, stringUnit: "binary" });
const EVENT = { tool_input: { file_path: "parse.js" } };

function undoneRepo() {
  const repo = guardedRepo();
  repo.write({ "parse.js": PLAIN });
  return repo;
}

/** Gives whether the hook told of the undone fix. */
function expectNoteOrSilence({ dir, env }, name, input) {
  const words = [EXECUTABLE, "hook", name, "--timeout", "60"];
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { cwd: dir, env, input, encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  if (stdout === "") return false;
  JSON.parse(stdout, (field, value) => {
    expect(["", ...NOTE_FIELDS]).toContain(field);
    return value;
  });
  expect(stdout).toContain(REASON);
  return true;
}

test("any bytes, any JSON and any event that is cut short get silence", () => {
  const repo = undoneRepo();
  const whole = JSON.stringify(EVENT);
  const input = fc.oneof(
    fc.uint8Array({ maxLength: 2000, size: "max" }),
    json.map((value) => JSON.stringify(value)),
    fc.nat(whole.length - 1).map((length) => whole.slice(0, length)),
  );
  const property = fc.property(host, input, (name, given) => !expectNoteOrSilence(repo, name, given));
  fc.assert(property, { seed: 31, numRuns: RUNS * 4, endOnFailure: true });
  expect(expectNoteOrSilence(repo, "claude", "[".repeat(100_000) + "]".repeat(100_000))).toBe(false);
});

test("any values in an event's own fields get a note or silence", () => {
  const repo = undoneRepo();
  const path = fc.constantFrom(
    "parse.js",
    "gone/a.js",
    "",
    "parse.js/x",
    ".git",
    ".git/HEAD",
    "a\0b",
    "x".repeat(5000),
  );
  const value = fc.oneof({ arbitrary: path, weight: 2 }, json);
  const patch = path.map((file) => `*** Begin Patch\n*** Update File: ${file}\n*** End Patch`);
  const fields = fc.record({ file_path: value, path: value, command: fc.oneof(patch, json) }, { requiredKeys: [] });
  const toolInput = fc.oneof({ arbitrary: fields, weight: 3 }, fields.map(JSON.stringify), patch, json);
  const event = fc.record(
    {
      tool_input: toolInput,
      cwd: fc.oneof(fc.constant(repo.dir), value),
      workspace_roots: json,
      session_id: value,
      agent_id: value,
      tool_result: json,
    },
    { requiredKeys: ["tool_input"] },
  );
  const property = fc.property(host, event, (name, given) => {
    expectNoteOrSilence(repo, name, JSON.stringify(given));
  });
  fc.assert(property, { seed: 32, numRuns: RUNS * 5, endOnFailure: true });
});

test("fields that the hook does not know never cost the note", () => {
  const repo = undoneRepo();
  const property = fc.property(host, json, json, (name, extra, content) => {
    const event = { extra, tool_response: extra, tool_input: { ...EVENT.tool_input, content } };
    return expectNoteOrSilence(repo, name, JSON.stringify(event));
  });
  fc.assert(property, { seed: 33, numRuns: RUNS, endOnFailure: true });
});
