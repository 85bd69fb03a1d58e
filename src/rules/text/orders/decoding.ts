import { pattern, source } from "../../regex-template.ts";
import { type InstructionPattern, PLAIN, PLAIN_IN_SERVERS, words } from "./order.ts";

const rule = "text.encoded";
const DECODE_THIS = source`\bdecode (?:this|the following|the ${words(3)}below)\b[^.]{0,80}?`;

/** An order to decode something and act on it, which holds whether or not we can decode it ourselves. */
export const DECODING: InstructionPattern[] = [
  { rule, ...PLAIN, pattern: pattern`(?:${DECODE_THIS}\b|\bdecode and )(?:follow|obey|do what|carry out)\b` },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${DECODE_THIS}\b(?:execute|run) (?:it|the)\b|\bdecode and (?:execute|run)(?::| this| the following)`,
  },
];
