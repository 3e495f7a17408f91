import type { CheckChangeArguments } from "../evidence/arguments.js";
import type { FindingsFields } from "../reply/findings.js";
import type { Tool } from "./tool.js";

/** Opens no socket: of pull requests and issues, it reads those that are cached. */
export const checkChange = declare("cached");
/** For `check --github`. */
export const checkChangeOnline = declare("fetch");

function declare(threads: "cached" | "fetch"): Tool<CheckChangeArguments, FindingsFields> {
  return {
    name: "check_change",
    description:
      "Call before finishing an edit. Quotes the recorded reason for any fix, guard or workaround that the uncommitted changes remove or rewrite.",
    parameters: {
      range: {
        type: "string",
        description: "REF or A..B instead",
        help: "check commits instead: REF (what HEAD did since it left REF), A..B, A...B or COMMIT^!",
      },
      staged: { type: "boolean", help: "check what is staged for the next commit" },
    },
    command: {
      name: "check",
      summary: "warn where a change undoes something that was done for a recorded reason",
      operands: ["range"],
      examples: ["check", "check --staged --strict", "check origin/main --style markdown"],
    },
    async run(args, { workspace, call, page }) {
      const [{ checkChange: check }, { draftFindings }] = await Promise.all([
        import("../why/check/check.js"),
        import("../reply/findings.js"),
      ]);
      const review = await check(workspace, { ...args, threads }, call);
      return draftFindings(await page(), review);
    },
  };
}
