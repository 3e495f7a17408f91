/** Reads a remote's URL. What comes out holds no user name or password, and is safe inside an API path. */
import type { ServiceId } from "../services.js";

export type RemoteAddress = {
  /** Lower case. With a port only for HTTP, since an SSH port says nothing about the web's. */
  host: string;
  /** `owner/name`, or a longer path. */
  repo: string;
  isSsh: boolean;
};

const LONGEST_URL = 2000;
const SCP_LIKE = /^(?:[^/]*@)?([^@:/\\]{2,}):(.+)$/;
const HOST = /^[a-z0-9][\w.-]*(:\d+)?$/;
const PATH = /^\w[\w.-]{0,254}(?:\/(?!\.\.?(?:\/|$))[\w.-]{1,255}){1,21}$/;

/** Undefined for a local path, and for anything that is not a repository's path on a host. */
export function parseRemoteUrl(url: string): RemoteAddress | undefined {
  const parts = url.length > LONGEST_URL ? undefined : split(url.trim());
  if (!parts) return undefined;
  const host = parts.host.toLowerCase();
  const repo = parts.path.replace(/^\/|\/$/g, "").replace(/\.git$/, "");
  return HOST.test(host) && PATH.test(repo) ? { host, repo, isSsh: parts.isSsh } : undefined;
}

/** Only GitLab has groups inside groups. */
export function isRepoName(text: string, service?: ServiceId): boolean {
  return PATH.test(text) && (service === "gitlab" || text.split("/").length === 2);
}

function split(url: string): { host: string; path: string; isSsh: boolean } | undefined {
  if (!url.includes("://")) {
    const [, host, path] = SCP_LIKE.exec(url) ?? [];
    return host && path ? { host, path, isSsh: true } : undefined;
  }
  if (!URL.canParse(url)) return undefined;
  const { protocol, host, hostname, pathname: path } = new URL(url);
  if (/^https?:$/.test(protocol)) return { host, path, isSsh: false };
  if (/^(git|ssh|git\+ssh|ssh\+git):$/.test(protocol)) return { host: hostname, path, isSsh: protocol !== "git:" };
  return undefined;
}
