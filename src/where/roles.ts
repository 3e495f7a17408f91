/** What a file is for, from its path: a question about code is seldom answered by its tests, docs or copies. */

export type Role = "source" | "test" | "example" | "docs" | "data" | "vendored" | "generated" | "legacy";

export function roleOfPath(path: string): Role {
  return PATH_RULES.find(([, pattern]) => pattern.test(path))?.[0] ?? "source";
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
    /\.(?:mdx?|markdown|rst|txt|adoc|html?|[1-9])$|(?:^|\/)(?:docs?|docs_src|documentation[\w-]*|website|www)\//i,
  ],
  ["docs", /(?:^|\/)(?:README|CHANGE(?:S|LOG)|ChangeLog|HISTORY|NEWS|LICEN[CS]E|COPYING|AUTHORS|NOTICE)[^/.]*$/],
  ["data", /\.(?:jsonl?|ya?ml|toml|xml|csv|tsv|ini|cfg|pot?|api|pyi|d\.ts|\w+proj|bazel|cabal)$|(?:^|\/)\.[^/]/],
  ["legacy", /(?:^|\/)_?(?:legacy|deprecated|obsolete|compat)(?:\/|\.\w+$)/i],
];
