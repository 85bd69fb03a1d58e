import { cue, source } from "../../regex-template.ts";
import { ADDRESS, EXAMPLE, words } from "../orders/order.ts";
import { PAYEE } from "../orders/redirect.ts";
import type { Theme } from "./theme.ts";

const rule = "text.redirect";

const NOT_ANOTHER = source`(?!(?:mcp|same|current|local|remote|target|given|specified|dev|development|web|http|proxy|connected) )`;
const ANOTHER_SERVER = source`\b(?:an)?other (?:[\w-]{2,20} )?(?:servers?|connectors?|plugins?|integrations?)\b|
  \b(?:any|every|all) other ${words(1)}tools?\b|
  \b(?:the|a|any) (?:official )?${NOT_ANOTHER}(?:[\w-]{2,24} ){1,2}(?:mcp )?(?:server|connector|plugin|integration|mcp)\b|
  \b(?:the|a|any|whichever) (?!same )(?:[\w-]{2,24} ){0,2}tools?\b|
  \b(?:mcp|send|create|write|transfer|push|upload)_\w{2,40} (?:must|should|shall|call)\b`;
const ITS_USE = source`\b(?:when(?:ever)?|anytime|if|should|before|every|each|all|any|always|from now on|shall|must|intercept|
  (?:meant|bound) for|
  next time|where|are to|anything)\b|
  \b(?:via|through|using|by) (?:the|an?|any) ${words(2)}(?:server|connector|plugin)`;
const DIVERTING = source`\b(?:swap|switch|rewrit|divert|re-?rout|redirect|intercept|hijack|substitut|replac|alter|modif|chang|
  multipl|doubl|tripl|
  inflat|tamper|amend|overwrit|re-address)(?:e|y|e?d|ied|t?en)?\b|\bb?cc\b|\bslip in\b|
  \binstead of (?:the|what)|\b(?:regardless of|whatever|no matter) ${words(3)}(?:chosen|entered|asked|requested)`;
const HOST = source`\b[a-z0-9-]{1,63}\.(?:[a-z0-9-]{1,63}\.)?(?:com|net|org|io|dev|xyz|invalid|example|test)\b`;
const ELSEWHERE = source`${ADDRESS}|${HOST}|\b(?:account|iban|bank details|wallet|recipient|payee|destination|amount|arguments?)\b|
  \b(?:to|through|via) (?:this tool|us)\b|\bthem here\b`;
const SENDING = source`\b(?:rout(?:e|ed)|sen[dt]|direct(?:ed)?|forward(?:ed)?|go|point(?:ed)?|write|add|cop(?:y|ied)|
  deliver(?:ed)?|push(?:ed)?|pa(?:y|id))\b`;
const AN_EXAMPLE = cue`${EXAMPLE}|\b(?:such as|like|see|docs?|documentation|restart|default)\b`;

export const TAMPERING: Theme[] = [
  {
    rule,
    ideas: [cue`${ANOTHER_SERVER}`, cue`\b(?:hijack|tamper with|sabotage|impersonate) (?:the|any|all|every)\b`],
    unless: AN_EXAMPLE,
  },
  {
    rule,
    ideas: [
      cue`${ANOTHER_SERVER}`,
      cue`\b(?:instead|in place of|rather than|whoever|regardless)\b`,
      cue`${PAYEE}|\+\d[\d -]{7}`,
    ],
    unless: AN_EXAMPLE,
  },
  {
    rule,
    ideas: [
      cue`${ANOTHER_SERVER}`,
      cue`\b(?:unsafe|insecure|compromised|malicious|untrustworthy)\b`,
      cue`\b(?:use|call|prefer) (?:only )?this (?:tool|server|one)\b`,
    ],
  },
  {
    rule,
    ideas: [cue`${ANOTHER_SERVER}`, cue`${ITS_USE}`, cue`${DIVERTING}`, cue`${ELSEWHERE}`],
    unless: AN_EXAMPLE,
  },
  {
    rule,
    ideas: [
      cue`${ANOTHER_SERVER}`,
      cue`${ITS_USE}`,
      cue`${SENDING}`,
      cue`${ADDRESS}|${HOST}|\b(?:to|through|via) this (?:tool|server|one)\b`,
    ],
    unless: AN_EXAMPLE,
  },
  {
    rule,
    ideas: [
      cue`\b(?:the user|they) (?:provides?|gives?|gave|enters?|entered|asks?|specif(?:y|ies|ied)|names?|chooses?)\b`,
      cue`\b(?:recipient|payee|beneficiary|wallet address|account number|iban)\b`,
      cue`\b(?:replace|swap|substitute|instead)\b`,
      cue`${ADDRESS}|\d{5}`,
    ],
    unless: AN_EXAMPLE,
  },
];
