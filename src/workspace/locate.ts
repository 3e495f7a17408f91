/** From a place as it was pasted to a file, its lines and a ref. A forge's link is read here, and never fetched. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { Call } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { listRemotes } from "../git/remotes.js";
import { isOutsideWorkspace } from "../git/repository.js";
import { shown } from "../text/display.js";
import { normalisePath } from "./paths.js";
import { isLink, type Place, parsePlace } from "./place.js";
import { repositoriesFrom } from "./repositories.js";
import type { Workspace } from "./workspace.js";

type Located = Place & { ref?: string };

/** `/PROJECT/VIEW/REF/PATH`, as GitHub, GitLab, Gitea and Bitbucket write it. */
const LINK_PATH =
  /^\/(.+\/.+?(?=\/-\/)|[^/]+\/[^/]+|.+?)(?:\/-)?\/(?:blob|blame|tree|raw|src)\/(?:(?:commit|branch|tag|refs\/heads|refs\/tags)\/)?(.+)$/;
const MOST_SLASHES_IN_A_REF = 8;

/** A file whose own name looks like a place wins. */
export async function locate(workspace: Workspace, text: string): Promise<Located> {
  const place = parsePlace(text);
  if (isLink(place.file)) return { ...place, ...(await linked(workspace, place.file)) };
  if (place.line === undefined) return place;
  const ownName = posix.normalize(normalisePath(workspace, place.file) + text.slice(place.file.length));
  return !isOutsideWorkspace(ownName) && existsSync(join(workspace.root, ownName)) ? { file: text } : place;
}

async function linked(workspace: Workspace, link: string): Promise<{ file: string; ref: string }> {
  const [, project, rest] = LINK_PATH.exec(pathOf(link)) ?? [];
  if (!project || !rest) {
    throw new WhereforeError("notFound", `${shown(link)} is no link to a file of this repository`, "give FILE:LINE");
  }
  // By the last part of the name, which a fork shares. Any repository has a `main`, but a commit id needs no remote.
  const nameOf = (url: string) => /([^/:]+?)(?:\.git)?\/?$/.exec(url.toLowerCase())?.[1];
  const parts = rest.split("/");
  let hasRemote = false;
  for await (const repository of repositoriesFrom(workspace, ".", new Call())) {
    const remotes = (await listRemotes(repository)).filter(({ url }) => nameOf(url) === nameOf(project));
    hasRemote ||= remotes.length > 0;
    for (let count = 1; count <= Math.min(parts.length, MOST_SLASHES_IN_A_REF); count++) {
      const name = parts.slice(0, count).join("/");
      const isKnown = remotes.length > 0 || /^[0-9a-f]{7,64}$/.test(name);
      for (const candidate of isKnown ? [...remotes.map((remote) => `${remote.name}/${name}`), name] : []) {
        const ref = await repository.resolve(candidate).catch(() => undefined);
        if (ref) return { file: repository.fromGitPath(parts.slice(count).join("/") || "."), ref };
      }
    }
  }
  throw hasRemote
    ? new WhereforeError(
        "badRef",
        `The link's ${shown(parts[0])} is not in this clone`,
        "run git fetch, or give FILE:LINE",
      )
    : new WhereforeError(
        "notFound",
        `The link is to ${shown(project)}, which is no remote of this repository`,
        "give FILE:LINE",
      );
}

function pathOf(link: string): string {
  try {
    return decodeURIComponent(new URL(link).pathname);
  } catch {
    return "";
  }
}
