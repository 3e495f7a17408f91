/**
 * The commit that last changed each of many lines. A trace for each would be too slow, so git's blame does the walk,
 * and is sent on from wherever it stops at a commit that only wrapped lines or changed quotes and semicolons.
 */
import { type BlamedLine, blameLines, type FileAt } from "../git/log/blame.js";
import { differencesOf } from "./code/align.js";
import type { VersionReader } from "./reader.js";
import { dialectOf, withoutFormatting, PROSE, type Token, tokenize } from "./code/tokens.js";
import type { Version } from "./code/version.js";

/** A reformat is cut into several hunks where a line such as `}` happens to be on both sides. */
const MOST_JOINED_HUNKS = 3;
const MOST_LINES_BETWEEN = 3;

/** `ignored`: commits that the project declares to be formatting. */
export async function blamePastReformats(
  reader: VersionReader,
  file: FileAt,
  lines: readonly number[],
  ignored: ReadonlySet<string>,
): Promise<Map<number, BlamedLine>> {
  const blamed = await blameLines(reader.repository, file, inOrder(lines), {
    acrossFiles: true,
    signal: reader.call.signal,
  });
  const byFile = new Map<string, [line: number, BlamedLine][]>();
  for (const [line, at] of blamed) {
    const key = `${at.commit} ${at.path}`;
    byFile.set(key, [...(byFile.get(key) ?? []), [line, at]]);
  }
  const goOn = async (group: [number, BlamedLine][]) => {
    const { commit, path, previous } = group[0]![1];
    if (!previous) return;
    const [before, after] = await Promise.all([
      reader.fileAt(previous.commit, previous.path),
      reader.fileAt(commit, path),
    ]);
    if (!before || !after) return;
    const wanted = group.map(([, at]) => at.line);
    const former = formerLines(before, after, wanted, ignored.has(commit));
    const earlier = await blamePastReformats(reader, previous, [...former.values()].flat(), ignored);
    for (const [line, at] of group) {
      const parts = (former.get(at.line) ?? []).flatMap((each) => earlier.get(each) ?? []);
      blamed.set(line, (await newestOf(reader, parts)) ?? at);
    }
  };
  await Promise.all([...byFile.values()].map(goOn));
  return blamed;
}

/** For each of `lines` that the change only reformatted, the lines that it was made from. */
function formerLines(before: Version, after: Version, lines: number[], isDeclared: boolean): Map<number, number[]> {
  const hunks = differencesOf(after.linesIn(before), before.lines.count);
  const former = new Map<number, number[]>();
  for (const [i, [from, , oldFrom]] of hunks.entries()) {
    for (const [n, [start, to, , oldTo]] of hunks.slice(i, i + MOST_JOINED_HUNKS).entries()) {
      if (n > 0 && start - hunks[i + n - 1]![1] > MOST_LINES_BETWEEN) break;
      const inside = lines.filter((line) => from < line && line <= to && !former.has(line));
      if (inside.length === 0) continue;
      const [old, now] = [tokensOn(before, oldFrom, oldTo), tokensOn(after, from, to)];
      if (!isDeclared && withoutFormatting(old).join(" ") !== withoutFormatting(now).join(" ")) continue;
      const [oldKept, kept] = [old.filter(isKept), now.filter(isKept)];
      for (const line of inside) {
        const partners = kept.flatMap((token, at) =>
          from + token.line === line ? (oldKept[Math.floor((at * oldKept.length) / kept.length)] ?? []) : [],
        );
        if (partners.length > 0) former.set(line, inOrder(partners.map((token) => oldFrom + token.line)));
      }
    }
  }
  return former;
}

/** Of the lines after `from`, up to `to`. Where they are all comment, its words. */
function tokensOn({ lines, path }: Version, from: number, to: number): Token[] {
  const text = to > from ? lines.slice(from + 1, to) : "";
  const code = tokenize(text, dialectOf(path));
  return code.length > 0 ? code : tokenize(text, PROSE);
}

/** Whether every formatter keeps the token. */
const isKept = ({ text }: Token) => text !== ";" && text !== ",";
const inOrder = (lines: readonly number[]) => [...new Set(lines)].sort((a, b) => a - b);

async function newestOf(reader: VersionReader, parts: BlamedLine[]): Promise<BlamedLine | undefined> {
  const times = await Promise.all(parts.map(async ({ commit }) => Date.parse((await reader.commit(commit)).date)));
  return parts[times.indexOf(Math.max(...times))];
}
