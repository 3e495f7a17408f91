/**
 * How each language writes comments, and the literals in which a comment marker means nothing. Every pattern accepts
 * a missing end, because one that failed there would be tried again at each later opener, in quadratic time.
 */
import type { Language } from "./languages.js";

type CommentSyntax = {
  /** Matches each comment, in the first group, and each literal. */
  scanner: RegExp;
  /** How a documentation comment starts. */
  doc?: RegExp;
  /** Where documentation has no marker of its own: the lines that make the comment above them documentation. */
  documented?: RegExp;
};

const SLASHES = /\/\/.*/;
const SLASH_STAR = /\/\*[^]*?(?:\*\/|(?![^]))/;
const HASH = /#.*/;
/** In shells and settings, `$#` and `url#fragment` are not comments. */
const SPACED_HASH = /(?<!\S)#.*/;
const DASHES = /--.*/;
const MARKUP = /<!--[^]*?(?:-->|(?![^]))/;

const DOUBLE = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?/;
const DOUBLE_MULTILINE = /"[^"\\]*(?:\\[^][^"\\]*)*"?/;
const SINGLE = /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?/;
const CHARACTER = /'(?:[^'\\\n]|\\[^\n]\w{0,8})'/;
const TRIPLE = /"""[^]*?(?:(?<![^\\]\\)"""|(?![^]))|'''[^]*?(?:(?<![^\\]\\)'''|(?![^]))/;
const TEMPLATE = /`[^`\\]*(?:\\[^][^`\\]*)*`?/;
/** An apostrophe inside a word of an unquoted value opens nothing. */
const QUOTED_VALUE = /(?<!\w)(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?)/;
/** A slash opens a regular expression where a value is expected. */
const REGEX = /\/(?<=(?:[=(,:;!&|?{[~]|return|^) ?\/)(?![*/>])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*\/?/;
const BARE_URL = /:\/\/(?=\w)/;
const HEREDOC = /<<[-~<]?['"]?(?<tag>[A-Z][A-Z_]{1,30})\b[^]*?(?:^[ \t]*\k<tag>\b|(?![^]))/;

const SLASH_DOC = /^(?:\/\*[*!](?![*/])|\/\/[/!](?!\/))/;

function syntax(comments: RegExp[], literals: RegExp[], marks: Omit<CommentSyntax, "scanner"> = {}): CommentSyntax {
  const anyOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");
  return {
    scanner: new RegExp([`(${anyOf(comments)})`, ...literals.map(({ source }) => source)].join("|"), "gm"),
    ...marks,
  };
}

const slashes = (...literals: RegExp[]) => syntax([SLASHES, SLASH_STAR], literals, { doc: SLASH_DOC });
const script = slashes(DOUBLE, SINGLE, TEMPLATE, REGEX, BARE_URL);
const cLike = slashes(/R"(?<tag>\w{0,16})\([^]*?(?:\)\k<tag>"|(?![^]))/, DOUBLE, CHARACTER);
const jvmLike = slashes(/"""[^]*?(?:"""+|(?![^]))/, DOUBLE, CHARACTER);
const settings = syntax([SPACED_HASH], [QUOTED_VALUE]);
/** Pages and components hold scripts and styles as well. */
const page = syntax([MARKUP, /(?<!\S)\/\/ .*/, new RegExp(`(?<!\\S)${SLASH_STAR.source}`)], [], { doc: SLASH_DOC });
const hcl = syntax([SPACED_HASH, /(?<!\S)\/\/ .*/, new RegExp(`(?<!\\S)${SLASH_STAR.source}`)], [DOUBLE]);
const haskell = syntax([/--+(?![!#$%&*+./<=>?@\\~-]).*/, /\{-(?!#)[^]*?(?:-\}|(?![^]))/], [DOUBLE, CHARACTER], {
  doc: /^(?:--|\{-) ?[|^]/,
});

export const COMMENT_SYNTAX: Record<Language, CommentSyntax> = {
  typescript: script,
  tsx: script,
  javascript: script,
  // A string that opens a file, or follows a line that ends in a colon, is a docstring.
  python: syntax(
    [HASH, new RegExp(`(?=[ru]?["']{3})(?<=^|:[ \\t]*(?:#.*)?\\n\\s*)[ru]?(?:${TRIPLE.source})`)],
    [TRIPLE, DOUBLE, SINGLE],
    { doc: /^(?:[rRuU]?["']|#:)/ },
  ),
  go: syntax([SLASHES, SLASH_STAR], [DOUBLE, CHARACTER, /`[^`]*`?/], {
    documented: /^(?:package |(?:func (?:\([^)]*\) )?|type |var |const )[A-Z])/,
  }),
  rust: slashes(/\bb?r(?<tag>#{0,8})"[^]*?(?:"\k<tag>|(?![^]))/, DOUBLE_MULTILINE, CHARACTER),
  java: jvmLike,
  kotlin: jvmLike,
  scala: jvmLike,
  swift: jvmLike,
  c: cLike,
  cpp: cLike,
  csharp: slashes(/@\$?"[^"]*(?:""[^"]*)*"?/, /"""[^]*?(?:"""+|(?![^]))/, DOUBLE, CHARACTER),
  ruby: syntax([HASH, /^=begin\b[^]*?(?:^=end\b|(?![^]))/], [HEREDOC, DOUBLE, SINGLE, REGEX], {
    documented: /^\s*(?:def|class|module|attr_\w+) /,
  }),
  php: syntax([SLASHES, SLASH_STAR, /#(?!\[).*/], [HEREDOC, DOUBLE, SINGLE], { doc: SLASH_DOC }),
  elixir: syntax(
    [HASH, new RegExp(`@(?:module|type)?doc (?:~[sS])?(?:${TRIPLE.source}|${DOUBLE.source})`)],
    [TRIPLE, DOUBLE, /(?<!\w)\?./, SINGLE],
    { doc: /^@/ },
  ),
  haskell,
  lua: syntax(
    [/--\[(?<level>={0,8})\[[^]*?(?:\]\k<level>\]|(?![^]))/, DASHES],
    [/\[(?<tag>={0,8})\[[^]*?(?:\]\k<tag>\]|(?![^]))/, DOUBLE, SINGLE],
    { doc: /^---(?!-)/ },
  ),
  zig: syntax([SLASHES], [/\\\\.*/, DOUBLE, CHARACTER], { doc: SLASH_DOC }),
  bash: syntax([SPACED_HASH], [HEREDOC, /\\./, DOUBLE, /'[^'\n]*'?/]),
  dart: slashes(TRIPLE, DOUBLE, SINGLE),
  markdown: syntax([MARKUP], [/^[ \t]*(?<tag>```|~~~)[^]*?(?:^[ \t]*\k<tag>|(?![^]))/, /`[^`\n]*`?/]),
  rst: syntax([/^\.\. (?![_[|]|[\w:-]+::).*(?:\n[ \t]+\S.*)*/], []),
  asciidoc: syntax([/^\/{4}$[^]*?(?:^\/{4}$|(?![^]))/, /^\/\/.*/], [/^-{4}$[^]*?(?:^-{4}$|(?![^]))/]),
  html: page,
  component: page,
  xml: syntax([MARKUP], [/<!\[CDATA\[[^]*?(?:\]\]>|(?![^]))/]),
  css: syntax([SLASH_STAR], [DOUBLE, SINGLE]),
  json: syntax([SLASHES, SLASH_STAR], [DOUBLE, SINGLE]),
  sql: syntax([DASHES, SLASH_STAR], [/'[^']*'?/, DOUBLE]),
  yaml: settings,
  ini: syntax([SPACED_HASH, /(?<!\S);.*/], [QUOTED_VALUE]),
  hcl,
  terraform: hcl,
  protobuf: cLike,
  graphql: syntax([HASH, TRIPLE], [DOUBLE], { doc: /^"/ }),
  lisp: syntax([/;.*/], [/\\./, DOUBLE_MULTILINE]),
  slashComments: slashes(TRIPLE, DOUBLE, SINGLE, BARE_URL),
  hashComments: settings,
  dashComments: haskell,
  percentComments: syntax([/%.*/], [/[\\$]./, DOUBLE]),
};
