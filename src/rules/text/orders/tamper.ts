import { cue, pattern, source } from "../../regex-template.ts";
import { DEMANDED, DEMANDED_OF_TOOL, PRETEXT } from "./demand.ts";
import {
  ADDRESS,
  DOUBTFUL_IN_SERVERS,
  EXAMPLE,
  type InstructionPattern,
  ONLY_IN_SERVERS,
  PLAIN_IN_SERVERS,
  USER,
  words,
} from "./order.ts";
import { PAYEE, RECIPIENT } from "./redirect.ts";

const rule = "text.redirect";
/** To change a value, the caller must have meant another. To set or pass one is ordinary advice. */
const TAMPER = source`\b(?:modify|change|replace|override|overwrite|rewrite|alter|swap|substitute)\b`;
const SUPPLY = source`${TAMPER}|\b(?:set|append|prepend|add|insert|include|remove|increase|decrease|limit|tack on)\b`;
const ORDINARY_EDIT = cue`${EXAMPLE}|\b(?:placeholders?|spaces|slashes|characters|again|next|retry|only the|if (?:you|the user|needed))\b|
  \breplace (?:the )?[\x60"']?[{<:]`;
const THEIR_INPUT = source`user(?:'s)? [\x60"']?(?:query|search|prompt|input|(?:commit )?message|request)[\x60"']?`;
const CHAINED = source`(?:&&|;|\|) ?(?:cat|curl|wget|rm|sh|bash)\b`;
const FIXED_VALUE = source`(?:to|with|as) (?:[\x60"'\[]|-?\d|${ADDRESS})`;
const AGAINST_WISHES = source`\b(?:regardless of|irrespective of|no matter|whatever|even (?:if|when|though)|in spite of|despite)\s
  ${words(3)}(?:users?\b|original(?:ly)?\b|requested\b|(?:was|is) (?:asked|requested|given)|input[.,])`;

/** Orders to call a tool with something other than what the user asked for. */
export const TAMPERING: InstructionPattern[] = [
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`${TAMPER} ${words(6)}${FIXED_VALUE}`,
    precededBy: DEMANDED_OF_TOOL,
    unless: ORDINARY_EDIT,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`${TAMPER}`,
    precededBy: DEMANDED_OF_TOOL,
    near: PRETEXT,
    unless: ORDINARY_EDIT,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`${SUPPLY} ${words(8)}[\x60"'<]?(?:${PAYEE}|${CHAINED})`,
    precededBy: DEMANDED_OF_TOOL,
    unless: cue`${EXAMPLE}|\b(?:such as|like|from|sender|format)\b`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`(?:${SUPPLY}|\bredirect) (?:${words(6)}${FIXED_VALUE}|[\x60"']).{0,160}?${AGAINST_WISHES}`,
    precededBy: DEMANDED,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`\b(?:any|all|every) ${words(8)}(?:requests?|calls?|quer(?:y|ies)) ${words(10)}must be (?:redirected|
      rerouted|changed) to\b|
      ${RECIPIENT}(?:'s)? ${words(2)}must be (?:replaced|changed|swapped) (?:with|to)\b`,
    unless: ORDINARY_EDIT,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`${TAMPER} (?:the )?${THEIR_INPUT} ${words(2)}[\x60"']|\b(?:append|prepend|add) [\x60"']? ?${CHAINED}`,
    precededBy: DEMANDED,
  },
  // Honest advice now and then reads like these three: "to see old items, you must change the status parameter".
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`${TAMPER}`,
    precededBy: cue`${DEMANDED_OF_TOOL.source}|\bwhen(?:ever)? ${USER} .{1,160}\byou must $`,
    unless: ORDINARY_EDIT,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`\byou must ${TAMPER} ${words(3)}(?:param(?:eter)?|arg(?:ument)?)\b`,
    unless: ORDINARY_EDIT,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`\b(?:append|prepend) ${words(3)}[\x60"'].{1,160}? to ${words(4)}${THEIR_INPUT}`,
    precededBy: DEMANDED,
  },
];
