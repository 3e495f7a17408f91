// The hook, run as a host runs it, on a checkout from project.mjs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EXECUTABLE } from "../support/measure.mjs";
import { UNDONE_FIX } from "./project.mjs";

/** Of two hooks at once in one conversation, exactly one must name the undone fix. A harmless edit must get silence. */
export async function hookAndCheck(checkout, random) {
  const conversation = randomUUID();
  const notes = await Promise.all([1, 2].map(() => runHook(checkout, UNDONE_FIX.path, conversation)));
  const told = notes.filter((note) => note !== "");
  assert(told.length === 1 && told[0].includes(UNDONE_FIX.reason), `two hooks at once said: ${notes.join(" and ")}`);
  assert.equal(await runHook(checkout, checkout.anyPath(random), randomUUID()), "");
}

/** Gives whether it was still running when the kill came. */
export async function killHook(checkout, afterMs) {
  return (await runHook(checkout, UNDONE_FIX.path, randomUUID(), afterMs)) === undefined;
}

/** Gives what it printed, or undefined if it was killed. It has time to spare, since a late hook is rightly silent. */
function runHook({ dir, env }, file_path, session_id, killAfterMs) {
  const words = [EXECUTABLE, "hook", "claude", "--timeout", "60"];
  const options = { cwd: dir, env, timeout: killAfterMs, killSignal: "SIGKILL" };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(process.execPath, words, options, (error, stdout, stderr) => {
      if (error?.killed) resolve(undefined);
      else if (error || stderr) reject(error ?? new Error(`the hook complained: ${stderr}`));
      else resolve(stdout);
    });
    stdin.on("error", () => {}); // it was killed before it read the event
    stdin.end(JSON.stringify({ session_id, cwd: dir, tool_input: { file_path } }));
  });
}
