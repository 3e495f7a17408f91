/** The workspace's code index, brought up to date with the disk on every call. */
import type { Call } from "../../evidence/call.js";
import { scanFiles } from "../../workspace/scan.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import { SegmentBuilder } from "./builder.js";
import { Segment } from "./segment.js";
import { CodeIndex } from "./snapshot.js";

export type { IndexedFile } from "./segment.js";
export type { CodeIndex, Postings } from "./snapshot.js";

const stateOf = oncePer<Workspace, { key?: string; index?: CodeIndex }>(() => ({}));

/** The same object as last time if nothing changed. At the deadline it is partial, and the call has a gap. */
export async function codeIndex(workspace: Workspace, call: Call): Promise<CodeIndex> {
  const scan = await scanFiles(workspace, call);
  const state = stateOf(workspace);
  const key = JSON.stringify(scan);
  if (state.index && state.key === key) return state.index;
  const builder = new SegmentBuilder(workspace.root);
  for (const file of scan.files) builder.add(file);
  const segment = new Segment(builder.finish());
  state.key = key;
  state.index = new CodeIndex(
    scan,
    scan.files.map((_, position) => ({ segment, position })),
  );
  return state.index;
}

/** For the `index` command: indexes the workspace, saves the index, and says how much it holds. */
export async function buildCodeIndex(workspace: Workspace, call: Call): Promise<{ files: number; bytes: number }> {
  const index = await codeIndex(workspace, call);
  index.addGaps(call);
  return { files: index.files.length, bytes: index.files.reduce((sum, file) => sum + file.size, 0) };
}
