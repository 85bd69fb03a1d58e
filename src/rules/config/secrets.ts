import type { Entry } from "../../model/launch/identify-entry.ts";
import { splitAtEquals } from "../../model/launch/options.ts";
import { isForeignProgram } from "../../model/launch/packaged-launchers.ts";
import { hasTokenShape, looksGenerated } from "../../model/launch/secret-shapes.ts";
import { splitWords } from "../../model/launch/shell-words.ts";
import { namedValuesIn, withDefaults } from "./named-values.ts";

const SECRET_ENDING = /\w{0,20}(?:token|secret|password|passwd|apikey|bearer)/;
const SECRET_ALONE = /pass|pwd?|passphrase|mnemonic|pat|key|credentials?|auth|authorization|cookie|sig|signature|jwt/;
const SECRET_WORD = new RegExp(`(?:^|_)(?:${SECRET_ENDING.source}|${SECRET_ALONE.source})(?:_|$)`);
/** A name that ends so says where a secret is or what kind it is, and holds none. */
const OF_A_SECRET =
  /_(?:file|path|dir|url|uri|endpoint|host|server|domain|issuer|audience|realm|tenant|region|provider|id|name|type|mode|method|var|env|header|limit|timeout|ttl|port|scopes?)$/;
const OTHER_KEY = /(?:^|_)(?:public|publishable|project|primary|sort|cache|max|no)_/;
const ABOUT_A_SECRET = new RegExp(`${OF_A_SECRET.source}|${OTHER_KEY.source}`);
const IDENTIFIES =
  /ids?(?:_|$)|sheet|folder|drive|doc|page|base|table|project|account|tenant|wallet|address|mint|hash|sha|pub|client|model|app|org|team|space/;
const PASSWORD_IN_ADDRESS = /:\/\/[^\s/:@]{0,200}:([^\s/@]{1,400})@/;
const REFERENCE =
  /\$[{(A-Za-z_]|\{(?:env|file):|%\w+%|\{\{|^op:\/\/|^(?:\w+ )?<.*>$|^(?:\w+ )?(?:your|my)[-_ ]|^[x*.]+$|\.{3}$|^replace[-_ ]|[-_ ]here$/i;
const NOT_A_CREDENTIAL =
  /^(?:true|false|yes|no|none|null|on|off|enabled|disabled|auto|oauth2?|basic|bearer|\d{1,5})$|^(?:[.~]{0,2}[\\/]|[a-z]:\\)|^[\w./-]+\.(?:json|pem|key|p12)$/i;
/** Under such a name any value is the secret. Under the rest, as in `AUTH_USER` or `--auth`, a plain word is a setting. */
const SURE_NAME = /passw|passphrase|(?:token|secret|key|pass|pwd?|pat|cookie|authorization)$/;
const SETTING = /^(?:[a-z_:*-]{1,15}|(?:[A-Z][a-z]+)+|\d{1,9}|[A-Z]{2}\d{3}|[\w.+-]+@[a-z.-]+\.[a-z]+)$/;
/** Only a name like this is repeated in a finding: anything odder may be a value that was misplaced. */
const PLAIN_NAME = /^-{0,2}[A-Za-z][A-Za-z_.-]{0,40}\d{0,2}[A-Za-z_.-]{0,24}$/;
const PLACEHOLDER = /\$\{[^}]*\}|\$\([^)]*\)|\{+[^}]*\}+/g;
const LONGEST_VALUE = 10_000;
const DEEPEST = 4;

export function isSecretName(name: string): boolean {
  const words = wordsOfName(name);
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

function wordsOfName(name: string): string {
  return name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_");
}

/** Whether text holds a well-known kind of token, or an address with a password. */
export function isSecretValue(text: string): boolean {
  const value = text.slice(0, LONGEST_VALUE);
  const password = PASSWORD_IN_ADDRESS.exec(value)?.[1];
  return hasTokenShape(value) || (password !== undefined && !REFERENCE.test(password));
}

/** Where an entry holds secrets in plain text: "env GITHUB_TOKEN", "option --api-key". Never the values. */
export function inlineSecrets({ words, url, env, headers, settings }: Entry): string[] {
  const isNested = (value: string): boolean => /^[{[]/.test(value);
  const fields = Object.entries(settings).filter(
    ([name, value]) => isSecretName(name) || isNested(value) || /Helper$/.test(name),
  );
  const places = [
    ...Object.entries(env).flatMap(([name, value]) => secretIn("env", name, value)),
    ...Object.entries(headers).flatMap(([name, value]) => secretIn("header", name, value)),
    ...fields.flatMap(([name, value]) => secretIn("field", name, value)),
    ...(url && holdsSecret("", url) ? ["its address"] : []),
    ...secretsInWords(words),
  ];
  return [...new Set(places)];
}

/** A command's words, but for those that hold a secret. */
export function withoutSecrets(words: string[]): string[] {
  return words.filter((word, at) => {
    const previous = words[at - 1] ?? "";
    return secretsInWords([previous, word]).length === secretsInWords([previous]).length;
  });
}

function secretsInWords(words: string[], isNested = false): string[] {
  return words.flatMap((whole, at) => {
    const word = whole.slice(0, LONGEST_VALUE);
    const previous = words[at - 1] ?? "";
    const header = /^(?:--?[\w-]+=)?([\w-]+):(?!\/\/)\s?(.+)$/.exec(word);
    if (header && /^(?:-H|--headers?)(?:=|$)/.test(word.startsWith("-") ? word : previous)) {
      return secretIn("header", header[1] ?? "", header[2] ?? "");
    }
    const [, variable, json] = /^(?:--env=)?(\w+)=([{[].*)/s.exec(word) ?? [];
    if (variable && json) return secretIn("variable", variable, json);
    if (/(?:^|[=:])Bearer$/.test(previous)) return secretIn("header", "Authorization", word);
    if (/^(?:--?[\w.-]+=)?\s*(?:\{\s*["'\\]|\[\s*["'{[])/.test(word)) {
      const option = /^--?[\w.-]+/.exec(word.startsWith("-") ? word : previous)?.[0];
      return secretIn(option ? "option" : "argument", option ?? "", word.replace(/^--?[\w.-]+=/, ""));
    }
    // In `-e NAME value` the equals sign is forgotten, or the launcher takes none.
    const isVariablesValue =
      /^(?:-e|--env)$/.test(words[at - 2] ?? "") && /^\w+=?$/.test(previous) && !/^-|\//.test(word);
    if (
      isVariablesValue &&
      (at + 1 < words.length || looksGenerated(word)) &&
      !/:|mcp/.test(word) &&
      !isForeignProgram(word)
    ) {
      return secretIn("variable", previous.replace(/=$/, ""), word);
    }
    if (!isNested && /\s/.test(word) && !isSecretName(previous)) return secretsInWords(splitWords(word), true);
    // What follows a secret's option is its value, even if it has an equals sign: no part of it is a name.
    const isSecretsValue = /^--[\w-]+$/.test(previous) && isSecretName(previous) && !word.startsWith("-");
    if (!isSecretsValue && /^(?:-[\w.-]+|[\w.]+)=/.test(word)) {
      const [name, value] = splitAtEquals(word.replace(/^(?:--env|-e)=/, ""));
      return secretIn(name.startsWith("-") ? "option" : "variable", name, value);
    }
    if (word.startsWith("-")) return [];
    return /^--[\w-]+$/.test(previous) ? secretIn("option", previous, word) : secretIn("argument", "", word);
  });
}

function secretIn(kind: string, name: string, value: string): string[] {
  if (!holdsSecret(name, value.slice(0, LONGEST_VALUE))) return [];
  return [PLAIN_NAME.test(name) && !isSecretValue(name) ? `${kind} ${name}` : `an unnamed ${kind}`];
}

/** Whether a value is a secret, or holds one: in a placeholder's default, or under a name of its own inside it. */
function holdsSecret(name: string, written: string, depth = 0): boolean {
  const { text, defaults } = withDefaults(written);
  if (isSecretValue(text) || defaults.some(([variable, value]) => isNamedSecret(variable, value))) return true;
  if (isGeneratedKey(name, text)) return true;
  const inside = depth < DEEPEST ? namedValuesIn(text, name) : undefined;
  if (!inside?.isWhole && isNamedSecret(name, text)) return true;
  // Inside data, a bare `key` is as often a column's or a map's.
  return (inside?.pairs ?? []).some(([key, value]) =>
    holdsSecret(/^key$/i.test(key) && !looksGenerated(value) && !inside?.isAddress ? "" : key, value, depth + 1),
  );
}

/** A long mix of both cases and digits is a key, unless its name says that it only identifies something. */
function isGeneratedKey(name: string, text: string): boolean {
  const words = wordsOfName(name);
  const isAddress = /^(?:http|ws)s?:\/\//.test(text);
  if (!isAddress && (name === "" || ABOUT_A_SECRET.test(words) || IDENTIFIES.test(words))) return false;
  const parts = isAddress ? (text.split(/[?#]/)[0]?.split("/").slice(3) ?? []) : [text.replace(/^\w+ /, "")];
  const isMixed = (part: string): boolean =>
    /^(?!0x)[\w+=-]{24,}$/.test(part) && /[a-z]/.test(part) && /[A-Z]/.test(part);
  const isKey = (part: string): boolean =>
    (isMixed(part) || /^[a-z]{2,5}[-_][\da-f]{32}$/.test(part)) && looksGenerated(part);
  if (isAddress && looksGenerated(/^\w+:\/\/([^/:@]+)@/.exec(text)?.[1] ?? "") && !/dsn/.test(words)) return true;
  // Of a path, only an MCP endpoint's or a webhook's counts: a document's address has a generated name too.
  return parts.some(isKey) && (!isAddress || /mcp|sse|hooks/.test(text));
}

function isNamedSecret(name: string, text: string): boolean {
  const value = text.trim();
  if (!isSecretName(name) || value.length <= 2 || NOT_A_CREDENTIAL.test(value)) return false;
  if (SETTING.test(value) && !SURE_NAME.test(wordsOfName(name))) return false;
  return !REFERENCE.test(value) || (!/^(?:op:|<)/.test(value) && looksGenerated(value.replace(PLACEHOLDER, "")));
}
