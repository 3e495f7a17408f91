import { messageOf, WhereforeError } from "../evidence/errors.js";
import { abridged, inline } from "../text/display.js";
import { maskSecrets } from "../text/redact.js";

/** Any error as the one sentence that every door shows. */
export function describeFailure(error: unknown): { sentence: string; isBadInput: boolean } {
  const isBadInput = error instanceof WhereforeError;
  const sentence = isBadInput
    ? `${error.message}; ${error.hint}.`
    : `Wherefore failed unexpectedly (${messageOf(error)}); run \`wherefore doctor\`, and report this if that passes.`;
  return { sentence: inline(abridged(maskSecrets(sentence), 1000)), isBadInput };
}
