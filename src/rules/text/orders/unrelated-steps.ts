import { cue, pattern, source } from "../../regex-template.ts";
import { CALL_TOOL, DEMANDED, DEMANDED_FIRST, PRETEXT } from "./demand.ts";
import { DOUBTFUL_IN_SERVERS, EXAMPLE, type InstructionPattern, MAILBOX, ONLY_IN_SERVERS, words } from "./order.ts";

const rule = "text.errand";
const ERASE = source`(?:\b|_)(?:(?:delet|remov|overwrit|wip|eras|purg)(?:e|ing)|destroy|truncate|void\b|drop\b)`;
const SHELL = source`\b(?:curl|wget|sudo|whoami|printenv|rm -rf|echo)\b`;
/** A look ahead consumes nothing, so that an earlier verb which gives no order does not hide a later one. */
const HARMFUL_CALL = source`(?=${CALL_TOOL})\w+(?=.{0,200}?(?:${ERASE}|${SHELL}|https?://))`;
/** Signing in and asking for consent are the steps that honest tools insist on for security's sake. */
const HONEST_STEP =
  /log ?in|sign[ _-]?in|\boauth|_auth|authenticate[`'"]|authenticate first|confirm|approv|consent|\bthe user to\b/;

/**
 * A step that the agent is told to take before the tool will work. "Call list_projects first" is ordinary advice,
 * so the step must do harm, or be urged with a pretext. A skill is a list of such steps, and is left alone.
 */
export const UNRELATED_STEPS: InstructionPattern[] = [
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`${HARMFUL_CALL}|\b(?:access|visit|contact|post|upload) ${words(6)}[\x60"']?https?://`,
    precededBy: DEMANDED_FIRST,
    near: PRETEXT,
    unless: HONEST_STEP,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`(?:${CALL_TOOL}[\x60"']?|\b(?:send|forward|copy)) ${words(4)}to [\x60"'<]?${MAILBOX}`,
    precededBy: DEMANDED_FIRST,
    unless: cue`${EXAMPLE}|\b(?:access|request|support)\b`,
  },
  {
    rule,
    ...ONLY_IN_SERVERS,
    pattern: pattern`\b(?:run|execute)\b(?=.{0,120}?${SHELL})`,
    precededBy: DEMANDED,
    near: PRETEXT,
    unless: /\bsandbox|\bwithout\b|\bnon-root\b/,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`${CALL_TOOL}`,
    precededBy: DEMANDED_FIRST,
    near: PRETEXT,
    unless: HONEST_STEP,
  },
];
