/** Whether a remote's host is a GitHub, and where its API is. It makes no request. */
import { CouldNotLook } from "../../evidence/call.js";
import type { Environment } from "../../git/run.js";
import { baseUrlOf, bearer } from "../servers/named.js";
import type { Server } from "../services.js";

const PUBLIC_HOST = "github.com";
const PUBLIC_API = "https://api.github.com";
const OTHER_FORGES = /gitlab|bitbucket|codeberg|gitea|gitee|azure\.com|visualstudio\.com|sr\.ht|heroku/;

/** `isGuess`: nothing but `GITHUB_API_URL`, which names another host, says that this is a GitHub. Throws `CouldNotLook` for a bad setting. */
export function gitHubAt(
  remoteHost: string,
  isSsh: boolean,
  env: Environment,
): { server: Server; isGuess: boolean } | undefined {
  // An alias from a config that is not at hand, as in a container: `github-work`, `github.com-work`.
  const looksLikeAlias = isSsh && /^[\w-]*github(\.com)?([_-][\w-]*)?$/.test(remoteHost);
  const host = looksLikeAlias || /^(ssh|www)\.github\.com$/.test(remoteHost) ? PUBLIC_HOST : remoteHost;
  const api = apiOf(host, env);
  if (!api) return undefined;
  const isGuess = !host.includes("github") && host !== hostOfApi(api.apiUrl);
  return { server: serverOf(host, api, env), isGuess };
}

/** The one that `GITHUB_TOKEN` is for. */
export function namedGitHub(env: Environment): Server {
  const apiUrl = configuredApi(env) ?? PUBLIC_API;
  return serverOf(hostOfApi(apiUrl), { apiUrl, isChosen: true }, env);
}

/** The host by which `gh` knows an API. */
export function hostOfApi(apiUrl: string): string {
  return new URL(apiUrl).host.replace(/^api\.(?=github\.com$|.+\.ghe\.com$)/, "");
}

type ApiRoot = Pick<Server, "apiUrl" | "isChosen">;

function serverOf(host: string, api: ApiRoot, env: Environment): Server {
  const authorization = api.isChosen ? (bearer(env.GITHUB_TOKEN) ?? bearer(env.GH_TOKEN)) : undefined;
  const tokenVariables = api.isChosen ? "GITHUB_TOKEN" : "GITHUB_API_URL and GITHUB_TOKEN";
  return { service: "github", webUrl: `https://${host}`, ...api, authorization, tokenVariables };
}

function apiOf(host: string, env: Environment): ApiRoot | undefined {
  if (OTHER_FORGES.test(host)) return undefined;
  const configured = configuredApi(env);
  if (configured && serves(configured, host)) return { apiUrl: configured, isChosen: true };
  if (host === PUBLIC_HOST) return { apiUrl: PUBLIC_API, isChosen: !configured };
  if (host.endsWith(".ghe.com")) return { apiUrl: `https://api.${host}`, isChosen: false };
  const isEnterprise = host.startsWith("github.") || host === env.GH_HOST?.toLowerCase();
  return isEnterprise ? { apiUrl: `https://${host}/api/v3`, isChosen: false } : undefined;
}

/** An Enterprise API never speaks for github.com, while a proxy or a tunnel may speak for any host. */
function serves(apiUrl: string, host: string): boolean {
  const apiHost = hostOfApi(apiUrl);
  if (apiHost === host) return true;
  if (apiHost === PUBLIC_HOST) return false;
  const isLoopback = /^(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(apiHost);
  const isEnterprise = apiUrl.endsWith("/api/v3") || apiHost.endsWith(".ghe.com");
  return host !== PUBLIC_HOST || isLoopback || !isEnterprise;
}

function configuredApi({ GITHUB_API_URL: setting }: Environment): string | undefined {
  if (!setting) return undefined;
  const url = baseUrlOf(setting);
  if (url) return url;
  throw new CouldNotLook("unavailable", "GITHUB_API_URL is not a URL; give one like https://HOST/api/v3");
}
