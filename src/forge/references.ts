/** Finds the threads, tickets and reviews that a text names. It makes no request. */
import { nameOf, type Reference, type ThreadKind, type ThreadRef } from "./forge.js";
import { isRepoName } from "./servers/remote-url.js";
import type { HostNames, ServiceId } from "./services.js";

/** Where to read on. Without `ref` it is on another site, or in a system that we cannot read. */
export type Lead = { name: string; ref?: Reference };

const KEY = String.raw`(?<project>[A-Z][A-Z\d_]{1,19})-(?<ticket>[1-9]\d{0,6})`;
const MENTION = new RegExp(
  [
    // A link is taken whole: its fragment is no thread's number.
    String.raw`(?<trailer>^(?:Reviewed-on|Differential Revision): +)?(?<link>https?://[^\s<>()[\]"'|]+)`,
    String.raw`^Change-Id: +(?<change>I[0-9a-f]{40})$`,
    String.raw`(?<![\w&/-])(?:(?<named>[\w-][\w.-]{0,99}(?:/[\w.-]{1,100}){1,20})?(?<mark>[#!])|[Gg][Hh]-)(?<bare>[1-9]\d{0,8})(?![\w-])`,
    // After a slash and before a dash too, as in the branch `feature/PAY-123-retry`, but not as a version or a date.
    String.raw`(?<![A-Za-z\d]|[A-Z\d]-)${KEY}(?![A-Za-z\d]|[.-]\d)`,
  ].join("|"),
  "gm",
);
const THREAD_PAGE =
  /^(?<repo>.+?)(?:\/-)?\/(?<page>issues|work_items|pulls?|merge_requests|discussions)\/(?<id>[1-9]\d{0,8})\b/;
const TICKET_PAGE = new RegExp(String.raw`^(?<root>.+?)/browse/${KEY}\b`);
/** Names of standards, algorithms and platforms that have the shape of a key. */
const NOT_A_PROJECT =
  /^(?:UTF|UCS|SHA\d?|MD|CRC|AES|DES|RSA|HMAC|ISO|IEC|IEEE|ANSI|ECMA|ES|RFC|BCP|PEP|JSR|JEP|BIP|FIPS|PKCS|CVE|CWE|GHSA|CP|KOI8|LATIN|WINDOWS|TLS|SSL|HTTP|UTC|GMT|[AL]?GPL|BSD|MPL|EPL|APACHE|CC0?|BASE|X86|ARM|IA|GPT|COVID|ADR|GH)$/;
const CLOSING_WORD = /\b(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)):?[ \t]+[[<(]?$/i;
const LONGEST_CLOSING_WORD = 16;
const LONGEST_LINK = 500;
/** A template's hints ("Fixes #123") and pasted stack traces ("#3 main()") name nothing. */
const NOT_PROSE = /<!--[\s\S]*?(?:-->|$)|```[\s\S]*?(?:```|$)|`[^`\n]{0,200}`/g;
/** A squash's or a merge's subject, as GitHub, GitLab, Gitea, Bitbucket, Azure and the usual merge scripts write it. */
const PULL_SUBJECTS = [
  /\((?:pull request )?(?<mark>[#!])(?<id>[1-9]\d{0,8})\)\s*$/,
  /^Merged? (?:pull request )?(?:'.*' \()?(?:(?<repo>[\w./-]{0,200})#|PR )(?<id>[1-9]\d{0,8})\b/,
];
const MERGE_REQUEST_LINE = /^See merge request (?<repo>\S{0,500})(?<mark>!)(?<id>[1-9]\d{0,8})$/m;

/** The pull request that a commit's message says it is the merge or the squash of. A project may put an issue's number there. */
export function pullRequestNamedBy(message: string): ThreadRef | undefined {
  const [subject = ""] = message.trimStart().split("\n", 1);
  const match = PULL_SUBJECTS.map((form) => form.exec(subject)).find(Boolean) ?? MERGE_REQUEST_LINE.exec(message);
  const { repo, mark, id } = match?.groups ?? {};
  return id ? { repo: repo || undefined, mark: mark === "!" ? mark : undefined, number: Number(id) } : undefined;
}

/** The threads on one host, in order of appearance and each once. */
export function referencesIn(text: string, host: string, service?: ServiceId): Reference[] {
  return leadsIn(text, { host, service }).flatMap(({ ref }) => (ref && ref.kind !== "ticket" ? [ref] : []));
}

/** In order of appearance, each once. */
export function leadsIn(text: string, hosts: HostNames): Lead[] {
  // A comment in an HTML file is prose from end to end.
  const isOneComment = text.trimStart().startsWith("<!--") && text.indexOf("-->") === text.trimEnd().length - 3;
  const prose = isOneComment ? text : text.replace(NOT_PROSE, " ");
  const found = new Map<string, Lead>();
  for (const { groups = {}, index } of prose.matchAll(MENTION)) {
    // Gerrit's link to the review says more than the id that it is filed under.
    if (groups.change && prose.includes("\nReviewed-on: ")) continue;
    const mention = groups.link ? linked(groups.link, Boolean(groups.trailer), hosts) : written(groups, hosts);
    if (typeof mention === "string") found.set(mention, { name: mention });
    if (typeof mention !== "object") continue;
    const name = nameOf(mention);
    const earlier = found.get(name.toLowerCase())?.ref;
    const closes = CLOSING_WORD.test(prose.slice(Math.max(0, index - LONGEST_CLOSING_WORD), index));
    const ref = { ...mention, kind: earlier?.kind ?? mention.kind, closes: closes || Boolean(earlier?.closes) };
    found.set(name.toLowerCase(), { name, ref });
  }
  return [...found.values()];
}

function written(groups: Record<string, string>, { service }: HostNames): ThreadRef | string | undefined {
  const { change, named: repo, mark, bare } = groups;
  if (change) return `Change-Id ${change}`;
  if (!bare) return ticketOf(groups);
  if (repo && !isRepoName(repo, service)) return undefined;
  if (mark !== "!") return { repo, number: Number(bare) };
  return service === "gitlab" || service === "gitea" ? pullRequest(repo, Number(bare), service) : undefined;
}

/** A thread or a review that is elsewhere is given as its link. */
function linked(
  link: string,
  isReview: boolean,
  { host, service, jiraHost }: HostNames,
): ThreadRef | string | undefined {
  if (link.length > LONGEST_LINK) return undefined;
  const [start = ""] = /^https?:\/\/(?:(?:www|redirect)\.)?/.exec(link) ?? [];
  const address = link.slice(start.length);
  const isOn = (root: string | undefined) =>
    root && address.toLowerCase().startsWith(`${root.replace(/^www\./, "").toLowerCase()}/`);
  const ticket = TICKET_PAGE.exec(address);
  if (ticket) return isOn(jiraHost) ? ticketOf(ticket.groups ?? {}) : start + ticket[0];
  const thread = THREAD_PAGE.exec(address);
  if (!thread) return isReview ? link : undefined;
  const { repo: path = "", page, id } = thread.groups ?? {};
  const repo = path.slice(`${host?.replace(/^www\./, "")}/`.length);
  // An organisation's discussion is in a repository that its address does not name.
  if (!isOn(host) || !isRepoName(repo, service) || repo.startsWith("orgs/")) return start + thread[0];
  if (page?.startsWith("pull") || page === "merge_requests") return pullRequest(repo, Number(id), service);
  const kind: ThreadKind = page === "discussions" ? "discussion" : "issue";
  return { repo, number: Number(id), kind };
}

function pullRequest(repo: string | undefined, number: number, service: ServiceId | undefined): ThreadRef {
  return { repo, number, kind: "pull_request", ...(service === "gitlab" && { mark: "!" }) };
}

function ticketOf({ project = "", ticket }: Record<string, string>): ThreadRef | undefined {
  return NOT_A_PROJECT.test(project) ? undefined : { repo: project, mark: "-", number: Number(ticket), kind: "ticket" };
}
