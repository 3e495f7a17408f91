/** Whether anything names the definition that a piece of code is, or is in. */
import type { Call } from "../evidence/call.js";
import { filesWithWord } from "../git/worktree/grep.js";
import type { Repository } from "../git/repository.js";
import { type CodePiece, unitOf } from "./match/piece.js";
import { scopeOf, type Structure, type CodeUnit } from "./code/units.js";

/** Called by a runtime, a framework or a test runner, and so never by name. */
const ENTRY_POINT = /^(?:main|init|constructor|default|exports|__\w+__|(?:[Tt]est|Benchmark|Example|Fuzz)\w*)$/;
const DECLARES = /^(?:const|let|var|val|static|final|define)$/;

/** The definition's name, if a text search finds it nowhere else. */
export async function unusedName(repository: Repository, piece: CodePiece, call: Call): Promise<string | undefined> {
  const { structure, path, isProse } = piece.version;
  const definition = piece.shape === "file" || isProse ? undefined : definitionAround(structure, unitOf(piece));
  if (!definition) return undefined;
  const { unit, nameAt } = definition;
  const name = structure.tokens[nameAt]!.text;
  if (ENTRY_POINT.test(name) || !/^[\p{L}_$]/u.test(name)) return undefined;
  const isUsedInFile = structure.placesOf(name).some((at) => at < unit.start || at >= unit.end);
  if (isUsedInFile || mayBeCalledUnnamed(structure, unit, name)) return undefined;
  return (await filesWithWord(repository, name, call.signal)).every((file) => file === path) ? name : undefined;
}

function definitionAround(structure: Structure, unit: CodeUnit): { unit: CodeUnit; nameAt: number } | undefined {
  if (unit.name !== undefined) return { unit, nameAt: unit.name };
  const scope = scopeOf(unit);
  const head = scope?.kind === "function" ? [] : structure.tokens.slice(unit.start, unit.headEnd);
  const assigned = head.findIndex(({ text }) => text === "=" || text === ":");
  const isDeclaration =
    head.slice(0, assigned).some(({ text }) => DECLARES.test(text)) || /^[A-Z_]+$/.test(head[0]?.text ?? "");
  // In `const limit: number =` the name comes before the colon, and in `const limit int8 =` before the type.
  const nameAt = head[0]?.text === "const" && assigned === 3 && head[1]?.type === "word" ? 1 : assigned - 1;
  if (assigned > 0 && isDeclaration) return { unit, nameAt: unit.start + nameAt };
  return scope?.name === undefined ? undefined : { unit: scope, nameAt: scope.name };
}

/** A member that is not private may implement an interface; a decorated definition may be registered by its decorator. */
function mayBeCalledUnnamed({ tokens, units }: Structure, unit: CodeUnit, name: string): boolean {
  const head = tokens.slice(unit.start, unit.name ?? unit.headEnd).map(({ text }) => text);
  const above = units.findLast(({ end }) => end === unit.start);
  const isDecorated = [unit, above].some((each) => each && /^[@#[]$/.test(tokens[each.start]!.text));
  const isMember = unit.kind === "function" && (unit.parent !== undefined || head.includes("(") || head.includes("."));
  return isDecorated || (isMember && !head.includes("private") && !name.startsWith("_"));
}
