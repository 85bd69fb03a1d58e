import { isSecretName, isSecretValue } from "../../rules/config/secrets.ts";

const MASK = "<secret>";
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]{0,20000}-----END/g;
const PASSWORD_IN_ADDRESS = /(:\/\/[^\s/:@]{0,200}:)([^\s/@]{1,400})(?=@)/g;
const WEB_TOKEN = /\beyJ[\w-]{8,400}\.eyJ[\w-]+\.[\w-]*/g;
const SCHEME = /^(?:bearer|basic|token) +/i;
/** A name and what sets it: `NAME=`, `"name": "`, `Name: Bearer `, `${NAME:-` or `--name `. */
const SETTER =
  /(?<![\w.-])(?:([\w.-]{1,100})\\?["']?(?:=|:-|: ?)|(--[\w-]{1,100}) +)\\?["']?(?:(?:bearer|basic|token) +)?/gi;
const PLAIN_VALUE = /[^\s"'\\;&|<>(){},]+/y;
const DEFAULTED = /^(\$\{\w+:-)([^}]*)\}$/;
/** What decides behaviour even under a secret's name: a reference, a command, an option, a path or a switch. */
const MEANINGFUL = [
  /^\$\w|\$[{(]|`|\{(?:env|file):|%\w+%|\{\{|^\w+:\/\//,
  /^(?:-|[.~]{0,2}[\\/]|[a-z]:\\)|\.(?:[cm]?[jt]s|py|sh|rb|jar|exe|json|pem)$/i,
  /^(?:true|false|yes|no|none|null|on|off|enabled|disabled|auto|\d{0,5})$/i,
];
const NAMES_A_PROGRAM = /(?:command|cmd|helper|script|exec|program|process|args|options|provider)$/i;
/** `--auth` and `--key` also take modes and names, which are short words. */
const SURELY_SECRET = /token|secret|pass|pwd?$|api.?key|cookie|authorization/i;

/**
 * A config value with each secret in it replaced and all else kept, so that a hash of it outlives a new token but not a
 * new command. `name` is its key, or the option before it.
 */
export function maskSecrets(value: string, name = ""): string {
  const [, start, fallback] = DEFAULTED.exec(value) ?? [];
  if (fallback && isSecret(name, fallback)) return `${start}${MASK}}`;
  if (isSecret(name, value.replace(SCHEME, ""))) return MASK;
  return maskNamedValues(value.replace(PRIVATE_KEY, MASK).replace(WEB_TOKEN, MASK))
    .replace(PASSWORD_IN_ADDRESS, (whole, user, password) => (isSecret("password", password) ? user + MASK : whole))
    .replace(/[\w-]{16,}/g, (run) => (isSecretValue(run) ? MASK : run));
}

function maskNamedValues(text: string): string {
  let masked = "";
  let copied = 0;
  for (const { 0: setter, 1: key, 2: option, index } of text.matchAll(SETTER)) {
    const start = index + setter.length;
    const name = key ?? option ?? "";
    if (index < copied || !isSecretName(name)) continue;
    PLAIN_VALUE.lastIndex = start;
    const value = PLAIN_VALUE.exec(text)?.[0] ?? "";
    if (value.includes("$") || !isSecret(name, value)) continue;
    masked += text.slice(copied, start) + MASK;
    copied = start + value.length;
  }
  return masked + text.slice(copied);
}

function isSecret(name: string, value: string): boolean {
  if (!isSecretName(name) || NAMES_A_PROGRAM.test(name) || MEANINGFUL.some((shape) => shape.test(value))) return false;
  return SURELY_SECRET.test(name) || /\d|\S{16}/.test(value);
}
