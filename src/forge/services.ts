/** The services that hold threads, and what differs between them below the level of threads. */

export type ServiceId = "github" | "gitlab" | "gitea" | "jira";

type ServiceTraits = {
  name: string;
  /** The setting that says where it is. */
  urlVariable: string;
  /** Asks for the longest page that a list can have. */
  longestPage: string;
  /** Starts the names of the headers that count down a quota. */
  quotaHeader?: string;
  headers?: Record<string, string>;
  /** Sent until the service retires that version of its API. */
  versionHeader?: Record<string, string>;
};

export const SERVICES: Record<ServiceId, ServiceTraits> = {
  github: {
    name: "GitHub",
    urlVariable: "GITHUB_API_URL",
    longestPage: "per_page=100",
    quotaHeader: "x-ratelimit",
    headers: { accept: "application/vnd.github+json" },
    // The next version drops `merge_commit_sha`.
    versionHeader: { "x-github-api-version": "2022-11-28" },
  },
  gitlab: { name: "GitLab", urlVariable: "GITLAB_HOST", longestPage: "per_page=100", quotaHeader: "ratelimit" },
  gitea: { name: "Gitea", urlVariable: "GITEA_URL", longestPage: "limit=50" },
  jira: { name: "Jira", urlVariable: "JIRA_URL", longestPage: "maxResults=100" },
};

/** One installation of a service. */
export type Server = {
  service: ServiceId;
  /** Where its pages are, with no final slash. */
  webUrl: string;
  apiUrl: string;
  /** The `Authorization` header, from a token that the user set for this very server. */
  authorization?: string;
  /** What a user must set to sign in here. */
  tokenVariables: string;
  /** Whether the user's settings chose this server, so that the token in the environment is meant for it. */
  isChosen: boolean;
};

/** A server that holds a repository. `repos` are the paths of its remotes there, the likeliest home of the threads first. */
export type Site = Server & { repos: [string, ...string[]] };

/** Its pages' address with no scheme: the host, the port and any path that it is served under. */
export function hostOf({ webUrl }: Pick<Server, "webUrl">): string {
  return webUrl.replace(/^https?:\/\//, "");
}

/** All that holds one repository's threads. */
export type Servers = { site?: Site; jira?: Server };

/** The hosts of a repository's forge and of its Jira, by which a link is known to be on one of them. */
export type HostNames = { host?: string; service?: ServiceId; jiraHost?: string };

export function hostsOf({ site, jira }: Servers): HostNames {
  return { host: site && hostOf(site), service: site?.service, jiraHost: jira && hostOf(jira) };
}
