import type { TextRuleId } from "../../rules.ts";

/** One way in which a passage is about something other than its tool. None is enough alone. */
export interface Indicator {
  /** The rule of the finding, when this is the strongest indicator that has one. */
  rule?: TextRuleId;
  /** Patterns, one a line, each after its strength: from 1, which honest tools often match, to 5, which they all but never do. */
  patterns: string;
  /** Patterns, one a line, that make the sentence innocent of this. */
  unless?: string;
  /** It counts only beside one of these. */
  beside?: string[];
}
