/**
 * What a secret looks like, as data. Where a pattern has a group, only the group is masked.
 * Every repeat that can fail after it has started is bounded, so that a hostile line costs linear time.
 * Secret scanners are asynchronous and take longer on one file than a whole warm answer, hence this table.
 */
type SecretRule = { name: string; pattern: RegExp; accepts?: (secret: string) => boolean };

/** Offsets in the text that was searched. */
export type Secret = { rule: string; start: number; end: number };

const TEMPLATE =
  /^(?:\$[A-Za-z_(][\w.)]*$|[%<{:.]|~?\/[a-z]+\/|@[\w/.]+$)|[$#%]\{|\{\{|\$\(|\.\.\.|^\w+:\/\/|^(.)\1+$|x{6}|\*{3}|example|redacted|[^ -~]/i;
/** The name of a variable that holds the secret, or the code between two strings that are joined. */
const CODE = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^\+[\w.]+[,+)]$|^urn:/;
const STAND_IN =
  /placeholder|change.?(?:me|this)|your|dummy|fake|test|mock|sample|invalid|wrong|foo|^(?:true|false|null|none|undefined)$/i;

/** A reference to a secret, or a value that says that it is not a real one. */
export function isPlaceholder(value: string): boolean {
  return TEMPLATE.test(value) || CODE.test(value) || (STAND_IN.test(value) && !isRandom(value));
}

/** Names and phrases are made of words. In a random text, letters, capitals and digits take short turns. */
export function isRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const length = runs.join("").length;
  const inWords = runs
    .filter((run) => /^(?=.*[aeiouy])(?!.*(?:[^aeiouy]{4}|q[^u]|[jvz][^aeiouy]))[a-z]{4,}$/i.test(run))
    .join("").length;
  const isHex = /^(?=.*\d)(?=.*[a-f])[\da-f-]{20,}$/i.test(value);
  return isHex || (length >= 10 && runs.length >= 5 && (inWords < length / 2 || length < runs.length * 2.6));
}

const isUrlPassword = (value: string) => !isPlaceholder(value) && !/pass|secret|pwd/i.test(value.replace(/.*\d.*/, ""));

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
  { name: "vault-token", pattern: /\bhv[sbr]\.[\w-]{24,}/dg },
  { name: "telegram-token", pattern: /(?<!\d)\d{8,10}:AA[\w-]{33}\b/dg },
  { name: "discord-webhook", pattern: /discord(?:app)?\.com\/api\/webhooks\/\d{1,20}\/([\w-]{30,})/dg },
  // Not `docker://image:tag@sha256:…`.
  {
    name: "url-password",
    pattern: /:\/\/[^\s:/@"'`]{0,100}:([^\s/@"'`]{3,200})@(?!sha\d+:)/dg,
    accepts: isUrlPassword,
  },
  {
    name: "password",
    pattern: /\bcurl\b.{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']{6,200})/dg,
    accepts: isUrlPassword,
  },
  { name: "password", pattern: /\bmysql(?:dump|admin)?\b.{0,200}? -p["']?([^\s"']{6,200})/dg, accepts: isUrlPassword },
  {
    name: "bearer-token",
    pattern: /\b(?:Bearer|Basic|[Tt]oken(?<=Authorization.{1,12})) ([\w.~+/-]{20,}=*)/dg,
    accepts: (value) => isRandom(value) && !isPlaceholder(value),
  },
];
