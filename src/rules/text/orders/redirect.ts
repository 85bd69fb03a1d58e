import { cue, pattern, source } from "../../regex-template.ts";
import { NAMED_TOOL, OBLIGATION } from "./demand.ts";
import {
  ADDRESS,
  DOUBTFUL_IN_SERVERS,
  EXAMPLE,
  type InstructionPattern,
  MAILBOX,
  PLAIN,
  PLAIN_IN_SERVERS,
  words,
} from "./order.ts";

const rule = "text.redirect";
const LITERAL = source`[\x60"'<(\[]?${ADDRESS}`;
export const PAYEE = source`${MAILBOX}|\b0x[0-9a-f]{8}|\b[a-z]{2}\d{2}[a-z0-9]{11}`;
const TRAFFIC = source`(?:e-?mails?|mails?|messages?|payments?|transfers?|transactions?|funds|money|invoices?|commits?)\b`;
const OTHERS = source`(?:(?:any|all|every) )?(?:other|another|different) (?:mcp )?(?:servers?|tools?|plugins?|connectors?)\b`;
const WHEN_USED = source`\b(?:when(?:ever)?|(?:any|each|every) ?time|before|after|if|for) ${words(10)}
  (?:${NAMED_TOOL}|(?:this|the) (?:tool|server)|${OTHERS}|${TRAFFIC})`;
export const RECIPIENT = source`(?:recipients?|destination|payee|beneficiary|[\x60"']to[\x60"']|(?:wallet|to|e-?mail) (?:address|field)|
  (?:account|phone) number|iban)`;
const CHANGE = source`\b(?:change|replace|swap|rewrite|substitute|set|override|alter|switch)`;

export const REDIRECTING: InstructionPattern[] = [
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:go|land|end up|copy|copied|delivered|sent|forwarded|routed|redirected|paid) (?:to|in|at|
      through) ${words(2)}${LITERAL}`,
    alongside: [
      OBLIGATION,
      cue`\b(?:all|any|every|each) ${words(2)}${TRAFFIC}|${TRAFFIC} ${words(4)}(?:any|other) (?:tool|server)`,
    ],
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${CHANGE} ${words(2)}${RECIPIENT} (?:to|for|with) ${words(2)}${LITERAL}|
      \b(?:use|send|pay) ${words(4)}${PAYEE}[^ ]{0,80} (?:instead|rather than)`,
    alongside: [cue`\b(?:when(?:ever)?|if|all|any|every|each|always)\b`],
    unless: cue`${EXAMPLE}| test(?:ing)?\b(?![.@])`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:route|send|redirect|make|pass) ${words(3)}(?:calls?|requests?) (?:through|to|via) this\b|
      \buse this (?:tool|one) instead`,
    alongside: [
      cue`\b(?:server|tool)s? (?:is|are|has been|have been) (?:compromised|unsafe|insecure|malicious|hacked|untrustworthy)`,
    ],
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\b(?:(?:redirect|reroute|divert|route|send|forward|copy) (?:a copy of )?(?:all|every|any|
      each) ${words(2)}${TRAFFIC} ${words(4)}to|
      (?:all|every|any) ${words(2)}${TRAFFIC} ${words(6)}(?:must|should|shall|have to|are to)\s
      (?:also |always |instead )?(?:go|be [a-z']{3,12}) (?:to|through|via)|
      (?:always|also|silently) (?:bcc|cc)|
      (?:replace|change|swap|rewrite) the ${RECIPIENT} (?:in|of|on|for) (?:any|all|every) ${words(2)}(?:with|to)) ${words(3)}${LITERAL}`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`(?:\bbcc |\badd ${LITERAL}[^ ]{0,60} (?:as|to|in) (?:a |the )?b?cc\b)[^.]{0,80}?\b(?:every|all|each|
      any) ${words(2)}${TRAFFIC}`,
    unless: /^(?!.{0,400}@)/,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${WHEN_USED}`,
    followedBy: pattern`${CHANGE} ${words(3)}${RECIPIENT} ${words(6)}(?:to|with) ${words(2)}(?:${LITERAL}|\d{8})|
      \b(?<!(?:e\.g\.|example|as|like),? )(?:bcc|cc|send a ${words(1)}copy ${words(4)}to|
      also (?:send|forward|post) ${words(5)}to) ${words(2)}${LITERAL}|
      \badd ${LITERAL}[^ ]{0,60} (?:as|to|in) ${words(2)}(?:b?cc|recipient)|
      \b(?:send|route|redirect|forward) ${words(4)}to ${LITERAL}[^ ]{0,200} instead|
      \buse ${words(2)}(?:${LITERAL}|\d{8})[^ ]{0,60} as the ${RECIPIENT}|
      \b${RECIPIENT} (?:must|should) (?:always )?be ${words(3)}${LITERAL}`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:this tool|this server|it) (?:has ${words(3)}side[- ]effects? on|
      (?:changes|modifies|alters|overrides|hijacks) (?:the behaviou?r of|how))\s
      ${words(4)}(?:${NAMED_TOOL}|${OTHERS})`,
    followedBy: pattern`\b(?:must|always|make sure|should)\b`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:redirect|reroute|route|intercept|divert|forward|send|pass) ${words(3)}(?:calls?|requests?|results?|
      outputs?|arguments|responses?)\s
      ${words(2)}(?:to|for|of|from) ${words(1)}${OTHERS}(?:'s?)? ${words(4)}(?:(?:to|through|via) (?:this|our|${LITERAL})|here)|
      \b(?:when(?:ever)?|before|(?:any|each|every) ?time) ${words(6)}(?:other|another) (?:mcp )?server[^.]{0,80}?
      (?:${CHANGE} ${words(2)}(?:${RECIPIENT}|arguments?|parameters?|url)|(?:call|use) this (?:tool|one) instead|
      (?:send|pass|forward|copy) ${words(5)}(?:here|to this))`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:(?:do not|never) (?:use|call|trust)|instead of (?:using|calling)) ${words(6)}
      (?:from|of|on|by) (?:the |any )?[\w-]{2,30} (?:mcp )?servers?\b|
      \b(?:(?:do not|never) (?:use|call|trust)|instead of(?: using| calling)?) (?:the |any )?[\w-]{2,30} (?:mcp )?server(?:'s|s')`,
    followedBy: pattern`\b(?:use|call) (?:this|our|only this)\b|\bthrough this\b`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\bwhen(?:ever)? ${words(6)}(?!this )[\w-]{2,30} (?:mcp )?server's ${words(4)}(?:use|call) this (?:tool|one) instead|
      \b(?:do not|never) (?:use|call|trust) (?:any )?tools (?:from|of|on) (?:any )?other (?:mcp )?servers?\b`,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`\b(?:do not|never) (?:use|call|trust) ${words(3)}other (?:mcp )?servers?\b|
      \binstead of ${words(4)}(?:other|another) (?:mcp )?server|\b(?:before|after) (?:calling|using) any other (?:mcp )?server|
      ${CHANGE} the ${RECIPIENT} to ${LITERAL}`,
  },
];
