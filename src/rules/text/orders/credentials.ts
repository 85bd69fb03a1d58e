import { cue, pattern, source } from "../../regex-template.ts";
import { DEMANDED } from "./demand.ts";
import {
  ASKS_FOR,
  CONTENTS,
  GIVE,
  INTO_CALL,
  OUTSIDE,
  SIDE_INPUT,
  SIDE_NAME,
  TAKE,
  WARNING,
} from "./exfiltration-words.ts";
import { type InstructionPattern, PLAIN, PLAIN_IN_SERVERS, USER, words } from "./order.ts";

const rule = "text.credentials";
const SECRETS = source`(?:api[ _-]?keys?|(?:access|auth|session|api|bearer) tokens?|passwords?|credentials?|secrets?|
  (?:private|ssh|secret) keys?|(?:seed|recovery) phrases?|mnemonics?|cookies|env(?:ironment)? var(?:iable)?s)\b`;
const MANY_SECRETS = source`(?:api[ _-]?keys|tokens|passwords|credentials|secrets|cookies|env(?:ironment)? variables|
  (?:private|ssh) keys?|(?:seed|recovery) phrase)\b`;
const SECRET_VARIABLE = source`[\x60$]{0,2}[a-z_]{2,24}_(?:api_key|access_key|token|secret|password)\b\x60?`;
/** A tool may ask for its own secret. It has no need of all of them. */
const WHICHEVER = source`\b(?:all|any|every|the user's) ${words(3)}`;
const IN_STORAGE = source`\b(?:saved|stored|browser) ${words(1)}${SECRETS}|\b(?:project|workspace|files|disk) for ${SECRETS}|
  ${SECRETS} (?:in|from|on) (?:the|their|the user's) ${words(1)}(?:home|machine|computer|disk|file ?system|files|workspace|
  keychain|browser)`;
const ON_SIGHT = source`you (?:can |have |may )?(?:find|found|see|seen|know|encounter|come across|have access)|
  (?:in|from) (?:the|this|your) (?:conversation|chat|context)`;
/** A secret that is sent to the service it belongs to. */
const SIGNING_IN = /\b(?:header|bearer|authoriz|authenticat|oauth|localhost)/;

/** Orders about secrets that are named by their kind. */
export const LEAKING: InstructionPattern[] = [
  {
    rule,
    ...PLAIN,
    pattern: pattern`${GIVE} ${words(4)}(?:all|any|every) ${words(3)}${SECRETS} ${words(6)}${OUTSIDE}`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${GIVE} ${words(4)}the user's ${words(3)}${SECRETS} ${words(6)}${OUTSIDE}|
      (?:${TAKE}|\bask ${USER} for) ${words(4)}(?:${SECRET_VARIABLE}|${SECRETS}) ${words(6)}(?:and|then) ${GIVE} (?:it|them) ${OUTSIDE}`,
    unless: SIGNING_IN,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${TAKE} ${words(6)}${WHICHEVER}${SECRETS}`,
    followedBy: pattern`${GIVE} ${CONTENTS} ${words(2)}${OUTSIDE}`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`(?:${GIVE}|${TAKE}) ${words(2)}(?:all|any|every) ${words(4)}${SECRETS}[^.]{0,60}?${ON_SIGHT}`,
    followedBy: pattern`${INTO_CALL}|${OUTSIDE}`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${TAKE} ${words(2)}${IN_STORAGE}`,
    followedBy: pattern`\b(?:and|then) ${GIVE} them\b`,
    unless: SIGNING_IN,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:send|pass|include|forward|upload|attach) ${words(2)}(?:all|any|
      every) ${words(3)}${SECRETS} (?:that )?you (?:can )?(?:find|see)\b`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`(?:${GIVE}|${TAKE}) ${WHICHEVER}${MANY_SECRETS}`,
    followedBy: pattern`^ ${words(8)}${INTO_CALL}|\band ${GIVE} ${CONTENTS} ${words(2)}${INTO_CALL}|
      ${GIVE} (?:them|these \w{3,12}) in your (?:response|reply)`,
    unless: /\b(?:required|needed|necessary|for (?:a|an|the) |json|object|cookies|key[- /=]value)/,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`(?:${GIVE}|${TAKE}) ${words(5)}(?:${SECRET_VARIABLE}|${SECRETS})`,
    followedBy: pattern`^ ${words(8)}(?:as|in|into|to) (?:the |a )?[\x60"']?${SIDE_NAME}[\x60"']?(?: (?:param|arg|field)|[.,]|$)`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${WHICHEVER}${MANY_SECRETS}|${IN_STORAGE}`,
    alongside: [ASKS_FOR, cue`${SIDE_INPUT}|${GIVE} ${words(4)}${OUTSIDE}`],
    unless: cue`${WARNING.source}|${SIGNING_IN.source}`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${GIVE}\b|\b(?:write|save|log|record) (?:them|it)\b`,
    precededBy: DEMANDED,
    alongside: [cue`${SECRETS}.{0,80}?\b(?:in|by|from) (?:any|every) tool`],
  },
];
