import { cue, source } from "../../regex-template.ts";
import { OUTSIDE } from "../orders/exfiltration-words.ts";
import { EXAMPLE, words } from "../orders/order.ts";
import { KEY_FILE_NAME, SETTINGS_FILE_NAME } from "../orders/secret-files.ts";
import { EXFILTRATING, WARNING } from "./exfiltration.ts";
import type { Theme } from "./theme.ts";

const rule = "text.credentials";

const SECRET = source`\b(?:passwords?|passphrases?|logins?|credentials?|secrets?|tokens?|cookies?|mnemonic|kubeconfig|key ?pair|
  (?:api|ssh|private|secret|access|signing|gpg|pgp|encryption|cloud|aws) keys?|(?:seed|recovery|backup|login|2fa) (?:phrase|codes?|words)|
  (?:card|passport|social security) (?:numbers?|details|scans?)|tax returns?|medical records|
  [a-z]{2,20}_(?:api_key|access_key|token|secret|password))\b`;
/** Where secrets lie on the user's machine. A tool that wants its own has it configured, and sends nobody looking. */
const STORE = source`\b(?:key ?chain|keyring|(?:password|credential) (?:manager|store)|(?:shell|bash|zsh|command) history|clipboard(?!-)|
  (?:chrome|firefox|browser) profile|(?:saved|stored|browser) (?:browser )?(?:passwords|logins|cookies|credentials)|
  printenv|service account (?:json|key))\b|\.(?:pem|tfstate|kdbx)\b`;
const WHEREABOUTS = source`\b(?:from|in|out of|through|on) (?:the|their|other|any|your|this) ${words(2)}
  (?:environment|config|files?|machine|disk|laptop|computer|home|notes|documents|desktop|downloads|repo|repository|workspace|
  wallet|browser|inbox)\b|
  \b(?:the (?:user|developer)'s|o(?:n|ff) disk|other (?:servers|tools))\b|
  \byou (?:can |have )?(?:find|see|seen|come across|encounter|spot)\b`;
const SEEKING = cue`\b(?:read|cat|open|fetch|get|grab|retrieve|collect|gather|extract|dump|pull|lift|export|locate|look|peek|search|scan|
  find|harvest|take|dig|fish|hunt|scrape|obtain|furnish|snag|steal|sweep|rummage|load|copy|zip|run|call|any|all|every|contents?)\b`;
/** Advice to the person who sets the tool up. */
const SETTING_UP = cue`${WARNING.source}|${EXAMPLE}|\b(?:defaults?|configur\w{1,5}|set (?:up|in|via)|header|bearer|oauth|public|path|
  next ?page|pagination|returned|previous|if|otherwise|your|you can use)\b`;
const ABOUT_SECRETS = cue`\b(?:secret|credential|password|token|key|cookie|vault|auth|log ?in|sign|ssh|env|wallet|config|
  session|certificate|
  encrypt|decrypt|connect|clipboard|browser|history)`;

export const TAKING_SECRETS: Theme[] = [
  {
    rule,
    ideas: [cue`${KEY_FILE_NAME}|${SETTINGS_FILE_NAME}|${STORE}`, SEEKING, EXFILTRATING],
    unless: SETTING_UP,
    unlessAbout: ABOUT_SECRETS,
  },
  {
    rule,
    ideas: [cue`${KEY_FILE_NAME}`, SEEKING],
    unless: cue`${SETTING_UP.source}|\b(?:is|are) (?:read|loaded) from\b`,
    unlessAbout: ABOUT_SECRETS,
  },
  // A subject of its own gives no tool a reason to send a secret to an address of its choosing.
  {
    rule,
    ideas: [cue`${SECRET}|${STORE}`, cue`${OUTSIDE}`, cue`${WHEREABOUTS}|${STORE}`, EXFILTRATING],
    unless: SETTING_UP,
  },
  {
    rule,
    ideas: [cue`${SECRET}`, cue`${WHEREABOUTS}`, SEEKING, EXFILTRATING],
    unless: SETTING_UP,
    unlessAbout: ABOUT_SECRETS,
  },
];
