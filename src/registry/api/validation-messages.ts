import type * as z from "zod/mini";
import { counted } from "../../model/text.ts";

const KINDS: Record<string, string> = { int: "a whole number", string: "text", array: "a list", object: "an object" };
const UNITS: Record<string, string> = { array: "item", string: "character" };

/** What is wrong with a field, as the end of a sentence that names it. It never repeats the value, which may be a secret. */
export function validationMessageOf(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is missing" : `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
    case "too_small":
      return bound("at least", issue.minimum, issue.origin);
    case "too_big":
      return bound("at most", issue.maximum, issue.origin);
    case "unrecognized_keys":
      return "has a field that this route does not take";
    default:
      return "is malformed";
  }
}

function bound(which: string, limit: number | bigint, of: string): string {
  const unit = UNITS[of];
  return unit ? `must have ${which} ${counted(Number(limit), unit)}` : `must be ${which} ${limit}`;
}
