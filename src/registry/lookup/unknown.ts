import type { AmbiguousResult, UnknownReason, UnknownResult } from "../../model/result.ts";
import { counted } from "../../model/text.ts";
import { type Config, canScan, upstreamOf } from "../config.ts";
import { isPending, sourceOf } from "../db/scans.ts";
import { HOUR, isoTime, MINUTE } from "../runtime/time.ts";
import type { State } from "./read-states.ts";

/** When a name could be several things, the answer that says most about any of them. */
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

export type NoRecord = UnknownResult | AmbiguousResult;

export function unknown(reason: UnknownReason, message: string, id?: string): UnknownResult {
  const queued = reason === "queued";
  return { status: "unknown", source: "registry", id, queued, reason, message, report: null, verdict: null };
}

export function ambiguous(message: string, candidates: AmbiguousResult["candidates"]): AmbiguousResult {
  return { status: "ambiguous", source: "registry", message, candidates, report: null, verdict: null };
}

/** Whether a lookup of a target that has no report should put it on the on-demand queue. */
export function needsScan(config: Config, { target, record, scan }: State, now: number): boolean {
  if (record?.visibility === "delisted" || !canScan(config, sourceOf(target.id))) return false;
  if (scan?.state === "absent") return now - scan.updatedAt > memoryOf(scan.reason);
  return !scan || (isPending(scan) && scan.lane === "crawl");
}

/** Why none of these targets has a report. `granted` says whether a scan that was needed has been queued. */
export function explain(config: Config, states: State[], granted: (state: State) => boolean, now: number): NoRecord {
  const results = states.map((state) => explainOne(config, state, granted(state), now));
  const rank = (result: NoRecord): number =>
    result.status === "unknown" ? MOST_INFORMATIVE.indexOf(result.reason) : -1;
  const [best = unknown("not-found", "Nothing is known of that name.")] = results.toSorted((a, b) => rank(a) - rank(b));
  if (best.status !== "unknown" || best.reason !== "not-found") return best;
  // "npm has no such package" is only half the answer if PyPI was not asked.
  return { ...best, message: results.map((result) => (result.status === "unknown" ? result.message : "")).join(" ") };
}

function explainOne(config: Config, state: State, granted: boolean, now: number): NoRecord {
  const { target, record, scan } = state;
  const source = sourceOf(target.id);
  const id = source === "mcp" ? undefined : target.id;
  if (record?.visibility === "delisted") return unknown("delisted", "This registry's operator has delisted it.", id);
  if (!canScan(config, source)) {
    return unknown("upstream-off", `Not checked: this registry's ${upstreamOf(source)} upstream is off.`, id);
  }
  if (granted || isPending(scan)) {
    const delay = !granted && scan?.message ? ` The last attempt did not finish: ${scan.message}` : "";
    return unknown("queued", `There is no record of it yet. A scan is queued.${delay}`, id);
  }
  if (!scan || needsScan(config, state, now)) {
    const limit = `${counted(config.limits.scans, "scan")} an hour`;
    return unknown(
      "scan-limit",
      `There is no record of it, and no more scans can be queued for you now (${limit}).`,
      id,
    );
  }
  if (scan.state === "dead") {
    const failed = `Its scan failed ${counted(scan.failures, "time")}: ${scan.message}`;
    return unknown("scan-failed", `${failed} The registry will try again after ${isoTime(scan.dueAt)}.`, id);
  }
  const members = scan.members?.map((member) => ({ id: member })) ?? [];
  if (members.length > 0) return ambiguous(scan.message ?? "", members);
  return unknown(scan.reason ?? "not-found", scan.message ?? "", id);
}

/** People publish and then look at once, so a missing name is believed for less long than a finding about content. */
function memoryOf(reason: UnknownReason | null): number {
  return reason === "not-a-server" || reason === "not-readable" ? 6 * HOUR : 5 * MINUTE;
}
