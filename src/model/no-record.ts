import type { AmbiguousResult, Result, UnknownReason, UnknownResult } from "./result.ts";

export type NoRecord = UnknownResult | AmbiguousResult;

export const HOST_HAS_ENDPOINTS = "That host has publicly listed endpoints. Look up the one that you use.";

const MOST_INFORMATIVE: (string | undefined)[] = [
  "queued",
  "scan-limit",
  "delisted",
  "not-a-server",
  "not-readable",
  "no-such-version",
  "scan-failed",
  "not-found",
  "upstream-off",
] satisfies UnknownReason[];

export function unknownResult(
  source: Result["source"],
  reason: UnknownReason,
  message: string,
  id?: string,
): UnknownResult {
  return { status: "unknown", source, id, queued: reason === "queued", reason, message, report: null, verdict: null };
}

export function ambiguousResult(
  source: Result["source"],
  message: string,
  candidates: AmbiguousResult["candidates"],
): AmbiguousResult {
  const named = candidates.map(({ id, slug }) => ({ id, slug }));
  return { status: "ambiguous", source, message, candidates: named, report: null, verdict: null };
}

/** When a name could be several things and none has a record, the answer that says most about any of them. */
export function mostInformative(source: Result["source"], results: NoRecord[]): NoRecord {
  const rank = (result: NoRecord): number =>
    result.status === "unknown" ? MOST_INFORMATIVE.indexOf(result.reason) : -1;
  const [best] = results.toSorted((a, b) => rank(a) - rank(b));
  if (!best) return unknownResult(source, "not-found", "Nothing is known of that name.");
  if (best.status !== "unknown" || (best.reason !== "not-found" && best.reason !== "upstream-off")) return best;
  // "npm has no such package" is only half the answer if PyPI was not asked.
  return { ...best, message: [...new Set(results.map(({ message }) => message))].join(" ") };
}
