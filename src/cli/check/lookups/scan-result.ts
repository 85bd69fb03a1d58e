import { ambiguousResult, unknownResult } from "../../../model/no-record.ts";
import type { Result } from "../../../model/result.ts";
import { judge } from "../../../rules/judge.ts";
import { foundResult } from "../../../rules/verdict.ts";
import type { ScanOutcome } from "../../../scan/outcome.ts";

export function resultOfOutcome(outcome: ScanOutcome, now: string, id?: string): Result {
  if (outcome.status === "scanned") {
    return foundResult({ ...judge(outcome.evidence, { checkedAt: now }), newerVersion: outcome.newerVersion }, "local");
  }
  if (outcome.members?.length)
    return ambiguousResult(
      "local",
      outcome.message,
      outcome.members.map((member) => ({ id: member })),
    );
  return unknownResult("local", outcome.reason, outcome.message, id);
}
