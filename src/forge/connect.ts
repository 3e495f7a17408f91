/** Puts a forge together from the servers that a repository uses. Loaded late, so that one with none pays nothing. */
import type { Call } from "../evidence/call.js";
import type { Repository } from "../git/repository.js";
import { networkOf } from "../network/network.js";
import { oncePer, type Workspace } from "../workspace/workspace.js";
import type { CodeHost } from "./threads/adapter.js";
import { threadCacheOf } from "./client/cache.js";
import { Client } from "./client/client.js";
import type { Freshness } from "./forge.js";
import { Gitea } from "./gitea/gitea.js";
import { GitHub } from "./github/github.js";
import { askGh } from "./github/token.js";
import { GitLab } from "./gitlab/gitlab.js";
import { Jira } from "./jira/jira.js";
import type { WaitLimit } from "./client/wait-limit.js";
import { bearer } from "./servers/named.js";
import { hostOf, hostsOf, type Server, type Servers } from "./services.js";
import { Threads } from "./threads/threads.js";

type ForgeContext = {
  workspace: Workspace;
  repository: Repository;
  call: Call;
  freshness: Freshness;
  waitLimit: WaitLimit;
};

/** Not for ever: the user may sign in or out while a server runs. */
const TOKEN_KEEP_MS = 60_000;
const signInsOf = oncePer<Workspace, Map<string, { authorization?: string; until: number }>>(() => new Map());

export function connect(servers: Servers, context: ForgeContext): Threads {
  const { site, jira } = servers;
  return new Threads({
    folder: context.repository.folder ?? ".",
    hosts: hostsOf(servers),
    code: site && { site, host: codeHostOf(clientOf(site, context), context.repository) },
    jira: jira && new Jira(clientOf(jira, context), context.repository, context.workspace.settings.env),
  });
}

function codeHostOf(client: Client, repository: Repository): CodeHost {
  if (client.server.service === "gitlab") return new GitLab(client, repository);
  return client.server.service === "gitea" ? new Gitea(client, repository) : new GitHub(client);
}

function clientOf(server: Server, { workspace, call, freshness, waitLimit }: ForgeContext): Client {
  const { offline, env } = workspace.settings;
  const findAuthorization = async (signal: AbortSignal) => {
    if (server.authorization || server.service !== "github") return server.authorization;
    const known = signInsOf(workspace).get(server.apiUrl);
    if (known && Date.now() < known.until) return known.authorization;
    const authorization = bearer(await askGh(server, env, signal));
    signal.throwIfAborted();
    signInsOf(workspace).set(server.apiUrl, { authorization, until: Date.now() + TOKEN_KEEP_MS });
    return authorization;
  };
  const cache = threadCacheOf(workspace, hostOf(server));
  return new Client({
    server,
    network: networkOf(workspace),
    cache,
    call,
    waitLimit,
    freshness,
    offline,
    findAuthorization,
  });
}
