import { formatTarget, type Target } from "../../../model/identifier.ts";
import { ambiguousResult, unknownResult } from "../../../model/no-record.ts";
import type { Result } from "../../../model/result.ts";
import { judge } from "../../../rules/judge.ts";
import { foundResult } from "../../../rules/verdict.ts";
import type { ScanContext, ScanOutcome } from "../../../scan/outcome.ts";
import { scan } from "../../../scan/scan.ts";
import { problemOf } from "../../report-error.ts";
import type { Checked, CheckOptions, Lookup } from "../checked.ts";
import { cachedEvidence, cacheEvidence } from "./evidence-cache.ts";
import { resolveLocally, type ScanTarget } from "./local-names.ts";
import { localUpstreams } from "./local-upstreams.ts";

/** Scans run one after another: they are mostly parsing, and each may hold tens of megabytes. */
export function localLookup({ progress, starter }: CheckOptions): Lookup {
  const upstreams = localUpstreams();
  const done = new Map<string, Checked>();
  return async (queries) => {
    const results: Checked[] = [];
    for (const query of queries) {
      const place = queries.length > 1 ? `[${results.length + 1}/${queries.length}] ` : "";
      const scanOnce: ScanTarget = async (target) => {
        const name = formatTarget(target);
        const onProgress = (step: string): void => progress?.show(`${place}${name}: ${step}`);
        const result =
          done.get(name) ??
          (await scanOrStandIn(target, { upstreams, now: new Date().toISOString(), onProgress }, starter));
        done.set(name, result);
        return result;
      };
      results.push(await resolveLocally(query, scanOnce, upstreams));
    }
    return results;
  };
}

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

async function scanOrStandIn(target: Target, context: ScanContext, starter: boolean | undefined): Promise<Checked> {
  const result = await scanCached(target, context);
  return !starter || result.status === "found"
    ? result
    : (await import("../snapshot/starter.ts")).orStarterRecord(target, result);
}

async function scanCached(target: Target, context: ScanContext): Promise<Checked> {
  try {
    context.onProgress?.("looking it up");
    const outcome = await scan(target, { ...context, known: cachedEvidence(target) });
    if (outcome.status === "scanned") cacheEvidence(target, outcome.evidence);
    return resultOfOutcome(outcome, context.now, target.id);
  } catch (error) {
    return { status: "failed", error: problemOf(error) };
  }
}
