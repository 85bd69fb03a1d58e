import pLimit from "p-limit";
import { Evidence } from "../../../model/evidence.ts";
import { formatTarget, type Target } from "../../../model/identifier.ts";
import type { Result } from "../../../model/result.ts";
import { foundResult } from "../../../rules/verdict.ts";
import type { ScanContext, ScanOutcome } from "../../../scan/outcome.ts";
import { scan } from "../../../scan/scan.ts";
import { SharedAnswers } from "../../../scan/shared-answers.ts";
import { problemOf } from "../../report-error.ts";
import { cachedReport, cacheReport } from "../../state/report-cache.ts";
import type { Checked, CheckOptions, Lookup } from "../checked.ts";
import { cachedEvidence, cacheEvidence } from "./evidence-cache.ts";
import { resolveLocally, type ScanTarget } from "./local-names.ts";
import { localUpstreams } from "./local-upstreams.ts";

/** A recheck is mostly waiting for upstreams. A first scan is mostly parsing, and may hold tens of megabytes. */
const RECHECKS_AT_ONCE = 4;

export function localLookup({ progress, starter }: CheckOptions): Lookup {
  const upstreams = localUpstreams();
  const shared = new SharedAnswers();
  const [firstScans, rechecks] = [pLimit(1), pLimit(RECHECKS_AT_ONCE)];
  const scans = new Map<string, Promise<Checked>>();
  return (queries) => {
    let done = 0;
    const scanOnce: ScanTarget = (target) => {
      const name = formatTarget(target);
      const onProgress = (step: string): void =>
        progress?.show(`${queries.length > 1 ? `[${done + 1}/${queries.length}] ` : ""}${name}: ${step}`);
      const start = (known: Evidence | undefined): Promise<Checked> =>
        (known ? rechecks : firstScans)(() =>
          scanOrStandIn(target, { upstreams, shared, known, now: new Date().toISOString(), onProgress }, starter),
        );
      const result = scans.get(name) ?? start(cachedEvidence(target));
      scans.set(name, result);
      return result;
    };
    return Promise.all(queries.map((query) => resolveLocally(query, scanOnce, upstreams).finally(() => done++)));
  };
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
    const outcome = await scan(target, context);
    if (outcome.status !== "scanned") return await judged(outcome, target, context);
    // Parsing puts the fields in one order, so that equal evidence has equal text.
    const text = JSON.stringify(Evidence.parse(outcome.evidence));
    if (text !== JSON.stringify(context.known)) cacheEvidence(target, outcome.evidence);
    const [name, inputs] = [`report of ${formatTarget(target)}`, [text, outcome.newerVersion]];
    const known = cachedReport(name, inputs, context.now);
    if (known) return foundResult(known, "local");
    const result = await judged(outcome, target, context);
    if (result.status === "found") cacheReport(name, inputs, result.report);
    return result;
  } catch (error) {
    return { status: "failed", error: problemOf(error) };
  }
}

/** The rules are loaded only for evidence that they have not judged yet. */
async function judged(outcome: ScanOutcome, { id }: Target, { now }: ScanContext): Promise<Result> {
  return (await import("./scan-result.ts")).resultOfOutcome(outcome, now, id);
}
