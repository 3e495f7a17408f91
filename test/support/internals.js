import { onTestFinished } from "vitest";
import { settingsFrom } from "../../src/workspace/settings.js";
import { Workspace } from "../../src/workspace/workspace.js";

/** The inner workspace of a folder from repo.js, for testing a layer below the tools. */
export function workspaceOf({ dir, env }, options = {}) {
  const workspace = new Workspace(dir, settingsFrom({ offline: true, ...options }, env));
  onTestFinished(() => workspace.close());
  return workspace;
}
