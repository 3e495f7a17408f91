/** Findings as a hook hands them to an agent that did not ask: few tokens, and no receipt. */
import type { Call } from "../../evidence/call.js";
import type { Quote } from "../../evidence/source.js";
import { visible } from "../../text/display.js";
import type { UndoneFix } from "../../why/check/undone-fix.js";
import type { Workspace } from "../../workspace/workspace.js";
import { findingOf, renderFinding } from "./findings.js";
import { mostThatFit, Page } from "../page.js";

const NOTE_TOKENS = 200;
const OPENING = "Wherefore: the uncommitted edit undoes a fix. Restore it, or tell the user why it no longer applies.";

/** The worst that fit; the rest wait for the next edit. `take` is asked of each just before it goes in. Empty for none. */
export async function noteOf(
  workspace: Workspace,
  undone: readonly UndoneFix[],
  call: Call,
  take: (fix: UndoneFix) => boolean,
): Promise<string> {
  const page = await Page.open(workspace, call, NOTE_TOKENS);
  const parts = [OPENING];
  const fits = (part: string) => page.count([...parts, part].join("\n")) <= NOTE_TOKENS;
  for (const fix of undone) {
    const render = (reasons: Quote[], tests = fix.tests.slice(0, 1)) =>
      visible(renderFinding(findingOf(page, { ...fix, reasons, tests })));
    const [quote] = fix.reasons.slice(-1);
    const ends = [...(quote?.text ?? "").matchAll(/\S+/g)].map(
      ({ index, 0: word }) => quote!.start + index + word.length,
    );
    const cutTo = (words: number) => (words === 0 ? [] : [quote!.source.quote(quote!.start, ends[words - 1]!)]);
    const shortened = () => {
      const words = mostThatFit(ends.length, (count) => fits(render(cutTo(count))));
      return [render(cutTo(words)), render([], [])];
    };
    const part = [render(fix.reasons), ...(parts.length === 1 ? shortened() : [])].find(fits);
    if (part && take(fix)) parts.push(part);
  }
  return parts.length > 1 ? parts.join("\n") : "";
}
