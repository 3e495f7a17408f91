/** Which code host a repository lives on, from its remotes and the user's settings. It makes no request. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { listRemotes, type Remote } from "../../git/remotes.js";
import type { Repository } from "../../git/repository.js";
import type { Environment } from "../../git/run.js";
import { oncePer } from "../../workspace/workspace.js";
import { gitHubAt } from "../github/server.js";
import { isRepoName, parseRemoteUrl, type RemoteAddress } from "./remote-url.js";
import { forgeByName, namedForges } from "./named.js";
import type { Server, Site } from "../services.js";
import { resolveSshAlias } from "./ssh-alias.js";

/** The names that people give the project's own repository. Other remotes are mostly contributors' forks. */
const REMOTE_NAMES = ["upstream", "github", "gitlab", "origin"];

const knownRemotes = oncePer<Repository, { stamp?: string; remotes?: Promise<Remote[]> }>(() => ({}));

/** Undefined when no remote is on a host that we know. Throws `CouldNotLook` if a setting is not a URL. */
export async function siteOf(repository: Repository, env: Environment): Promise<Site | undefined> {
  return (await sitesOf(repository, env))[0];
}

/** One for each server, the likeliest home of the threads first. */
export async function sitesOf(repository: Repository, env: Environment): Promise<Site[]> {
  const config = statSync(join(repository.commonDir, "config"), { throwIfNoEntry: false });
  const stamp = `${config?.ino} ${config?.size} ${config?.ctimeMs}`;
  const known = knownRemotes(repository);
  if (known.stamp !== stamp || !known.remotes) Object.assign(known, { stamp, remotes: listRemotes(repository) });
  return chooseSites((await known.remotes) ?? [], env);
}

export function chooseSites(remotes: readonly Remote[], env: Environment): Site[] {
  const rank = ({ name }: Remote) => (REMOTE_NAMES.includes(name) ? REMOTE_NAMES.indexOf(name) : REMOTE_NAMES.length);
  const placed = remotes
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(({ name, url }) => {
      const address = parseRemoteUrl(url);
      const place = address && placeOf(address, env);
      return place && isRepoName(place.repo, place.server.service) ? [{ name, ...place }] : [];
    })
    .sort((a, b) => Number(a.isGuess) - Number(b.isGuess));
  const sites = new Map<string, Site>();
  for (const { name, server, repo } of placed) {
    const site = sites.get(server.webUrl);
    if (!site) sites.set(server.webUrl, { ...server, repos: [repo] });
    else if (REMOTE_NAMES.includes(name) && !site.repos.includes(repo)) site.repos.push(repo);
  }
  return [...sites.values()];
}

function placeOf(
  { host: written, repo, isSsh }: RemoteAddress,
  env: Environment,
): { server: Server; repo: string; isGuess: boolean } | undefined {
  const host = isSsh ? resolveSshAlias(written, env) : written;
  const named = namedForges(env).find((server) => isAt(new URL(server.webUrl), host, isSsh));
  const server = named ?? forgeByName(host);
  if (!server) {
    const gitHub = gitHubAt(host, isSsh, env);
    return gitHub && { ...gitHub, repo };
  }
  // An HTTP remote repeats the path that the server is under, and an SSH one does not.
  const base = `${new URL(server.webUrl).pathname.slice(1)}/`;
  return { server, repo: !isSsh && repo.startsWith(base) ? repo.slice(base.length) : repo, isGuess: false };
}

/** SSH is often served from a name below the web's, or by an alias such as `gitlab.com-work` whose config is not at hand. */
function isAt({ host, hostname }: URL, remoteHost: string, isSsh: boolean): boolean {
  if (!isSsh) return [host, hostname].includes(remoteHost.replace(/^www\./, ""));
  return remoteHost === hostname || remoteHost.endsWith(`.${hostname}`) || remoteHost.startsWith(`${hostname}-`);
}
