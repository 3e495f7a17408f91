import type { TraceLineArguments } from "../evidence/arguments.js";
import type { ReportFields } from "../reply/reports/report.js";
import { REF, type Tool } from "./tool.js";

export const traceLine: Tool<TraceLineArguments, ReportFields> = {
  name: "trace_line",
  description:
    "Why a line or range exists: follows it past moves and reformats to its origin, and quotes the recorded reason or says there is none. With no line, tells a file's or folder's story.",
  parameters: {
    file: { type: "string", help: "the file that holds the code, or a folder", required: true, isPath: true },
    line: { type: "integer", help: "the line, from 1; leave it out to ask how the file or folder came to be" },
    endLine: { type: "integer", help: "the last line of a range" },
    text: { type: "string", description: "the part of the line meant", help: "the part of the line that is meant" },
    ref: REF,
  },
  openWorld: true,
  command: {
    name: "why",
    summary: "quote the recorded reason for a line or a range, or tell the story of a file or a folder",
    operands: ["subject"],
    examples: ["why src/retry.ts:42", "why src/retry.ts:40-60 --ref v1.0.0", "why src/net"],
  },
  async run(args, { workspace, call, page }) {
    const [{ targetOf }, { traceLine: trace }, { draftReport, sourcesOfVerdict }] = await Promise.all([
      import("../why/line/target.js"),
      import("../why/line/trace-line.js"),
      import("../reply/reports/report.js"),
    ]);
    if (args.line === undefined && args.endLine === undefined) {
      const [{ traceWhole }, { draftStory }, { sourcesOf }] = await Promise.all([
        import("../why/story/whole.js"),
        import("../reply/reports/story.js"),
        import("../reply/commits/changes.js"),
      ]);
      const { verdict, story } = await traceWhole(workspace, args, call);
      const opened = await page([...sourcesOfVerdict(verdict), ...sourcesOf(story?.entries ?? [])]);
      return story ? draftStory(opened, verdict, story) : draftReport(opened, verdict);
    }
    const verdict = await trace(workspace, await targetOf(workspace, args, call), call);
    return draftReport(await page(sourcesOfVerdict(verdict)), verdict);
  },
};
