/** What an investigation is about, a piece of code or a question, with the verdict of the usual pass over it. */
import type { Call } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { formatPlace } from "../../workspace/place.js";
import type { Workspace } from "../../workspace/workspace.js";
import { targetOf } from "../line/target.js";
import { inquireOfCode } from "../line/trace-line.js";
import { inquireOfQuestion } from "../question/ask-why.js";
import type { OpenInquiry } from "../rank/inquiry.js";
import type { Verdict } from "../verdict.js";
import type { StepScope } from "./scope.js";

export type SubjectRequest = { file?: string; line?: number; question?: string; terms?: string[]; ref?: string };
/** `task` is the question, or the same for a line. It is not redacted. */
export type Subject = { scope: StepScope; task: string; open: OpenInquiry; first: Verdict };

export async function openSubject(
  workspace: Workspace,
  { file, line, question, terms, ref }: SubjectRequest,
  call: Call,
): Promise<Subject> {
  if (question !== undefined && file === undefined && line === undefined) {
    const open = await inquireOfQuestion(workspace, { question, terms, ref }, call);
    const first = await open.conclude();
    return { scope: { workspace, call, ref, path: first.code?.path }, task: `The question: ${question}`, open, first };
  }
  if (file === undefined || question !== undefined) {
    const message =
      question === undefined ? "There is nothing to investigate" : "A question is given with a file or a line";
    throw new WhereforeError("badArgument", message, "give either file and line, or question");
  }
  const target = await targetOf(workspace, { file, line, ref }, call);
  const open = await inquireOfCode(workspace, target, call);
  const task = `Why is ${target.line ? formatPlace(target.path, target.line) : `the file ${target.path}`} there?`;
  return {
    scope: { workspace, call, path: target.path, ref: target.commit },
    task,
    open,
    first: await open.conclude(),
  };
}
