import type { InvestigateArguments } from "../evidence/arguments.js";
import type { ReportFields } from "../reply/reports/report.js";
import { REF, TERMS, type Tool } from "./tool.js";

export const investigate: Tool<InvestigateArguments, ReportFields> = {
  name: "investigate",
  description:
    "A slower search of many hops, for when trace_line or ask_why finds no reason. Give file and line, or question.",
  parameters: {
    file: { type: "string", help: "the file that holds the code", isPath: true },
    line: { type: "integer", help: "the line, from 1" },
    question: { type: "string", help: "a question, in place of a file" },
    terms: { ...TERMS, description: undefined },
    ref: REF,
    maxTurns: {
      type: "integer",
      help: "the most turns that the search may take: 1 to 40 (default 40)",
      range: [1, 40],
    },
  },
  openWorld: true,
  defaultTimeoutSeconds: 240,
  answersWhenCancelled: true,
  command: {
    name: "investigate",
    summary: "search further for a reason that `why` did not find",
    operands: ["subject"],
    examples: ["investigate src/retry.ts:42", 'investigate "why is the pool limited to 4 threads" --model opus'],
  },
  async run(args, { workspace, call, page }) {
    const [engine, { openToolbox }, { draftReport, sourcesOfVerdict }] = await Promise.all([
      import("../why/investigate/investigate.js"),
      import("./toolbox.js"),
      import("../reply/reports/report.js"),
    ]);
    const verdict = await engine.investigate(workspace, args, () => openToolbox(workspace, call), call);
    return draftReport(await page(sourcesOfVerdict(verdict)), verdict);
  },
};
