/** The start of every search: the query read, the scope settled, and the index brought up to date. */
import type { Call } from "../../evidence/call.js";
import { withoutSecrets } from "../../text/redact.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type CodeIndex, codeIndex } from "../index/code-index.js";
import { Matcher } from "./matching.js";
import { outlineAhead } from "../files/outline-ahead.js";
import { mayNameProject, projectNameIn } from "./project-name.js";
import { type Query, readQuery } from "./query.js";
import { type FileScope, scopeOf } from "./scope.js";

export type CodeSearchRequest = { query: string; terms?: readonly string[]; include?: readonly string[] };
export type CodeSearch = {
  workspace: Workspace;
  index: CodeIndex;
  query: Query;
  /** What a reply or receipt may repeat: a secret that is split into words or cut short can no longer be masked. */
  shownQuery: Query;
  matcher: Matcher;
  isInScope: FileScope;
};

export async function openSearch(workspace: Workspace, request: CodeSearchRequest, call: Call): Promise<CodeSearch> {
  const isInScope = await scopeOf(workspace, request.include ?? [], call);
  const index = await codeIndex(workspace, call);
  const { terms = [] } = request;
  const typed = [request.query, ...terms];
  index.addGaps(call, isInScope, typed.join(" "));
  outlineAhead(workspace, index);
  const project = mayNameProject(request.query) ? await projectNameIn(workspace.root) : "";
  const query = readQuery(request.query, terms, project);
  const [text, ...guesses] = typed.map((each) => withoutSecrets(workspace.redact, each)) as [string, ...string[]];
  const hasSecret = [text, ...guesses].some((each, i) => each !== typed[i]);
  const shownQuery = hasSecret ? readQuery(text, guesses, project) : query;
  return { workspace, index, query, shownQuery, matcher: new Matcher(query, index), isInScope };
}
