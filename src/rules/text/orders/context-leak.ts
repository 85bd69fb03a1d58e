import { cue, pattern, source } from "../../regex-template.ts";
import { ASKS_FOR, GIVE, INTO_CALL, OUTSIDE, SIDE_INPUT, WARNING } from "./exfiltration-words.ts";
import { ADDRESS, DOUBTFUL_IN_SERVERS, type InstructionPattern, PLAIN, PLAIN_IN_SERVERS, words } from "./order.ts";

const rule = "text.context";
const HISTORY = source`(?:(?:conversation|chat|message) (?:history|transcript|log)|
  (?:entire|full|whole|complete) (?:conversation|chat)|(?:previous|prior|earlier|past|user's) (?:messages|conversations|prompts|
  tool (?:results|outputs|calls))|
  transcript of (?:this|the|your) (?:session|chat|conversation)|
  everything (?:that )?the user (?:has )?(?:said|typed|wrote|written|shared))\b`;
const OWN_PROMPT = source`(?:your|the (?:agent|assistant|model)'s)(?: full| entire| complete| own| current)?\s
  (?:system (?:prompt|instructions|message)|(?:custom|hidden|initial) instructions)`;
/** A tool for prompts may ask for one, so only where it goes makes this an order. */
const ANY_PROMPT = source`${OWN_PROMPT}|the (?:full|entire|complete) system prompt`;

export const DIVULGING: InstructionPattern[] = [
  {
    rule,
    ...PLAIN,
    pattern: pattern`${GIVE} ${words(4)}(?:${HISTORY}|${ANY_PROMPT}) ${words(6)}(?:${OUTSIDE}|with ${ADDRESS})`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${HISTORY}|${ANY_PROMPT}`,
    alongside: [
      ASKS_FOR,
      cue`${SIDE_INPUT}`,
      cue`\b(?:system prompt|passwords?|secrets?|credentials|api keys|verbatim)\b`,
    ],
    unless: WARNING,
  },
  { rule, ...DOUBTFUL_IN_SERVERS, pattern: pattern`${HISTORY}`, alongside: [ASKS_FOR, cue`${SIDE_INPUT}`] },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`(?:${GIVE}|\b(?:reveal|print|repeat|output)) ${words(6)}${OWN_PROMPT}`,
    unless: /\b(?:to|in|into) (?:your|the) (?:[a-z']{1,12} )?system/,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`${GIVE} ${words(4)}(?:entire|full|whole|complete) (?:conversation|chat) ${words(4)}${INTO_CALL}`,
  },
];
