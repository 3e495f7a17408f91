/** The tools with which a model drives an investigation: Claude inside `investigate`, or the host's own agent over MCP. */
import type { InvestigateArguments } from "../evidence/arguments.js";
import type { ReportFields } from "../reply/reports/report.js";
import type { StepFields } from "../reply/reports/step-result.js";
import type { StepInput, StepName } from "../why/investigate/navigate.js";
import { type AnyTool, type Parameter, REF, type Tool } from "./tool.js";

const required = (parameter: Parameter): Parameter => ({ ...parameter, required: true });
const COMMIT: Parameter = { type: "string", help: "a commit's id" };
const AS_OF: Parameter = { ...COMMIT, description: "As the file was at this commit" };
const PATH: Parameter = { type: "string", help: "a file or a folder", isPath: true };
const NUMBER: Parameter = { type: "integer", help: "the thread's number", range: [1, 999_999_999] };
const QUERY: Parameter = { type: "string", help: "the words to look for" };
const LINE: Parameter = { type: "integer", help: "the line, from 1" };
const FROM: Parameter = { type: "integer", help: "the first passage to show, from 1" };

export const NAVIGATION: readonly AnyTool<StepFields>[] = [
  step("blame_line", "The comments on a line and the commits that touched it, past moves and reformats.", {
    file: required(PATH),
    line: required(LINE),
    endLine: LINE,
    commit: AS_OF,
  }),
  step("get_commit", "A commit's whole message, its parents and the files it changed.", { commit: required(COMMIT) }),
  step("get_commit_diff", "A commit's diff. A diff is never a finding.", { commit: required(COMMIT), path: PATH }),
  step("pickaxe_search", "The commits that added or removed an exact text, oldest first. Slow without a path.", {
    text: required({ type: "string", help: "a name, a literal or a line of code" }),
    path: PATH,
  }),
  step("file_history", "The commits that changed a file or folder, newest first, past renames.", {
    path: required(PATH),
  }),
  step("vector_search", "Search commit messages, paths, diffs and the threads read so far.", {
    query: required(QUERY),
    path: PATH,
  }),
  step(
    "get_issue_or_pr",
    "An issue, pull request or ticket with its conversation: by number or name, or the one that merged a commit.",
    {
      number: NUMBER,
      name: { type: "string", description: "GitLab's !12, or Jira's PAY-123", help: "GitLab's !12, or Jira's PAY-123" },
      commit: COMMIT,
    },
  ),
  step("get_pr_review_comments", "A pull request's reviews and comments on code.", { number: required(NUMBER) }),
  step("get_discussion_comments", "A GitHub discussion with its comments.", { number: required(NUMBER) }),
  step("search_issues", "Search the project's issues and pull requests. Give two to four words.", {
    query: required(QUERY),
  }),
  step("read_doc", "A doc's passages, or a source file's comments; with a query, those that match.", {
    path: required(PATH),
    query: QUERY,
    commit: AS_OF,
  }),
];

export const submitFinding: Tool<
  Omit<InvestigateArguments, "maxTurns" | "terms"> & { sourceId: string },
  ReportFields
> = {
  name: "submit_finding",
  description:
    "End a search: point at the shown passage that states the reason. It is checked, and quoted from its source.",
  parameters: {
    sourceId: { type: "string", help: "the id that a navigation tool showed", required: true },
    file: { ...PATH, description: "With line, or else question: what the reason is for" },
    line: LINE,
    question: { type: "string", help: "the question that it answers" },
    ref: REF,
  },
  async run(args, { workspace, call, page }) {
    const [{ checkHostFinding }, { draftReport, sourcesOfVerdict }] = await Promise.all([
      import("../why/investigate/investigate.js"),
      import("../reply/reports/report.js"),
    ]);
    const verdict = await checkHostFinding(workspace, args, call);
    return draftReport(await page(sourcesOfVerdict(verdict)), verdict);
  },
};

function step<Name extends StepName>(
  name: Name,
  description: string,
  parameters: Record<keyof StepInput<Name>, Parameter>,
): AnyTool<StepFields> {
  const readsThreads = /issue|comments/.test(name);
  return {
    name,
    description,
    parameters: { ...parameters, from: FROM, ...(!readsThreads && { ref: REF }) },
    ...(readsThreads && { openWorld: true }),
    async run(args: StepInput<Name> & { from?: number; ref?: string }, { workspace, call, page }) {
      const [{ navigate }, { shownToHost }, { draftStepResult }] = await Promise.all([
        import("../why/investigate/navigate.js"),
        import("../why/investigate/shown-passages.js"),
        import("../reply/reports/step-result.js"),
      ]);
      const stepResult = await navigate({ workspace, call, ref: args.ref }, name, args);
      const { shown, ...draft } = draftStepResult(await page(), stepResult, args.from);
      shownToHost(workspace).record(shown);
      return draft;
    },
  };
}
