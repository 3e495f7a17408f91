/** Finds the pull requests and issues that a text names, so that a reader knows where to look next. */

const LINK = /https:\/\/github\.com\/([\w.-]+\/[\w.-]+)\/(?:issues|pull|discussions)\/(\d+)/;
const NUMBER = /(?<![\w&/])(\w[\w.-]{0,38}\/[\w.-]{1,100})?(?:#|\bgh-)([1-9]\d{0,6})\b/;
const REFERENCE = new RegExp(`${LINK.source}|${NUMBER.source}`, "gi");

/** As `#212` or `owner/name#212`, in order and once each. */
export function leadsIn(text: string): string[] {
  const leads = [...text.matchAll(REFERENCE)].map((found) => `${found[1] ?? found[3] ?? ""}#${found[2] ?? found[4]}`);
  return [...new Set(leads)];
}
