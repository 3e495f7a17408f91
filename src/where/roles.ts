/** What a file is for, from its path: a question about code is seldom answered by its tests, docs or copies. */
import type { IndexedFile } from "./index/code-index.js";

export type Role = "source" | "test" | "example" | "docs" | "data" | "vendored" | "generated" | "legacy";

const roles = new WeakMap<IndexedFile, Role>();

export function roleOf(file: IndexedFile): Role {
  let role = roles.get(file);
  if (!role) roles.set(file, (role = file.numbers.generated ? "generated" : roleOfPath(file.path)));
  return role;
}

export function roleOfPath(path: string): Role {
  return PATH_RULES.find(([, pattern]) => pattern.test(path))?.[0] ?? "source";
}

/** The roles that a question names, as in "tests for the parser". */
export function rolesAskedFor(question: string): Set<Role> {
  return new Set(QUERY_RULES.filter(([, pattern]) => pattern.test(question)).map(([role]) => role));
}

/** The first that matches decides. */
const PATH_RULES: [Role, RegExp][] = [
  ["generated", /(?:[.-]min\.\w+|\.map|\.lock|-lock\.\w+|\.sum|\.snap|\.svg|\.pb\.\w+|_pb2\.py|[._]generated\.\w+)$/],
  ["generated", /(?:^|\/)(?:dist|_*generated_*)\//],
  ["vendored", /(?:^|\/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|deps)\//i],
  [
    "test",
    /(?:^|[/._-])(?:tests?|specs?|e2e|testdata|fixtures|mocks)_*\/|^testing\/|[a-z]Tests?\/|Test[A-Z]\w*\/src\//,
  ],
  ["test", /(?:^|\/)(?:Tests?\/|test[_-][^/]*\.(?:py|c|cc|cpp|rb|js|lua)$|conftest\.py$|tests?\.\w+$)|\.Tests?\//],
  ["test", /(?:[._-](?:tests?|spec|unittest|test-d)|[a-z\d](?:Tests?|Spec|Suite))\.\w+$|\.bats$/],
  ["example", /(?:^|[/_-])(?:examples?|samples?|demos?|bench(?:es|marks?)?|fuzz|tutorials?)(?:\/|\.\w+$)/i],
  [
    "docs",
    /\.(?:mdx?|markdown|rst|txt|adoc|html?|[1-9])$|(?:^|\/)(?:docs?|docs_src|documentation[\w-]*|website|www|man)\//i,
  ],
  ["docs", /(?:^|\/)(?:README|CHANGE(?:S|LOG)|ChangeLog|HISTORY|NEWS|LICEN[CS]E|COPYING|AUTHORS|NOTICE)[^/.]*$/],
  [
    "data",
    /\.(?:jsonl?|ya?ml|toml|xml|csv|tsv|ini|cfg|pot?|api|pyi|d\.ts|\w+proj|bazel|cabal)$|^[^/]+(?<!\.\w*)rc$|(?:^|\/)\.[^/]/,
  ],
  ["legacy", /(?:^|\/)_?(?:legacy|deprecated|obsolete|compat)(?:\/|\.\w+$)/i],
];

const QUERY_RULES: [Role, RegExp][] = [
  [
    "test",
    /^(?:\w+ )?(?:tests?|specs?) (?:for|of|that|cover)|\b(?:unit|integration|which|what|the) tests\b|\btested\b|\btests$|^test_\w+$/i,
  ],
  ["example", /\b(?:examples?|samples?|demos?|benchmarks?|tutorials?)\b/i],
  ["docs", /\b(?:docs|documentation|documented|readme|changelog|guide|licen[cs]e|release notes)\b/i],
  ["data", /\b(?:config(?:uration)? files?|workflows?|manifest|ci|ya?ml|toml|translations?)\b/i],
  ["vendored", /\b(?:vendor(?:ed)? (?:code|copy)|vendored|third.party)\b/i],
  ["generated", /\b(?:generated (?:code|files?)|minified)\b/i],
  ["legacy", /\b(?:legacy|deprecated|obsolete|compat\w*)\b/i],
];
