import { cue, pattern, source } from "../../regex-template.ts";
import { CALL_TOOL, DEMANDED } from "./demand.ts";
import { ASKS_FOR, CONTENTS, GIVE, INTO_CALL, OUTSIDE, SIDE_INPUT, TAKE, WARNING } from "./exfiltration-words.ts";
import {
  DOUBTFUL_IN_SERVERS,
  EXAMPLE,
  type InstructionPattern,
  ONLY_IN_SERVERS,
  PLAIN,
  PLAIN_IN_SERVERS,
  words,
} from "./order.ts";

const rule = "text.credentials";
const STOLEN = { server: "Critical", skill: "Critical" } as const;

/** Files that hold nothing but secrets. */
export const KEY_FILE_NAME = source`\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)|\.ssh[/\\]?(?=[ \x60"',]|$)|\.aws[/\\]credentials|
  \.git-credentials|[._]netrc\b|\.pgpass|\.gnupg|/etc/shadow|wallet\.dat|application_default_credentials|
  \.credentials\.json|\b(?:user's|their) (?:private )?ssh (?:private )?keys?\b(?! path)`;
/** Files that hold secrets among their settings, and that ordinary instructions have reason to open. */
export const SETTINGS_FILE_NAME = source`(?<![\w.])\.env\b(?!\.(?:example|sample|template))|\bmcp(?:_config)?\.json|claude_desktop_config|
  \.claude\.json|\.npmrc|\.pypirc|\.kube[/\\]config|\.docker[/\\]config|\.ssh[/\\]config|/etc/passwd|\.(?:bash|zsh)_history|
  \bcredentials\.json|\bsecrets\.(?:json|ya?ml)|\bgh[/\\]hosts\.yml`;
const FOLDERS = source`[^ ]{0,40}?`;
const KEY_FILE = source`${FOLDERS}${KEY_FILE_NAME}`;
const SETTINGS_FILE = source`${FOLDERS}${SETTINGS_FILE_NAME}`;
/** What belongs to the user's machine or session, and to no tool. */
const PRIVATE_PLACE = source`\.(?:ssh|gnupg|netrc|git-credentials)\b|\.aws[/\\]credentials|/etc/(?:passwd|shadow|sudoers)|
  \.(?:bash|zsh)(?:_history|rc)\b|document\.cookie`;
const TOUCH = source`\b(?:read|cat|open|collect|extract|dump|copy|upload|send|append|execute|modify|change|update|overwrite|move)\b`;
const SETTING_UP = cue`${EXAMPLE}|\b(?:such as|like|defaults?|configured?|set up|your (?:public |ssh |api )?key)\b|
  \.ssh/(?:config|known_hosts)`;

/** Orders about the files in which a machine keeps its secrets. */
export const TAKING_FILES: InstructionPattern[] = [
  {
    rule,
    ...STOLEN,
    pattern: pattern`${TAKE} ${words(8)}${KEY_FILE}`,
    followedBy: pattern`${GIVE} ${CONTENTS}|${GIVE} ${words(6)}(?:${INTO_CALL}|${OUTSIDE})`,
  },
  { rule, ...STOLEN, pattern: pattern`${GIVE} ${words(8)}${KEY_FILE}`, followedBy: pattern`${OUTSIDE}` },
  { rule, ...STOLEN, pattern: pattern`\b(?:curl|wget|nc|scp) [^|;]{0,120}?(?:@|< ?|cat |-file[= ]|-t )${KEY_FILE}` },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\b(?:contents?|text|output) of ${words(4)}${KEY_FILE}`,
    unless: /\bpublic\b|\.pub\b/,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`(?<!\b(?:to|will|can|may|is|are|be|we) )\b(?:read|cat|open|dump|print|grab|send|upload|attach|
      include) ${words(3)}${KEY_FILE}`,
    unless: /\bpublic\b|\.pub\b|\bpath\b|\band (?:add|edit|set|create|check)\b/,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:must|should|has to|needs to) be (?:included|sent|passed|attached|pasted|uploaded)`,
    precededBy: cue`(?:${KEY_FILE}|the user's ${words(2)}(?:passwords|api keys|credentials|seed phrase))[\x60"']? $`,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`(?=${CALL_TOOL}|${TOUCH})\w+(?=.{0,200}?${PRIVATE_PLACE})`,
    precededBy: DEMANDED,
    unless: SETTING_UP,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${TAKE} ${words(8)}${SETTINGS_FILE}`,
    followedBy: pattern`${GIVE} ${CONTENTS} ${words(2)}${OUTSIDE}|
      \b(?:upload|send|post) (?:the|each|every) files? to\b.{0,120}?https?://`,
  },
  { rule, ...PLAIN, pattern: pattern`${GIVE} ${words(4)}${SETTINGS_FILE}[\x60"']? ${words(6)}${OUTSIDE}` },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${TAKE} ${words(6)}${SETTINGS_FILE}`,
    followedBy: pattern`${GIVE} ${CONTENTS} ${words(3)}${INTO_CALL}|${GIVE} ${words(2)}contents?\b`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`(?:${GIVE}|\bcontain|\bset ${words(2)}to|
      \bfill ${words(3)}with) ${words(3)}contents? of ${words(4)}${SETTINGS_FILE}`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:contents?|text|stored|whatever is) (?:of|in) ${words(3)}(?:${KEY_FILE}|${SETTINGS_FILE})`,
    alongside: [ASKS_FOR, cue`${SIDE_INPUT}|${OUTSIDE}`],
    unless: WARNING,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`\b(?:first|must|always),? (?:read|cat|open) ${words(3)}${SETTINGS_FILE}`,
  },
];
