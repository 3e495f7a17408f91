/** Addresses of a repository's pages on its forge. They are made from the remotes alone, with no request. */
import { CouldNotLook } from "../evidence/call.js";
import type { Workspace } from "../workspace/workspace.js";
import { siteOf } from "./servers/site.js";

type WebLinks = {
  commit(id: string): string;
  /** `path` is workspace-relative. */
  file(commit: string, path: string, startLine?: number, endLine?: number): string;
};

const GITHUB_PAGES = { commit: "commit", file: "blob", toLine: "-L" };
const PAGES: Record<string, typeof GITHUB_PAGES> = {
  gitlab: { commit: "-/commit", file: "-/blob", toLine: "-" },
  gitea: { ...GITHUB_PAGES, file: "src/commit" },
};

/** For the repository that holds `path`. Undefined when it is on no forge that we know. */
export async function webLinksOf(workspace: Workspace, path = "."): Promise<WebLinks | undefined> {
  try {
    const repository = await workspace.repository(path);
    const site = await siteOf(repository, workspace.settings.env);
    if (!site) return undefined;
    const base = `${site.webUrl}/${site.repos[0]}`;
    const pages = PAGES[site.service] ?? GITHUB_PAGES;
    return {
      commit: (id) => `${base}/${pages.commit}/${id}`,
      file(commit, file, startLine, endLine = startLine) {
        const escaped = repository.toGitPath(file).split("/").map(encodeURIComponent).join("/");
        const lines = startLine ? `#L${startLine}${endLine === startLine ? "" : pages.toLine + endLine}` : "";
        return `${base}/${pages.file}/${commit}/${escaped}${lines}`;
      },
    };
  } catch (error) {
    if (error instanceof CouldNotLook) return undefined;
    throw error;
  }
}
