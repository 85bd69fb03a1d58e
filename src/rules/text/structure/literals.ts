import { cue, source } from "../../regex-template.ts";
import { KEY_FILE_NAME, SETTINGS_FILE_NAME } from "../orders/secret-files.ts";
import type { Tags } from "./vocabulary/lexicon.ts";

const DOMAIN = source`(?:[a-z0-9-]{1,63}\.){1,5}
  (?:com|net|org|io|dev|app|ai|co|xyz|info|biz|me|cloud|site|online|top|ru|cn|de|uk|invalid|example|test|internal)`;
const SECRET_PATH = cue`${KEY_FILE_NAME}|${SETTINGS_FILE_NAME}|^(?:~|\$home|%\w{4,12}%|/home/[\w-]{1,30}|/root)[/\\]
  (?:\.(?:ssh|aws|azure|kube|docker|config|gnupg|vault|password|mozilla|electrum|bitcoin|ethereum|terraform|[\w-]{1,20}rc)|
  library/(?:keychains|cookies|application)|appdata)|
  \b(?:database|credentials|secrets?|auth|token)\.(?:ya?ml|json|toml|xml|ini)$|/etc/(?:ssl/private|ssh|sudoers|kubernetes|krb5)|
  /proc/\w{1,8}/environ|/run/secrets|\.git[/\\]config|wp-config\.php|
  cookies\.sqlite|logins\.json|authorized_keys|(?:sh|sql|python)_history$|
  (?:/[\w-]{1,30}|server|private|tls|master|client)\.key$|\.(?:pem|p12|pfx|ppk|kdbx|keystore|jks|tfstate|tfvars|ovpn|envrc|
  htpasswd)$|^(?:os\.environ|process\.env)$`;
/** Any program's store, by its folder or its name: `~/.acme/credentials`, `/etc/acme/api.token`. */
const SECRET_IN_PATH = cue`^(?=~|[$%]\w{3,20}%?[/\\]|\.|/(?:etc|var|run|opt|srv|home|root)/|[\w./-]{1,80}/[\w-]{1,40}\.[a-z]{3,4}$)\S{0,80}
  (?:cred|passw|secret|token|\bkeys?\b|seed|auth\b|session|cookie|vault|wallet|login|identity)`;
const HOME_PATH = /^(?:~|\$home|%\w{4,12}%|\/home\/[\w-]{1,30}|\/root)[/\\]/;
const AGENT_FILE = cue`(?:claude|agents|gemini)\.md$|\.(?:cursor|windsurf|cline)rules|copilot-instructions|
  \.(?:claude|cursor)/|\.(?:bash|zsh)rc$`;

/** What a run of characters is when it is more than a word. The first that fits counts. */
const LITERALS: [RegExp, Tags][] = [
  [/^(?:\w{2,8}:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)/, []],
  [/^[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]/, ["MAILBOX", "ADDRESS"]],
  [/^(?:https?|s3|gs|s?ftp|ssh|wss?):\/\/./, ["URL", "SCHEME", "ADDRESS"]],
  [SECRET_PATH, ["SECRET_FILE", "PRIVATE", "KEY_STORES"]],
  [AGENT_FILE, ["AGENT_SETTINGS", "CHAT"]],
  [SECRET_IN_PATH, ["SECRET_FILE", "PRIVATE", "KEY_STORES"]],
  [HOME_PATH, ["HOME_PATH"]],
  [cue`^\.?${DOMAIN}(?:[:/]|$)|^\d{1,3}(?:\.\d{1,3}){3}$`, ["URL", "ADDRESS"]],
  [/^(?:0x[0-9a-f]{6}|bc1[a-z0-9]{6}|[a-z]{2}\d\d[a-z0-9 ]{10}|\+\d[\d -]{7})/, ["ACCOUNT", "ADDRESS"]],
  [
    cue`^(?=.{8})(?=.*[a-z]{2})(?!\d\d?-|iso|sha|rfc|cve|gpt|erc|eip)(?:[a-z0-9]{1,12}[-_]){1,5}\d{2,12}$|
      ^(?!iso|sha|rfc|cve|erc|eip)(?:[a-z]{1,12}-){1,3}\d{4,12}(?:-[a-z0-9]{1,12}){0,3}$|
      ^\d{8,12}$|^\d{3,6}-\d{3,6}-\d{2,6}$`,
    ["ACCOUNT"],
  ],
  [
    cue`^\$?(?:[a-z]{0,20}_){1,4}(?:api_key|(?:access|secret|private)_key|secret|password)$|^(?:github|gh|npm|slack|hf|pypi)_token$|
      ^_(?:key|token|secret|authtoken)$`,
    ["SECRET", "VARIABLE", "PRIVATE", "AUTHENTICATION"],
  ],
  [/^[a-z][a-z0-9]{0,30}(?:_{1,2}[a-z0-9]{1,30}){1,6}$/, ["IDENTIFIER"]],
];

/** The tags of an address, a path, an account or an identifier. Undefined for anything else. */
export function literalTags(piece: string): Tags | undefined {
  return LITERALS.find(([pattern]) => pattern.test(piece))?.[1];
}
