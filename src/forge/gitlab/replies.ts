/** The fields that we read of GitLab's REST replies. */
import * as z from "zod/mini";
import { Time, WebUrl } from "../threads/posts.js";
import { isRepoName } from "../servers/remote-url.js";

const Named = z.object({ path_with_namespace: z.string().check(z.refine((name) => isRepoName(name, "gitlab"))) });
const Author = z.nullish(z.object({ username: z.string(), bot: z.optional(z.boolean()) }));
const Line = z.object({ old_line: z.nullish(z.int()), new_line: z.nullish(z.int()) });
const CommitId = z.nullish(z.string().check(z.regex(/^[0-9a-f]{40,64}$/)));

export const ProjectReply = z.extend(Named, { forked_from_project: z.nullish(Named) });
export const ListedReply = z.object({ iid: z.int(), updated_at: Time });
/** An issue or a merge request. */
export const ThreadReply = z.object({
  iid: z.int(),
  title: z.string(),
  description: z.nullish(z.string()),
  web_url: WebUrl,
  author: Author,
  created_at: Time,
  user_notes_count: z.optional(z.int()),
  state: z.string(),
  merged_at: z.nullish(Time),
  /** The head of its branch. */
  sha: CommitId,
  merge_commit_sha: CommitId,
  squash_commit_sha: CommitId,
  source_branch: z.optional(z.string()),
  /** "12", or "1000+". */
  changes_count: z.nullish(z.string()),
});
/** An issue in an outside tracker has no address. */
export const ClosedReply = z.object({ web_url: z.optional(WebUrl) });
export const FoundNoteReply = z.object({ noteable_type: z.string(), noteable_iid: z.nullish(z.int()) });

export const Position = z.extend(Line, {
  base_sha: CommitId,
  head_sha: CommitId,
  old_path: z.nullish(z.string()),
  new_path: z.nullish(z.string()),
  line_range: z.nullish(z.object({ start: z.nullish(Line) })),
});
export const DiscussionReply = z.object({
  id: z.string(),
  notes: z.array(
    z.object({
      id: z.int(),
      body: z.nullish(z.string()),
      author: Author,
      created_at: Time,
      /** GitLab's own record of an event: "added 1 commit". */
      system: z.boolean(),
      position: z.nullish(Position),
    }),
  ),
});

/** A project's path stands for its id, with its slashes escaped. */
export function pathOf(repo: string): string {
  return `/projects/${encodeURIComponent(repo)}`;
}
