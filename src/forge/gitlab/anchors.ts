/** The lines that a comment on a diff was written on. GitLab gives only their numbers, in one version of the file. */
import * as z from "zod/mini";
import type { Repository } from "../../git/repository.js";
import { decodeText, withLf } from "../../text/decode.js";
import { query } from "../threads/adapter.js";
import type { Client } from "../client/client.js";
import { Absent, Forbidden } from "../client/failures.js";
import type { CodeAnchor } from "../forge.js";
import { anchorAtEnd } from "../threads/posts.js";
import { type Position, pathOf } from "./replies.js";

type AnchorContext = { client: Client; repository: Repository; repo: string; what: string };

const Anchor = z.object({ path: z.string(), lines: z.array(z.string()), above: z.array(z.string()) });
const FileReply = z.object({ content: z.string() });

/** From the clone if it has that version, which after a squash or a rebase it has not. Only the lines are cached. */
export async function anchorOf(position: z.infer<typeof Position>, within: AnchorContext): Promise<CodeAnchor> {
  const { client, repository, repo, what } = within;
  const path = position.new_path ?? position.old_path ?? "";
  const [side, commit, file] = position.new_line
    ? (["new_line", position.head_sha, path] as const)
    : (["old_line", position.base_sha, position.old_path ?? path] as const);
  const last = position[side];
  const onWholeFile = { path, lines: [], above: [] };
  if (!last || !commit) return onWholeFile;
  const count = Math.max(1, last - (position.line_range?.start?.[side] ?? last) + 1);
  const anchorIn = (bytes: Buffer) => anchorAtEnd(path, withLf(decodeText(bytes)?.text ?? "").split("\n", last), count);

  const local = await repository.objects.read(`${commit}:${file}`);
  if (local?.type === "blob") return anchorIn(local.content);
  const fetched = await client.attempt(() =>
    client
      .get({
        path: `${pathOf(repo)}/repository/files/${encodeURIComponent(file)}?${query({ ref: commit })}`,
        key: `lines ${commit} ${file} ${last} ${count}`,
        what,
        schema: Anchor,
        unwrap: (json) => anchorIn(Buffer.from(FileReply.safeParse(json).data?.content ?? "", "base64")),
        keepMs: Infinity,
      })
      .catch((error: unknown) => {
        if (error instanceof Absent || error instanceof Forbidden) return undefined;
        throw error;
      }),
  );
  return fetched ?? onWholeFile;
}
