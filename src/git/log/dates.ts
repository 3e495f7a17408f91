/** A date as `git log --since` reads it: "2024-03-01", "2 weeks ago", "last friday". */
import type { Repository } from "../repository.js";

/**
 * In seconds; undefined if it is no date. `git log` takes any nonsense for "now", so the text is read as a setting of
 * the same type, which git does check.
 */
export async function parseDate(repository: Repository, text: string): Promise<number | undefined> {
  if (text.includes("\0") || isImpossibleDay(text)) return undefined;
  const args = ["config", "--file=/dev/null", "--type=expiry-date", `--default=${text}`, "--get", "any.date"];
  const seconds = Number.parseInt(await repository.git.text(args, { expectedCodes: [128] }), 10);
  // As an expiry, "now" is the end of time.
  return Number.isNaN(seconds) ? undefined : seconds > 2 ** 62 ? Math.floor(Date.now() / 1000) : seconds;
}

/** Git would make some other day of 2024-13-45. */
function isImpossibleDay(text: string): boolean {
  const [, year, month, day] = (/^\s*(\d{4})-(\d\d?)-(\d\d?)(?!\d)/.exec(text) ?? []).map(Number);
  return year !== undefined && new Date(Date.UTC(year, (month as number) - 1, day)).getUTCMonth() + 1 !== month;
}
