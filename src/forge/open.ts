/** The entry points: open a forge for one call, search the cached posts, read one post again, and read all threads. */
import { type Call, CouldNotLook } from "../evidence/call.js";
import type { Source } from "../evidence/source.js";
import type { Repository } from "../git/repository.js";
import { oncePer, type Workspace } from "../workspace/workspace.js";
import { Absent } from "./client/failures.js";
import type { Forge, Post, Freshness, ThreadRef } from "./forge.js";
import { WaitLimit } from "./client/wait-limit.js";
import { type Lead, leadsIn } from "./references.js";
import { namedJira } from "./servers/named.js";
import { type HostNames, hostOf, hostsOf, SERVICES, type Servers, type ServiceId } from "./services.js";
import { siteOf, sitesOf } from "./servers/site.js";

const waitLimitOf = oncePer((call: Call) => new WaitLimit(call));
const forgesOf = oncePer<Call, Map<string, Forge>>(() => new Map());
/** Each request may take this long when nobody waits for an answer. */
const READ_AHEAD_WAIT_MS = 30_000;

/** Undefined when the repository is on no forge that we know and no Jira is set, which is no gap. */
export async function forgeOf(
  workspace: Workspace,
  repository: Repository,
  call: Call,
  freshness: Freshness = "usual",
): Promise<Forge | undefined> {
  const servers = await serversOf(workspace, repository, call);
  if (!servers.site && !servers.jira) return undefined;
  const { connect } = await import("./connect.js");
  const forges = forgesOf(call);
  const key = `${freshness} ${repository.topLevel}`;
  if (!forges.has(key))
    forges.set(key, connect(servers, { workspace, repository, call, freshness, waitLimit: waitLimitOf(call) }));
  return forges.get(key);
}

/** Finds what a text names, reading `#12`, `!12` and links as the repository's own host does. */
export async function leadFinderOf(
  workspace: Workspace,
  repository: Repository,
  call: Call,
): Promise<(text: string) => Lead[]> {
  const hosts = hostsOf(await serversOf(workspace, repository, call));
  return (text) => leadsIn(text, hosts);
}

/** Gives the next step of a long job the waiting time of a new call. */
export function renewWaitLimit(call: Call): void {
  waitLimitOf(call).renew();
}

/** The posts read so far that hold any of the terms, the best of each server first. It makes no request. */
export async function searchReadPosts(
  workspace: Workspace,
  repository: Repository,
  terms: readonly string[],
  most: number,
): Promise<Post[]> {
  const { env } = workspace.settings;
  const servers = [await siteOf(repository, env), namedJira(env)].filter((server) => server !== undefined);
  if (servers.length === 0) return [];
  const [{ threadCacheOf }, { postOf }] = await Promise.all([
    import("./client/cache.js"),
    import("./threads/posts.js"),
  ]);
  return servers
    .flatMap((server) => [...threadCacheOf(workspace, hostOf(server)).searchPosts(terms, most).entries()])
    .sort(([a], [b]) => a - b)
    .slice(0, most)
    .map(([, record]) => postOf(record));
}

/**
 * A post as it is now, or as cached with `--offline`. Undefined if it was deleted. Throws `CouldNotLook`. The address
 * comes from a receipt, which anyone may have written, so it is looked for only on a host that `repositories` name.
 */
export async function rereadPost(
  workspace: Workspace,
  repositories: AsyncIterable<Repository>,
  url: string,
  call: Call,
): Promise<Source | undefined> {
  const unknown = new CouldNotLook("unavailable", "that post is not on a forge that this repository names");
  const place = await placeOf(url, repositories, workspace);
  if (!place) throw unknown;
  const { connect } = await import("./connect.js");
  const { servers, repository, ref } = place;
  const forge = connect(servers, { workspace, repository, call, freshness: "fresh", waitLimit: new WaitLimit(call) });
  const [, page, fragment] = /^([^?#]*)(.*)$/s.exec(url) ?? [];
  try {
    const thread = await forge.thread(ref);
    if (!thread || (!ref.repo && thread.opening.source.address.url !== page)) throw unknown;
    if (!fragment) return thread.opening.source;
    return (await forge.replies(thread)).find(({ source }) => source.address.url?.endsWith(fragment))?.source;
  } catch (error) {
    if (error instanceof Absent && error.status === 410) return undefined;
    throw error;
  }
}

/** For `index --github` and its like. Gives the number of threads read; what stopped it is a gap on the call. */
export async function readAllThreads(
  workspace: Workspace,
  call: Call,
  service: ServiceId,
  path?: string,
): Promise<number> {
  const read = await call.attempt(async () => {
    const { offline, env } = workspace.settings;
    if (offline) throw new CouldNotLook("unavailable", "no thread was read, because of --offline");
    const repository = await workspace.repository(path);
    const site = await siteOf(repository, env);
    const servers =
      service === "jira" ? { jira: namedJira(env) } : { site: site?.service === service ? site : undefined };
    if (!servers.site && !servers.jira) throw new CouldNotLook("unavailable", whyNotOn(service, site?.service));
    const { connect } = await import("./connect.js");
    const waitLimit = new WaitLimit(call, { eachWaitMs: READ_AHEAD_WAIT_MS });
    return connect(servers, { workspace, repository, call, freshness: "fresh", waitLimit }).readAhead();
  });
  return read ?? 0;
}

function whyNotOn(asked: ServiceId, actual: ServiceId | undefined): string {
  const { name, urlVariable } = SERVICES[asked];
  if (asked === "jira") return `no Jira is set; set ${urlVariable}`;
  if (actual) return `this repository's threads are on ${SERVICES[actual].name}; use --${actual}`;
  return `no remote is on ${name}; for a server of your own set ${urlVariable}`;
}

async function serversOf(workspace: Workspace, repository: Repository, call: Call): Promise<Servers> {
  const { env } = workspace.settings;
  return {
    site: await call.attempt(() => siteOf(repository, env)),
    jira: await call.attempt(async () => namedJira(env)),
  };
}

/** The server that a post's address is on. Failing that, `GITHUB_API_URL`, which may be a proxy for a host of another name. */
async function placeOf(
  url: string,
  repositories: AsyncIterable<Repository>,
  { settings: { env } }: Workspace,
): Promise<{ servers: Servers; repository: Repository; ref: ThreadRef } | undefined> {
  let proxied: Awaited<ReturnType<typeof placeOf>>;
  for await (const repository of repositories) {
    const sites = (await sitesOf(repository, env)).map((site) => ({ site }));
    for (const servers of [...sites, { jira: namedJira(env) }] as Servers[]) {
      const ref = refOf(url, hostsOf(servers));
      if (ref) return { servers, repository, ref };
      if (!env.GITHUB_API_URL || servers.site?.service !== "github" || !servers.site.isChosen) continue;
      const renamed = URL.canParse(url) && refOf(url, { host: new URL(url).host, service: "github" });
      if (renamed) proxied ??= { servers, repository, ref: renamed };
    }
  }
  return proxied;
}

/** An organisation's discussion does not say which repository it is in, so it is tried in the project's own. */
function refOf(url: string, hosts: HostNames): ThreadRef | undefined {
  const [, host, number] = /^https:\/\/([^/]+)\/orgs\/[\w-]+\/discussions\/(\d{1,9})\b/.exec(url) ?? [];
  if (number && host === hosts.host) return { number: Number(number), kind: "discussion" };
  return /^https?:\/\/\S+$/.test(url) ? leadsIn(url, hosts)[0]?.ref : undefined;
}
