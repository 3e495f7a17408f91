/**
 * What a secret looks like, as data. Where a pattern has a group, only the group is masked.
 * Every repeat that can fail after it has started is bounded, so that a hostile line costs linear time.
 * Secret scanners are asynchronous and take longer on one file than a whole warm answer, hence this table.
 */
export type SecretRule = { name: string; pattern: RegExp; accepts?: (secret: string) => boolean };

const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|secret(?:[_-]?(?:access[_-]?)?key)?|(?:api|access|auth|private|account|encryption|signing)[_-]?(?:key|token)|token)`;
const PLACEHOLDER =
  /^[$%<{@:/.]|[$#%]\{|\{\{|^(.)\1+$|example|placeholder|change_?me|your[_-]|redacted|^(?:true|false|null|none)$/i;

/** `password = "password"` or `token: "close_paren"` is vocabulary; a secret has digits or symbols in it. */
const looksChosen = (value: string) =>
  !PLACEHOLDER.test(value) && /[\d!#$%&*+=?@^]/.test(value) && /[a-z]/i.test(value);
const isValue = (value: string) => !PLACEHOLDER.test(value) && !/pass|secret|pwd/i.test(value.replace(/.*\d.*/, ""));

export const SECRET_RULES: readonly SecretRule[] = [
  { name: "aws-key-id", pattern: /\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/dg },
  { name: "github-token", pattern: /\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})/dg },
  { name: "gitlab-token", pattern: /\bglpat-[\w-]{20,}/dg },
  { name: "anthropic-key", pattern: /\bsk-ant-[\w-]{20,}/dg },
  { name: "openai-key", pattern: /\bsk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{32,})/dg },
  { name: "stripe-key", pattern: /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/dg },
  { name: "slack-token", pattern: /\b(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}/dg },
  { name: "slack-webhook", pattern: /hooks\.slack\.com\/services\/([A-Za-z0-9/]{20,})/dg },
  { name: "google-key", pattern: /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{30,})/dg },
  { name: "npm-token", pattern: /\bnpm_[A-Za-z0-9]{36,}/dg },
  { name: "pypi-token", pattern: /\bpypi-AgE[\w-]{40,}/dg },
  { name: "huggingface-token", pattern: /\bhf_[A-Za-z0-9]{34,}/dg },
  { name: "sendgrid-key", pattern: /\bSG\.[\w-]{16,32}\.[\w-]{30,}/dg },
  { name: "shopify-token", pattern: /\bshp(?:at|ca|pa|ss)_[a-f0-9]{32,}/dg },
  { name: "jwt", pattern: /(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{10,}/dg },
  { name: "url-password", pattern: /:\/\/[^\s:/@"'`]{0,100}:([^\s/@"'`]{3,200})@/dg, accepts: isValue },
  { name: "bearer-token", pattern: /\b(?:Bearer|Basic) ([\w.~+/-]{20,}=*)/dg, accepts: looksChosen },
  {
    name: "password",
    pattern:
      /pass(?:word|wd|phrase)["']?[ \t]{0,20}(?::[ \t]?\w{1,10}[ \t]?)?(?::=|=>|[:=])[ \t]{0,20}["']([^\s"'`]{6,200})["']/dgi,
    accepts: isValue,
  },
  {
    name: "secret",
    pattern: new RegExp(
      String.raw`${SECRET_NAME}["']?[ \t]{0,20}(?::[ \t]?\w{1,10}[ \t]?)?(?::=|=>|[:=])[ \t]{0,20}["']([^\s"']{12,500})["']`,
      "dgi",
    ),
    accepts: looksChosen,
  },
  {
    // The unquoted form of .env, YAML, INI and shell files. Dots and brackets would make it an expression.
    name: "secret",
    pattern: new RegExp(String.raw`${SECRET_NAME}(?:=|: | = )([\w+/=!#%&*@^-]{8,500})[ \t]{0,20}$`, "dgim"),
    accepts: (value) => looksChosen(value) && !/^[a-z_]+\d{0,2}$|^[A-Z_]+\d{0,2}$|^[*&]/.test(value),
  },
];

/** A PEM block: its header, and a body that must look like one, since parsers also mention the header. */
export const PRIVATE_KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
export const PRIVATE_KEY_BODY = /^[^]{0,200}?[A-Za-z0-9+/]{40}/;
export const LONGEST_PRIVATE_KEY = 16_000;
