/** Stored receipts, for the page. */
import { WhereforeError } from "../evidence/errors.js";
import { listReceipts } from "../reply/receipt-folder.js";
import { openReceipt } from "../reply/receipt-reader.js";
import { abridged } from "../text/display.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Api, ReceiptEntry } from "./protocol.js";

const LISTED = 30;

export function storedReceipt(workspace: Workspace, id: string): Api["receipt"]["output"] {
  const opened = openReceipt(workspace, id);
  if (opened.state === "damaged")
    throw new WhereforeError("refused", `Receipt ${id} is damaged`, "ask its question again");
  return { receipt: opened.receipt, isEdited: opened.state === "edited" };
}

/** Newest first. One that cannot be opened is listed too, and says why when it is chosen. */
export function recentReceipts(workspace: Workspace): ReceiptEntry[] {
  return listReceipts(workspace)
    .slice(0, LISTED)
    .map(({ id, savedAt }) => ({ id, savedAt: savedAt.toISOString(), ...describe(workspace, id) }));
}

function describe(workspace: Workspace, id: string): Pick<ReceiptEntry, "tool" | "request"> {
  try {
    const { tool, arguments: args } = storedReceipt(workspace, id).receipt;
    const { query, question, file, line, files, range } = args;
    const subject = [query ?? question ?? files ?? range ?? file, line]
      .flat()
      .filter((each) => ["string", "number"].includes(typeof each));
    return { tool, request: abridged(workspace.redact(subject.join(file ? ":" : " ")), 200) };
  } catch (error) {
    if (error instanceof WhereforeError) return { tool: "unreadable", request: "" };
    throw error;
  }
}
