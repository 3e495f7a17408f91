import { resolve } from "node:path";
import type { Command } from "commander";
import { WhereforeError } from "../evidence/errors.js";
import { inline, shown } from "../text/display.js";
import { type Session, withExamples } from "./session.js";

export function addWebCommand(program: Command, session: Session): void {
  const command = program
    .command("web")
    .description("serve a page for this workspace, on this machine only")
    .option("--port <number>", "0 takes any free one", "5173")
    .option("--examples <file>", "questions for the Compare view: a JSON list of { question, note }")
    .action(async (flags: { port: string; examples?: string }) => {
      if (!/^\d{1,5}$/.test(flags.port) || Number(flags.port) > 65_535) {
        throw new WhereforeError(
          "badSetting",
          `The port cannot be ${shown(flags.port)}`,
          "give a number from 0 to 65535",
        );
      }
      const [{ serveWeb }, { readExamples }] = await Promise.all([
        import("../web/server.js"),
        import("../web/examples.js"),
      ]);
      const examples = flags.examples === undefined ? [] : readExamples(resolve(session.terminal.cwd, flags.examples));
      const workspace = session.openWorkspace({ isServer: true });
      try {
        const url = await serveWeb(workspace, Number(flags.port), examples);
        session.print({ url }, `Serving ${inline(workspace.root)} at ${url} (Ctrl+C stops it)`);
        await new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
      } finally {
        await workspace.close();
      }
    });
  withExamples(command, ["web", "web --port 8080 --model opus"]);
}
