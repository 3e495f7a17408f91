/** The fields that we read of GitHub's REST replies. Gitea copies their names. */
import * as z from "zod/mini";
import { Time, WebUrl, type PostData } from "../threads/posts.js";
import { isRepoName } from "../servers/remote-url.js";

export const Named = z.object({ full_name: z.string().check(z.refine((name) => isRepoName(name))) });
const written = {
  html_url: WebUrl,
  body: z.nullish(z.string()),
  user: z.nullish(z.object({ login: z.optional(z.string()), type: z.optional(z.string()) })),
};
const opened = { ...written, number: z.int(), title: z.string(), created_at: Time, comments: z.int() };

export const RepositoryReply = z.extend(Named, { has_issues: z.optional(z.boolean()), parent: z.nullish(Named) });
export const CommitPullReply = z.object({
  number: z.int(),
  merged_at: z.nullable(Time),
  merge_commit_sha: z.nullish(z.string()),
  base: z.object({ repo: Named }),
});
export const ListedReply = z.object({ number: z.int(), updated_at: Time, pull_request: z.nullish(z.object({})) });
export const IssueReply = z.extend(ListedReply, opened);
export const PullReply = z.extend(CommitPullReply, {
  ...opened,
  head: z.nullish(z.object({ ref: z.string(), label: z.nullish(z.string()) })),
  review_comments: z.optional(z.int()),
  commits: z.optional(z.int()),
  changed_files: z.optional(z.int()),
});
export const CommentReply = z.object({ ...written, created_at: Time });
/** One that is not yet submitted has no date, and only its author can see it. */
export const ReviewReply = z.object({ ...written, submitted_at: z.nullish(Time) });
export const CodeCommentReply = z.extend(CommentReply, {
  id: z.int(),
  in_reply_to_id: z.nullish(z.int()),
  path: z.string(),
  diff_hunk: z.string(),
  subject_type: z.nullish(z.string()),
  original_line: z.nullish(z.int()),
  original_start_line: z.nullish(z.int()),
});

export function writtenOf({ html_url: url, body, user, created_at: date }: z.infer<typeof CommentReply>): PostData {
  return { url, body, date, author: user?.login, isBot: user?.type === "Bot" };
}
