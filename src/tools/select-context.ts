import type { SelectContextArguments } from "../evidence/arguments.js";
import { WhereforeError } from "../evidence/errors.js";
import type { Selection } from "../evidence/results.js";
import { INCLUDE, TERMS, type Tool } from "./tool.js";

export const selectContext: Tool<SelectContextArguments, Pick<Selection, "spans">> = {
  name: "select_context",
  description:
    'Start here: the few lines that answer a question, name or bug report, or the chain of a flow. Always guess terms, e.g. ["retry", "backoff"].',
  parameters: {
    query: { type: "string", help: "a question, a name or a whole bug report", required: true },
    terms: TERMS,
    include: INCLUDE,
    outline: { type: "boolean", description: "Signatures only", help: "a map of signatures in place of bodies" },
    why: {
      type: "boolean",
      description: "Add recorded reasons",
      help: "quote the recorded reason under each top span",
    },
  },
  command: {
    name: "context",
    summary: "the lines that answer a question, or the chain of a flow",
    operands: ["query", "include"],
    examples: [
      'context "how are failed requests retried" --terms "retry|backoff|max_attempts"',
      'context "session handling" src --outline',
      'context "retry limit" --why',
    ],
  },
  async run(request, { workspace, call, page, isBudgetGiven }) {
    if (request.why && request.outline) {
      throw new WhereforeError(
        "badArgument",
        "An outline has no spans to give reasons for",
        "ask for outline or why, not both",
      );
    }
    const [{ openSearch }, { findContext }, { draftSelection }] = await Promise.all([
      import("../where/query/request.js"),
      import("../where/context.js"),
      import("../reply/spans/selection.js"),
    ]);
    const search = await openSearch(workspace, request, call);
    const { budgetTokens } = await page();
    if (request.outline) {
      const [{ findMap }, { draftMap }] = await Promise.all([
        import("../where/map.js"),
        import("../reply/spans/map.js"),
      ]);
      return draftMap(await page(), await findMap(search, budgetTokens, call));
    }
    const context = await findContext(search, { tokens: budgetTokens, isGiven: isBudgetGiven }, call);
    if (!request.why) return draftSelection(await page(), context);
    const { reasonsForSpans } = await import("../why/line/span-reasons.js");
    const reasons = await reasonsForSpans(workspace, context.spans, call);
    const cited = [...reasons.values()].flat().map(({ quote }) => quote.source);
    return draftSelection(await page(cited), context, reasons);
  },
};
