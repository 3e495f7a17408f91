/** The commands that look after the installation: setup, doctor and clean. */
import { homedir } from "node:os";
import type { Command } from "commander";
import type { CleanRequest } from "../admin/clean.js";
import { EXIT, type Session, withExamples } from "./session.js";

type SetupFlags = { user?: true; remove?: true; dryRun?: true };

export function addAdminCommands(program: Command, session: Session): void {
  const { env, executable, cwd } = session.terminal;

  const setup = program
    .command("setup")
    .description("register the server and the skill with a coding agent; with no host, list those found")
    .argument("[host]", "claude, cursor, windsurf, codex or vscode")
    .option("--user", "for all of your projects, not this one")
    .option("--dry-run", "show the change, and make none")
    .option("--remove", "undo it")
    .action(async (host: string | undefined, { user, remove, dryRun }: SetupFlags) => {
      const { listHosts, setUp } = await import("../admin/setup/setup.js");
      // With --user there need be no project, so the home folder is no error.
      const needsProject = (host !== undefined && !user) || cwd !== homedir();
      const places = { project: needsProject ? session.openWorkspace().root : cwd, home: homedir(), env };
      const request = { ...places, executable, user: Boolean(user), remove: Boolean(remove) };
      const { value, text } = host === undefined ? listHosts(places) : setUp(host, request, Boolean(dryRun));
      session.print(value, text);
    });
  withExamples(setup, ["setup claude", "setup codex --user --dry-run"]);

  const doctor = program
    .command("doctor")
    .description("check the installation, in a disposable repository; the output is safe to paste")
    .option("--online", "also contact the optional services that are set")
    .action(async ({ online }: { online?: true }) => {
      const { examine } = await import("../admin/doctor.js");
      const { value, text } = await examine({ settings: session.settings(), executable, online: Boolean(online) });
      session.print(value, text);
      if (!value.ok) session.exitCode = EXIT.checkFailed;
    });
  withExamples(doctor, ["doctor", "doctor --online --json"]);

  const clean = program
    .command("clean")
    .description("show what the cache and the receipts take, and remove this workspace's cache")
    .option("--all", "remove every workspace's cache, and the models")
    .option("--receipts", "remove this workspace's receipts too")
    .option("--dry-run", "show the sizes, and remove nothing")
    .action(async (request: CleanRequest) => {
      const admin = await import("../admin/clean.js");
      const { value, text, failed } = await session.withWorkspace((workspace) => admin.clean(workspace, request));
      session.print(value, text);
      if (failed) session.exitCode = EXIT.checkFailed;
    });
  withExamples(clean, ["clean", "clean --all --dry-run"]);
}
