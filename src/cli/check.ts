/** `wherefore check`: the tool's command, with the flags that a git hook or a workflow needs. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { WhereforeError } from "../evidence/errors.js";
import type { Gap } from "../evidence/results.js";
import { NO_COMMITS } from "../git/repository.js";
import { decodeText } from "../text/decode.js";
import { shown, visible } from "../text/display.js";
import { checkChange, checkChangeWith } from "../tools/check-change.js";
import { EXIT, type Session } from "./session.js";
import { declareCommand, printResult, runCommand } from "./tool-commands.js";

const STYLE_NAMES = ["text", "markdown", "github", "gitlab"] as const;
type CheckFlags = {
  staged?: true;
  strict?: true;
  style: (typeof STYLE_NAMES)[number];
  undoes?: string[];
  messageFile?: string;
};

const FETCHING_FLAGS = ["github", "gitlab", "gitea", "jira"];
/** The gaps that a fuller clone or more time would close. A file that can never be read must not stop every commit. */
const UNREAD_HISTORY: readonly Gap["kind"][] = ["shallowClone", "missingObject", "timeout", "noHistory"];

export function addCheckCommand(program: Command, session: Session): void {
  const styles =
    "markdown for a pull request comment, github for workflow annotations, gitlab for a code quality report";
  const listed = (value: string, earlier: string[] = []) => [
    ...earlier,
    ...value.split(",").map((each) => each.trim()),
  ];
  const command = declareCommand(program, "check", [checkChange])
    .option("--strict", "exit 1 if there is a finding, or history that it needed could not be read")
    .option("--undoes <commit>", "accept the finding that cites this commit; may be repeated", listed)
    .option("--message-file <file>", "the message of the commit being made, for its Undoes: trailers")
    .addOption(new Option("--style <name>", styles).choices(STYLE_NAMES).default("text"))
    .option("--github", "also fetch the pull requests and issues that are not cached yet");
  for (const flag of FETCHING_FLAGS.slice(1)) command.option(`--${flag}`, "the same as --github");
  command.action(async () => {
    const { staged, strict, style, undoes, messageFile } = command.opts<CheckFlags>();
    const threads = FETCHING_FLAGS.some((flag) => command.getOptionValue(flag)) ? "fetch" : "cached";
    const message = messageFile === undefined ? undefined : readMessage(messageFile, session.terminal.cwd);
    const { result } = await runCommand(session, command, [checkChangeWith({ threads, undoes, message })], { staged });
    if (style === "text") printResult(session, result);
    else session.print(result, (await import("./check-styles.js")).STYLES[style](result));
    // That report has no place for them.
    if (style === "gitlab")
      for (const { detail } of result.gaps) session.terminal.stderr.write(`wherefore: ${visible(detail)}\n`);
    const isUnread = result.gaps.some(
      ({ kind, detail }) => UNREAD_HISTORY.includes(kind) && !detail.endsWith(NO_COMMITS),
    );
    if (strict && (result.findingCount > 0 || isUnread)) session.exitCode = EXIT.checkFailed;
  });
}

function readMessage(file: string, cwd: string): string {
  try {
    return decodeText(readFileSync(resolve(cwd, file)))?.text ?? "";
  } catch {
    throw new WhereforeError(
      "notFound",
      `The message file ${shown(file)} cannot be read`,
      "give the file that git passes to a commit-msg hook",
    );
  }
}
