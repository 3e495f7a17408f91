/** The functions that the caller guessed by name, and that the best lines call: a reader would open them next. */
import type { Definition, LineRange } from "../../syntax/types.js";
import { roleOf } from "../files/roles.js";
import { holdsLine, isCallable } from "../files/symbols.js";
import { guessedNames, keyOfName, usesIn, workingLinesOf } from "../flow/uses.js";
import type { IndexedFile } from "../index/code-index.js";
import type { CodeSearch } from "../query/request.js";
import type { RankedSpan } from "../rank/ranked-span.js";

/** For each guessed name that exactly one source file defines, that file. */
export function filesDefiningGuesses(search: CodeSearch): IndexedFile[] {
  const { index, isInScope } = search;
  return guessedNames(search.matcher).flatMap((key) => {
    const files = Array.from(index.postings("defines", key).files, (number) => index.files[number]!);
    const sources = files.filter((file) => roleOf(file) === "source" && isInScope(file.path));
    return sources.length === 1 ? sources : [];
  });
}

/** For each such function that `shown` calls, its part with the most matches, and the line of that part to start from. */
export function guessedCallees(
  search: CodeSearch,
  shown: readonly (LineRange & { span: RankedSpan })[],
  spans: readonly RankedSpan[],
): { span: RankedSpan; line: number }[] {
  const called = shown.flatMap((each) =>
    usesIn(each.span).filter(({ isAssigned, line }) => !isAssigned && holdsLine(each, line)),
  );
  const matchesIn = (span: RankedSpan) => span.matched.filter(({ line }) => workingLinesOf(span).has(line));
  return guessedNames(search.matcher)
    .filter((name) => called.some(({ key }) => key === name))
    .flatMap((name) => {
      const parts = spans.filter((span) => !span.isAside && keyOfName(functionOf(span)?.name ?? "") === name);
      const functions = new Set(parts.map(functionOf));
      if (functions.size !== 1 || shown.some(({ span }) => functions.has(functionOf(span)))) return [];
      const span = parts.sort((a, b) => matchesIn(b).length - matchesIn(a).length)[0]!;
      const [line = span.startLine] = [...matchesIn(span).map((each) => each.line), ...workingLinesOf(span).keys()];
      return { span, line };
    });
}

function functionOf({ outline, owner }: RankedSpan): Definition | undefined {
  const definition = outline.definitions[owner ?? -1];
  return definition && isCallable(definition) ? definition : undefined;
}
