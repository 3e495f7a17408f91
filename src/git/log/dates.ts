/** A date as `git log --since` reads it: "2024-03-01", "2 weeks ago", "last friday". */
import type { Repository } from "../repository.js";

const ISO_DAY = /^\s*(\d{4})-(\d\d?)-(\d\d?)(?!\d)(.*)/s;

/**
 * In seconds; undefined if it is no date. An ISO day with no time gives its first second as `since`, and its last as
 * `until`. Git would add the present time of day, so that the same request had another answer an hour later.
 */
export async function parseDate(
  repository: Repository,
  text: string,
  limit: "since" | "until",
): Promise<number | undefined> {
  const [, year, month, day, time] = ISO_DAY.exec(text) ?? [];
  if (time === undefined) return askGit(repository, text);
  const date = new Date(Number(year), Number(month) - 1, Number(day));
  // Git would make some other day of 2024-13-45.
  if (date.getMonth() + 1 !== Number(month)) return undefined;
  if (time.trim()) return askGit(repository, text);
  if (limit === "until") date.setHours(23, 59, 59);
  return Math.max(0, date.getTime() / 1000);
}

/** `git log` takes any nonsense for "now", so the text is read as a setting of the same type, which git does check. */
async function askGit(repository: Repository, text: string): Promise<number | undefined> {
  if (text.includes("\0")) return undefined;
  const args = ["config", "--file=/dev/null", "--type=expiry-date", `--default=${text}`, "--get", "any.date"];
  const seconds = Number.parseInt(await repository.git.text(args, { expectedCodes: [128] }), 10);
  // As an expiry, "now" is the end of time.
  return Number.isNaN(seconds) ? undefined : seconds > 2 ** 62 ? Math.floor(Date.now() / 1000) : seconds;
}
