import type { ReadCodeArguments } from "../evidence/arguments.js";
import type { Selection } from "../evidence/results.js";
import { REF, type Tool } from "./tool.js";

export const readCode: Tool<ReadCodeArguments, Pick<Selection, "spans" | "continuation">> = {
  name: "read_code",
  description: "Read files or line ranges, from disk or at a git ref. What does not fit comes back as a continuation.",
  parameters: {
    files: {
      type: "strings",
      description: "path, path:N or path:A-B",
      help: "files as path, path:N or path:A-B",
      required: true,
      isPath: true,
    },
    ref: REF,
  },
  command: {
    name: "read",
    summary: "read files or ranges, from disk or at a ref",
    operands: ["files"],
    examples: ["read src/retry.ts:40-60", "read README.md --ref v1.0.0"],
  },
  async run({ files, ref }, { workspace, call, page }) {
    const [{ openRanges }, { draftReading }] = await Promise.all([
      import("../where/ranges.js"),
      import("../reply/spans/reading.js"),
    ]);
    const { ranges, unread } = await openRanges(
      workspace,
      { files, ref, budgetTokens: (await page()).budgetTokens },
      call,
    );
    return draftReading(await page(), ranges, unread);
  },
};
