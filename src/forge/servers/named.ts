/**
 * The GitLab, Gitea and Jira servers that the user named, and those recognised by a host's name. A repository chooses
 * its remotes, so a token is paired only with the address that the user set beside it.
 */
import { CouldNotLook } from "../../evidence/call.js";
import type { Environment } from "../../git/run.js";
import type { Server } from "../services.js";

const API_PATHS = { gitlab: "/api/v4", gitea: "/api/v1" };

/** Throws `CouldNotLook` for a setting that is not a URL. */
export function namedForges(env: Environment): Server[] {
  // In GitLab's CI the runner sets the second.
  const gitlab = urlSetting(env, "GITLAB_HOST") ?? urlSetting(env, "CI_SERVER_URL") ?? "https://gitlab.com";
  const settings = [
    ["gitlab", gitlab, "GITLAB_TOKEN", env.GITLAB_ACCESS_TOKEN],
    ["gitea", urlSetting(env, "GITEA_URL"), "GITEA_TOKEN"],
    ["gitea", urlSetting(env, "FORGEJO_URL"), "FORGEJO_TOKEN"],
    ["gitea", "https://codeberg.org", "CODEBERG_TOKEN"],
  ] as const;
  return settings.flatMap(([service, url, tokenVariables, alternative]) => {
    if (!url) return [];
    const webUrl = url.replace(/\/api\/v\d$/, "");
    const authorization = bearer(env[tokenVariables]) ?? bearer(alternative);
    return [{ service, webUrl, apiUrl: webUrl + API_PATHS[service], authorization, tokenVariables, isChosen: true }];
  });
}

/** For a host named like `gitlab.*`. No token is sent to it. */
export function forgeByName(host: string): Server | undefined {
  const [, name] = /^(?:alt)?(?:ssh\.)?(gitlab|gitea|forgejo)\./.exec(host) ?? [];
  if (!name) return undefined;
  const service = name === "gitlab" ? name : "gitea";
  const webUrl = `https://${host.slice(host.indexOf(name))}`;
  const tokenVariables = service === "gitlab" ? "GITLAB_HOST and GITLAB_TOKEN" : "GITEA_URL and GITEA_TOKEN";
  return { service, webUrl, apiUrl: webUrl + API_PATHS[service], tokenVariables, isChosen: false };
}

export function namedJira(env: Environment): Server | undefined {
  const webUrl = urlSetting(env, "JIRA_URL")?.replace(/\/browse\/.*|(?<=\.atlassian\.net)\/.*/, "");
  if (!webUrl) return undefined;
  const [user, token, cloudId] = [env.JIRA_USERNAME, env.JIRA_API_TOKEN, env.JIRA_CLOUD_ID].map((each) => each?.trim());
  // A token with scopes is taken only at Atlassian's gateway.
  const root = cloudId ? `https://api.atlassian.com/ex/jira/${encodeURIComponent(cloudId)}` : webUrl;
  const basic = user && token ? `Basic ${Buffer.from(`${user}:${token}`).toString("base64")}` : undefined;
  const isCloud = Boolean(basic || cloudId) || webUrl.endsWith(".atlassian.net");
  return {
    service: "jira",
    webUrl,
    // Version 3 gives a tree in place of the text that a quote is cut from.
    apiUrl: `${root}/rest/api/2`,
    authorization: basic ?? bearer(env.JIRA_PERSONAL_TOKEN),
    tokenVariables: isCloud ? "JIRA_USERNAME and JIRA_API_TOKEN" : "JIRA_PERSONAL_TOKEN",
    isChosen: true,
  };
}

export function bearer(token: string | undefined): string | undefined {
  return token?.trim() ? `Bearer ${token.trim()}` : undefined;
}

/** With no password, query or final slash. Undefined for anything but an HTTP or HTTPS URL. */
export function baseUrlOf(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname.replace(/\/+$/, "") : undefined;
}

/** A bare host means HTTPS. */
function urlSetting(env: Environment, name: string): string | undefined {
  const setting = env[name]?.trim();
  if (!setting) return undefined;
  const url = baseUrlOf(setting.includes("://") ? setting : `https://${setting}`);
  if (url) return url;
  throw new CouldNotLook("unavailable", `${name} is not a URL; give one like https://HOST`);
}
