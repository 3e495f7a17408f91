/**
 * Finds secrets that have no shape of their own, by the name that they are given: `DB_PASS=…`, `"apiKey": "…"`.
 * It knows no language, so the value must also look like a secret and not like code, a label or a stand-in.
 * Every repeat is bounded, so that a hostile line costs linear time.
 */
import { isPlaceholder, isRandom, type Secret } from "./secrets.js";

const NAME_END =
  /(pass(?:word|wd|phrase)?|pwd?|secret(?:[_-]?(?:access[_-]?)?key)?|token|key|credentials?|auth)(?:[_-]?(?:base(?:64)?|value|string|hex|prod(?:uction)?|live|staging|dev|\d{1,2}))?\b/gi;
/** A `key` is most often a map's or a cache's. */
const KIND_OF_KEY =
  /(?:api|app|access|auth|private|account|encryption|signing|master|license|client|session|hmac|subscription|shared|admin|service)[_.-]?$/i;

const GAP = String.raw`[ \t]{0,40}`;
const TYPE = String.raw`(?:: ?[\w&'.<>[\]?| ]{1,30}?| string|\[\d{0,4}\])`;
/** What may stand between a name and its value. */
const LINKS = [
  // name = value, name: value, ["name"] = value, name: str = value, ${NAME:-value}
  String.raw`["']?\]?${TYPE}?${GAP}(?<assigns>:=|=>|[?|]{0,2}=(?!=))`,
  String.raw`["']?${GAP}:(?!:)-?`,
  // getenv("name", value), env.name || value, getenv("name").unwrap_or(value), setName(value)
  String.raw`(?<call>["'],|["']?[\])]?${GAP}(?:\|\||\?\?|\?:|or |\.(?:unwrap_or|orElse)\()|\()`,
  // <name>value, <string name="name">value, key="name" value=value, and `value:` on the next line
  String.raw`["']?>|["']?,?(?:\n[-+])?\s{1,40}["']?value["']?[=:]`,
  // --name value, ENV NAME value
  String.raw`(?<=(?:--|ENV )[\w-]{1,60}) `,
];
const VALUE = String.raw`(?:[bru@]?["'\x60]"?(?<quoted>[^\s"\x27\x60]{6,500})(?:["\x27\x60]|$)|(?<bare>[^\s"'\x60,;<>()[\]{}\\]{6,500})(?=[\s"'\x60,;<)}]|$))`;
const LINKED_VALUE = new RegExp(`(?:${LINKS.join("|")})${GAP}${VALUE}`, "dmy");

export function* namedSecrets(text: string): Generator<Secret> {
  for (const found of text.matchAll(NAME_END)) {
    LINKED_VALUE.lastIndex = found.index + found[0].length;
    const linked = LINKED_VALUE.exec(text);
    if (!linked) continue;
    const before = text.slice(Math.max(0, found.index - 80), found.index);
    const word = found[1] as string;
    const kind = kindOf(word, /[\w.-]*$/.exec(before)?.[0] ?? "");
    const { quoted, bare, assigns, call } = linked.groups ?? {};
    const [start = 0] = linked.indices?.groups?.[quoted ? "quoted" : "bare"] ?? [];
    // In an address's query, the next parameter follows.
    const value = quoted ?? (/[?&][\w-]*$/.test(before) ? bare?.split("&")[0] : bare) ?? "";
    if (!kind || isPlaceholder(value) || (call && bare)) continue;
    const end = start + value.length;
    // A variable, flag, connection string or header: where a value is text even with no quotes.
    const isShell =
      (/^(?:=\S|:-)/.test(linked[0]) && word === word.toUpperCase()) ||
      (linked[0][0] === "=" ? /(?:--|\w;)[\w-]*$/ : /-H ["'][\w-]*$/).test(before);
    const isLiteral = quoted !== undefined || isShell || /^[ \t]*(?:$|[\n#<])/.test(text.slice(end, end + 40));
    const isSecret =
      (isRandom(value) && (quoted !== undefined || isShell || !isIdentifier(value))) ||
      (kind === "password" && isLiteral && isChosen(value, quoted !== undefined || isShell)) ||
      (kind === "password" &&
        (isShell || (assigns === "=" && quoted && !/^["']\s/.test(linked[0]))) &&
        isWords(value)) ||
      (/^pass\w/i.test(word) && isPlainSetting(before, linked[0], value, text.slice(end, end + 40)));
    if (isSecret) yield { rule: /^p/i.test(word) ? "password" : "secret", start, end };
  }
}

/** A person may choose a password, so it can be any text. A token is made by a machine, and is random. */
function kindOf(word: string, prefix: string): "password" | "token" | undefined {
  const startsWord = !/[a-z]$/i.test(prefix) || (/[a-z]$/.test(prefix) && /^[A-Z]/.test(word));
  if (/public/i.test(prefix)) return undefined;
  if (/^key$/i.test(word))
    return KIND_OF_KEY.test(prefix) || /^[A-Z\d_]+_KEY$/.test(prefix + word) ? "token" : undefined;
  if (/^(?:pass|pwd?|auth)$/i.test(word) && !startsWord) return undefined;
  return /^[ps]/i.test(word) ? "password" : "token";
}

/** Such as `i.LinkAceAPIKey` or `s3KeyV2`, whose short words look random. */
function isIdentifier(value: string): boolean {
  return (
    /^[A-Za-z_][\w.]*$/.test(value) &&
    (value.length < 16 || !/\d[A-Za-z]|[a-z][A-Z]{2}[a-z][A-Z]|[A-Z][a-z][A-Z][a-z][A-Z]/.test(value))
  );
}

/** Letters with digits or symbols. Not `required|min:8`, `login#password`, a path or a format, and unless quoted not `sha256_hash`. */
function isChosen(value: string, isText: boolean): boolean {
  const isCode = isText ? /^[a-z_]+[|:]|[\\/<]|%[sdv(]/.test(value) : /[_.:/=|]|^[*&!@]|[?!*]\d?$(?<!\d!)/.test(value);
  return !isCode && /[a-z]/i.test(value) && (/pass|secret/i.test(value) ? /\d/ : /[\d!#$%&*+?@^]/).test(value);
}

/** `swordfish`, but not `new_password`, which names a field, or `DB_LOGIN`, which names a variable. */
function isWords(value: string): boolean {
  return /^[A-Za-z][a-z][A-Za-z-]+$/.test(value) && !/pass|secret|pwd/i.test(value);
}

/** Types and options, which stand where a password could. */
const NO_PASSWORD = /^(?:string|number|boolean|object|unknown|required|optional|enabled|disabled|always|default)$/;

/**
 * `password: swordfish` with a line to itself, as in YAML. Code has that shape only in the last entry of a list, below
 * a comma or a bracket. A word with a capital is a type or a label.
 */
function isPlainSetting(before: string, linked: string, value: string, after: string): boolean {
  return (
    /(?:^|\n)[-+ \t]*[\w.-]*$/.test(before) &&
    !/[,{([][ \t]*\n.*$/.test(before) &&
    /^: +["']?[a-z][a-z-]+["']?$/.test(linked) &&
    /^["']?[ \t]*(?:$|[\n#])/.test(after) &&
    isWords(value) &&
    !NO_PASSWORD.test(value)
  );
}
