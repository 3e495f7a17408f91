import { once } from "node:events";
import { onTestFinished } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { settingsFrom } from "../../src/workspace/settings.js";
import { Workspace } from "../../src/workspace/workspace.js";

/** The inner workspace of a folder from repo.js, for testing a layer below the tools. */
export function workspaceOf({ dir, env }, options = {}) {
  const workspace = new Workspace(dir, settingsFrom({ offline: true, ...options }, env));
  onTestFinished(() => workspace.close());
  return workspace;
}

/** Root reads everything, so a test of permissions gives that up for a while. */
export async function asAnotherUser(work) {
  if (process.geteuid() !== 0) return work();
  process.seteuid(65534);
  try {
    return await work();
  } finally {
    process.seteuid(0);
  }
}

export async function expiredCall() {
  const call = new Call({}, 0.001);
  await once(call.signal, "abort");
  return call;
}
