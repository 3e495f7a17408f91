/** `wherefore clean`: says what the cache and the receipts take, and removes what was asked. */
import { join } from "node:path";
import { CACHE_LIMIT_BYTES, cacheEntries, measure, removeEntry } from "../cache/usage.js";
import { isReceiptFile, listReceipts, receiptFolder } from "../reply/receipts/receipt-folder.js";
import { counted, visible } from "../text/display.js";
import type { Workspace } from "../workspace/workspace.js";
import { hasOtherWorktrees } from "../workspace/worktrees.js";

export type CleanRequest = { all?: boolean; receipts?: boolean; dryRun?: boolean };

export function clean(workspace: Workspace, { all = false, receipts = false, dryRun = false }: CleanRequest) {
  const { cacheRoot } = workspace.settings;
  const entries = cacheEntries(cacheRoot);
  const whole = entries.filter(({ path }) => path === workspace.cacheDir);
  const part = { path: workspace.worktreeCacheDir, ...measure(workspace.worktreeCacheDir) };
  const isShared = hasOtherWorktrees(workspace.root);
  const own = isShared ? [part].filter(({ bytes }) => bytes > 0) : whole;
  const shared = isShared ? whole.map((entry) => ({ ...entry, bytes: entry.bytes - part.bytes })) : [];
  const others = entries.filter(({ kind, path }) => kind === "workspaces" && path !== workspace.cacheDir);
  const folder = receiptFolder(workspace) ?? "";
  const saved = listReceipts(workspace)
    .filter(({ id }) => isReceiptFile(folder, id))
    .map(({ id, bytes }) => ({ path: join(folder, `${id}.json`), bytes }));
  const groups = [
    { name: "workspaceCache", title: "this workspace's cache", items: own, isAsked: true, flag: "" },
    { name: "sharedCache", title: "shared with its other worktrees", items: shared, isAsked: all, flag: "--all" },
    {
      name: "otherCaches",
      title: counted(others.length, "other workspace's cache", "other workspaces' caches"),
      items: others,
      isAsked: all,
      flag: "--all",
    },
    {
      name: "models",
      title: "embedding models",
      items: entries.filter(({ kind }) => kind === "models"),
      isAsked: all,
      flag: "--all",
    },
    { name: "receipts", title: counted(saved.length, "receipt"), items: saved, isAsked: receipts, flag: "--receipts" },
  ].map(({ items, ...group }) => {
    const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
    const removed = group.isAsked && !dryRun && items.filter(({ path }) => !removeEntry(path)).length === 0;
    const whyStillThere = dryRun
      ? "would be removed"
      : "could not be removed; stop any running server and check the permissions";
    const outcome =
      items.length === 0
        ? "nothing there"
        : removed
          ? "removed"
          : group.isAsked
            ? whyStillThere
            : `kept (${group.flag} removes)`;
    return { ...group, bytes, removed, outcome };
  });
  const lines = groups
    .filter(({ name }) => isShared || name !== "sharedCache")
    .map(({ title, bytes, outcome }) => `${sizeInWords(bytes).padStart(10)}  ${title}: ${outcome}`);
  return {
    value: {
      cacheRoot,
      limitBytes: CACHE_LIMIT_BYTES,
      ...Object.fromEntries(groups.map(({ name, bytes, removed }) => [name, { bytes, removed }])),
    },
    text: visible(
      [...lines, `The cache, in ${cacheRoot}, keeps itself under ${CACHE_LIMIT_BYTES / 2 ** 30} GiB.`].join("\n"),
    ),
    failed: !dryRun && groups.some(({ isAsked, removed }) => isAsked && !removed),
  };
}

function sizeInWords(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
