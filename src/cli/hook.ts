/** `wherefore hook HOST`: tells an agent when its edit undoes a fix. Whatever goes wrong, it exits 0 and says nothing. */
import { dirname } from "node:path";
import type { Command } from "commander";
import { Call } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { decodeText } from "../text/decode.js";
import { normalisePath } from "../workspace/paths.js";
import type { Workspace } from "../workspace/workspace.js";
import { type EditEvent, editEventOf, HOOK_HOSTS } from "./hook-events.js";
import { type Session, withExamples } from "./session.js";

/** From the start of the process. The agent waits for as long as this runs. */
const LIMIT_SECONDS = 2;
/** Left for putting what was found into words. */
const WORDING_SECONDS = 0.2;

export function addHookCommand(program: Command, session: Session): void {
  const command = program
    .command("hook")
    .description("for a host to run after each edit: reads its event on stdin, and tells the agent of an undone fix")
    .argument("[host]", HOOK_HOSTS.join(", "))
    // A usage error would exit 2, which a host takes for an order to block.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (host = "") => {
      if (session.terminal.stdin.isTTY) {
        const hint = `run wherefore check yourself, or let wherefore setup add it to ${HOOK_HOSTS.join(", ")}`;
        throw new WhereforeError("badArgument", "This command reads a host's event on stdin", hint);
      }
      const answer = await answerFor(session, host).catch(() => undefined);
      if (answer) session.terminal.stdout.write(`${JSON.stringify(answer)}\n`);
    });
  withExamples(command, ["hook claude < event.json"]);
}

async function answerFor(session: Session, host: string): Promise<object | undefined> {
  const { stdin, cwd } = session.terminal;
  const limit = session.settings().timeout ?? LIMIT_SECONDS;
  const call = new Call({}, Math.max(0, limit - WORDING_SECONDS - performance.now() / 1000));
  call.signal.addEventListener("abort", () => stdin.destroy());
  let workspace: Workspace | undefined;
  try {
    const chunks: Buffer[] = [];
    for await (const chunk of stdin) chunks.push(chunk as Buffer);
    const event = editEventOf(host, decodeText(Buffer.concat(chunks))?.text ?? "", cwd);
    if (!event?.files[0]) return undefined;
    workspace = session.openWorkspace({ from: dirname(event.files[0]) });
    return await answerIn(workspace, event, call, () => performance.now() > limit * 1000);
  } finally {
    call.end();
    await workspace?.close();
  }
}

async function answerIn(
  workspace: Workspace,
  event: EditEvent,
  call: Call,
  isLate: () => boolean,
): Promise<object | undefined> {
  const { checkEdited, ReportedFixes } = await import("../why/check/after-edit.js");
  const paths = event.files.flatMap((file) => {
    try {
      return normalisePath(workspace, file);
    } catch {
      return []; // outside this workspace
    }
  });
  const reported = new ReportedFixes(workspace, event.conversation);
  const undone = await checkEdited(workspace, paths, reported, call);
  if (undone.length === 0) return undefined;
  const { noteOf } = await import("../reply/reports/hook-note.js");
  const text = await noteOf(workspace, undone, call, ({ commit }) => !isLate() && reported.add(commit.id));
  return text ? event.answer(text) : undefined;
}
