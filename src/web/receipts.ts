/** Stored receipts, for the page. */
import type { Call } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { listReceipts } from "../reply/receipts/receipt-folder.js";
import { openReceipt } from "../reply/receipts/receipt-reader.js";
import { verifyPieces } from "../reply/receipts/verify.js";
import { abridged } from "../text/display.js";
import { parsePlace } from "../workspace/place.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Api, ReceiptEntry, Verified } from "./protocol.js";

const ON_A_PAGE = 30;

export function storedReceipt(workspace: Workspace, id: string): Api["receipt"]["output"] {
  const opened = openReceipt(workspace, id);
  if (opened.state === "damaged")
    throw new WhereforeError("refused", `Receipt ${id} is damaged`, "ask its question again");
  return { receipt: opened.receipt, isEdited: opened.state === "edited" };
}

/** One for each kept piece. An edited receipt vouches for nothing, so nothing in it is checked. */
export async function verifyReceipt(workspace: Workspace, id: string, call: Call): Promise<Verified[]> {
  const { receipt, isEdited } = storedReceipt(workspace, id);
  const checked = isEdited ? [] : await verifyPieces(workspace, receipt, call);
  return checked.map(({ state, movedTo, detail }) => {
    const now = parsePlace(movedTo ?? "");
    return { state, detail, ...(now.line && { now }) };
  });
}

/** Newest first. One that cannot be opened is listed too, and says why when it is chosen. */
export function receiptsOnPage(workspace: Workspace, page = 1): Api["receipts"]["output"] {
  const all = listReceipts(workspace);
  const entries = all
    .slice((page - 1) * ON_A_PAGE, page * ON_A_PAGE)
    .map(({ id, savedAt }) => ({ id, savedAt: savedAt.toISOString(), ...describe(workspace, id) }));
  return { entries, total: all.length, pageCount: Math.ceil(all.length / ON_A_PAGE) };
}

function describe(workspace: Workspace, id: string): Pick<ReceiptEntry, "tool" | "request"> {
  try {
    const { tool, arguments: args } = storedReceipt(workspace, id).receipt;
    const { query, question, file, line, files, range, path } = args;
    const subject = [query ?? question ?? files ?? range ?? file ?? path, line]
      .flat()
      .filter((each) => ["string", "number"].includes(typeof each));
    return { tool, request: abridged(workspace.redact(subject.join(file ? ":" : " ")), 200) };
  } catch (error) {
    if (error instanceof WhereforeError) return { tool: "unreadable", request: "" };
    throw error;
  }
}
