/** The commands that read receipts: explain and verify. */
import type { Command } from "commander";
import { WhereforeError } from "../evidence/errors.js";
import { explainReceipt } from "../reply/receipts/explain.js";
import { RECEIPT_ID, type Receipt } from "../reply/receipts/receipt.js";
import { listReceipts } from "../reply/receipts/receipt-folder.js";
import type { VerifiedPiece } from "../reply/receipts/verify.js";
import { abridged, counted, table } from "../text/display.js";
import { TOOLS } from "../tools/catalog.js";
import { withCall } from "../tools/run.js";
import type { Workspace } from "../workspace/workspace.js";
import { EXIT, type Session, withExamples } from "./session.js";
import { runCommand } from "./tool-commands.js";

const LISTED_RECEIPTS = 20;
const EDITED = "was edited after it was written: its content does not match its id";

export function addReceiptCommands(program: Command, session: Session): void {
  const explain = program
    .command("explain")
    .description("show why each span was kept or dropped; with no argument, list the recent receipts")
    .argument("[query]", "a query to run, or the id of a stored receipt")
    .argument("[include...]", "folders, files or globs to search; !glob excludes")
    .action(async (query: string | undefined) => {
      if (query === undefined) return session.withWorkspace((workspace) => printRecent(session, workspace));
      const receipt = RECEIPT_ID.test(query)
        ? await session.withWorkspace((workspace) => storedReceipt(session, workspace, query))
        : await freshReceipt(session, explain);
      session.print(receipt, explainReceipt(receipt));
    });
  withExamples(explain, ['explain "how are retries delayed"', "explain 3f9a1c07d2", "explain"]);

  const verify = program
    .command("verify")
    .description("read each span and quote of a receipt again; exits 1 unless all are the same or moved")
    .argument("<receipt>", "the id in a reply's last line")
    .action(async (id: string) => {
      const { value, text } = await session.withWorkspace((workspace, options) =>
        withCall(workspace, options, async (call) => {
          const [{ openReceipt }, { verifyPieces }] = await Promise.all([
            import("../reply/receipts/receipt-reader.js"),
            import("../reply/receipts/verify.js"),
          ]);
          const opened = openReceipt(workspace, id);
          return verification(
            id,
            opened.state,
            opened.state === "intact" ? await verifyPieces(workspace, opened.receipt, call) : [],
          );
        }),
      );
      session.print(value, text);
      if (!value.ok) session.exitCode = EXIT.checkFailed;
    });
  withExamples(verify, ["verify 3f9a1c07d2"]);
}

async function freshReceipt(session: Session, command: Command): Promise<Receipt> {
  const { result, receipt } = await runCommand(session, command, [TOOLS.selectContext]);
  if (!result.receipt.saved)
    session.terminal.stderr.write(
      `wherefore: receipt ${receipt.id} was not saved; --state-dir names another folder.\n`,
    );
  return receipt;
}

async function storedReceipt(session: Session, workspace: Workspace, id: string): Promise<Receipt> {
  const { openReceipt } = await import("../reply/receipts/receipt-reader.js");
  const opened = openReceipt(workspace, id);
  if (opened.state === "damaged")
    throw new WhereforeError("refused", `Receipt ${id} is damaged`, "run the request again for a new one");
  if (opened.state === "edited") session.terminal.stderr.write(`wherefore: receipt ${id} ${EDITED}.\n`);
  return opened.receipt;
}

async function printRecent(session: Session, workspace: Workspace): Promise<void> {
  const { describeReceipt } = await import("../reply/receipts/receipt-reader.js");
  const all = listReceipts(workspace);
  const receipts = all
    .slice(0, LISTED_RECEIPTS)
    .map(({ id, savedAt }) => ({ id, savedAt: savedAt.toISOString(), request: describeReceipt(workspace, id) }));
  const rows = table(
    receipts.map(({ id, savedAt, request }) => [
      id,
      `${savedAt.slice(0, 16).replace("T", " ")} UTC`,
      abridged(request, 100),
    ]),
  );
  const more = all.length > receipts.length ? [`and ${counted(all.length - receipts.length, "older receipt")}`] : [];
  session.print(
    { receipts },
    all.length > 0 ? [...rows, ...more].join("\n") : "There are no receipts yet; every call writes one.",
  );
}

function verification(id: string, receipt: "intact" | "edited" | "damaged", pieces: VerifiedPiece[]) {
  const failed = pieces.filter(({ state }) => state !== "same" && state !== "moved").length;
  const rows = pieces.map(({ state, kind, place, movedTo, detail }) => [
    state.replaceAll("_", " "),
    kind === "span" ? "span" : "quote",
    place,
    movedTo ? `now at ${movedTo}` : (detail ?? ""),
  ]);
  const closing = {
    intact: `is intact; ${pieces.length - failed} of ${counted(pieces.length, "piece")} the same or moved`,
    edited: `${EDITED}, so nothing in it was checked`,
    damaged: "is damaged, so nothing in it was checked",
  }[receipt];
  return {
    value: { id, receipt, ok: receipt === "intact" && failed === 0, pieces },
    text: [...table(rows), `receipt ${id} ${closing}`].join("\n"),
  };
}
