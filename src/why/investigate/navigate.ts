/** The eleven read-only steps that every driver shares, by their tool names. */
import type { StepResult } from "./shown.js";
import * as forge from "./navigate-forge.js";
import * as git from "./navigate-git.js";
import type { StepScope } from "./scope.js";

const STEPS = {
  blame_line: git.blameLine,
  get_commit: git.getCommit,
  get_commit_diff: git.getCommitDiff,
  pickaxe_search: git.pickaxeSearch,
  file_history: git.fileHistory,
  vector_search: git.vectorSearch,
  get_issue_or_pr: forge.getIssueOrPr,
  get_pr_review_comments: forge.getPrReviewComments,
  get_discussion_comments: forge.getDiscussionComments,
  search_issues: forge.searchIssues,
  read_doc: git.readDoc,
};

export type StepName = keyof typeof STEPS;
export type StepInput<Name extends StepName> = Parameters<(typeof STEPS)[Name]>[1];

/** What cannot be looked at leaves a gap on the call. Bad input throws `WhereforeError`. */
export async function navigate<Name extends StepName>(
  scope: StepScope,
  name: Name,
  input: StepInput<Name>,
): Promise<StepResult> {
  const step = STEPS[name] as (scope: StepScope, input: StepInput<Name>) => Promise<StepResult>;
  return (await scope.call.attempt(() => step(scope, input))) ?? { passages: [], note: "could not look" };
}
