import type { CheckChangeArguments } from "../evidence/arguments.js";
import type { FindingsFields } from "../reply/reports/findings.js";
import type { CheckRequest } from "../why/check/check.js";
import type { Tool } from "./tool.js";

/** Opens no socket: of pull requests and issues, it reads those that are cached. */
export const checkChange = checkChangeWith({ threads: "cached" });

/** With what only the command can be given. */
export function checkChangeWith(
  flags: Pick<CheckRequest, "threads" | "undoes" | "message">,
): Tool<CheckChangeArguments, FindingsFields> {
  return {
    name: "check_change",
    description:
      "Call before finishing an edit. Names any fix that the uncommitted changes undo, with its reason and its test.",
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
      summary: "warn where a change undoes a fix",
      operands: ["range"],
      examples: ["check", "check --staged --strict", "check origin/main --style markdown"],
    },
    async run(args, { workspace, call, page }) {
      const [{ checkChange: check }, { draftFindings }] = await Promise.all([
        import("../why/check/check.js"),
        import("../reply/reports/findings.js"),
      ]);
      const review = await check(workspace, { ...args, ...flags }, call);
      return draftFindings(
        await page(review.undone.flatMap(({ reasons }) => reasons.map(({ source }) => source))),
        review,
      );
    },
  };
}
