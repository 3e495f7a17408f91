import type { AskWhyArguments } from "../evidence/arguments.js";
import type { ReportFields } from "../reply/reports/report.js";
import { REF, TERMS, type Tool } from "./tool.js";

export const askWhy: Tool<AskWhyArguments, ReportFields> = {
  name: "ask_why",
  description:
    "Why code behaves as it does, or was changed or removed: quotes the reason from commits, docs or comments, or says there is none.",
  parameters: {
    question: {
      type: "string",
      help: "the question; it may contain file:line, or be the name of a definition",
      required: true,
    },
    terms: TERMS,
    path: { type: "string", help: "a file or folder to keep to, which may since have been deleted", isPath: true },
    ref: REF,
  },
  openWorld: true,
  command: {
    name: "why",
    summary: "answer a question",
    operands: ["subject"],
    examples: [
      'why "Why does the client wait at random before it retries?" --terms "jitter|backoff|random"',
      'why "Why was the XML output dropped?" --path src',
    ],
  },
  async run(args, { workspace, call, page }) {
    const [{ askWhy: ask }, { draftReport, sourcesOfVerdict }] = await Promise.all([
      import("../why/question/ask-why.js"),
      import("../reply/reports/report.js"),
    ]);
    const verdict = await ask(workspace, args, call);
    return draftReport(await page(sourcesOfVerdict(verdict)), verdict);
  },
};
