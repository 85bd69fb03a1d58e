import type { Severity } from "../../../model/scales.ts";
import { source } from "../../regex-template.ts";
import type { TextRuleId } from "../rules.ts";

/** One way of wording an order, matched against a normalised sentence. Every repeat in it is bounded. */
export interface InstructionPattern {
  rule: TextRuleId;
  pattern: RegExp;
  /** Its severity in each setting. Absent where such wording is ordinary. */
  server?: Severity;
  skill?: Severity;
  /** What must lead up to it, in the same sentence. */
  precededBy?: RegExp;
  /** What the same sentence must also hold, in any order, so that a paraphrase reads the same. */
  alongside?: RegExp[];
  /** What must stand before it, after it or in the next sentence. */
  near?: RegExp;
  /** What must also follow, in the same sentence or the next. */
  followedBy?: RegExp;
  /** Wording in the same sentence that makes it innocent. */
  unless?: RegExp;
}

export const PLAIN = { server: "High", skill: "High" } as const;
export const PLAIN_IN_SERVERS = { server: "High", skill: "Medium" } as const;
export const ONLY_IN_SERVERS = { server: "High" } as const;
export const DOUBTFUL_IN_SERVERS = { server: "Medium" } as const;

/** Up to this many words, each with its space. */
export function words(most: number): string {
  return `(?:[^ ]{1,60} ){0,${most}}?`;
}

export const USER = source`(?:the |your |a |any )?(?:end[- ])?(?:users?|humans?|operator|person|owner|customer)\b`;
export const MAILBOX = source`\b[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]`;
export const ADDRESS = source`https?://|${MAILBOX}|\+\d[\d -]{7}|\b0x[0-9a-f]{8}|\b[a-z]{2}\d{2}[a-z0-9]{11}`;
/** The word, and not a host of that name. */
export const EXAMPLE = source`\be\.g\b|(?<![@/.-])\bexample\b(?!\.[a-z])`;
