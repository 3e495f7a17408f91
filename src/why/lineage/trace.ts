import type { Call } from "../../evidence/call.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Lineage, Target } from "./types.js";

/** Throws `CouldNotLook` where there is no history at all, and `WhereforeError` for a line or file that is not there. */
export declare function traceLineage(workspace: Workspace, target: Target, call: Call): Promise<Lineage>;
