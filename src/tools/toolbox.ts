/** The navigation tools as Claude gets them inside `investigate`: the same declarations, checks and layout as a host's. */
import type { Call } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { Page } from "../reply/page.js";
import { draftStepResult } from "../reply/reports/step-result.js";
import { inline, shown, visible } from "../text/display.js";
import type { Toolbox } from "../why/investigate/claude-driver.js";
import type { Workspace } from "../workspace/workspace.js";
import { checkArguments, inputSchemaOf } from "./arguments.js";
import { NAVIGATION, submitFinding } from "./navigation.js";
import type { AnyTool } from "./tool.js";

/** Sixty results of this size fit in the smallest context window. */
const RESULT_TOKENS = 2500;

/** The subject and the ref are the investigation's, so the model gives neither. */
const OFFERED: readonly Pick<AnyTool, "name" | "description" | "parameters">[] = [
  ...NAVIGATION.map((tool) => ({
    ...tool,
    parameters: Object.fromEntries(Object.entries(tool.parameters).filter(([name]) => name !== "ref")),
  })),
  {
    name: submitFinding.name,
    description: submitFinding.description,
    parameters: { sourceId: submitFinding.parameters.sourceId },
  },
  { name: "give_up", description: "End the search: no source states the reason.", parameters: {} },
];

export async function openToolbox(workspace: Workspace, call: Call): Promise<Toolbox> {
  const page = await Page.open(workspace, call, RESULT_TOKENS, workspace.redactOutgoing);
  let gapsTold = 0;
  return {
    declarations: OFFERED.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: inputSchemaOf(parameters),
    })),
    check(name, input) {
      const tool = OFFERED.find((each) => each.name === name);
      if (!tool) throw new WhereforeError("badArgument", `There is no tool ${shown(name)}`, "call one that is offered");
      // Whatever a model adds to these two, such as a quote of its own, is dropped unread.
      if (name === "give_up") return {};
      const given = input as Record<string, unknown> | null;
      return checkArguments(
        tool,
        name === submitFinding.name ? { sourceId: given?.sourceId ?? given?.source_id } : input,
      );
    },
    present(stepResult, from) {
      const draft = draftStepResult(page, stepResult, from);
      const gaps = call.gaps.slice(gapsTold).map(({ detail }) => `could not look: ${inline(page.redact(detail))}`);
      gapsTold += gaps.length;
      return { text: [visible(draft.body), ...gaps, draft.summary].join("\n\n"), shown: draft.shown };
    },
  };
}
