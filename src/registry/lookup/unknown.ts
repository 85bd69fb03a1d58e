import { ambiguousResult, mostInformative, type NoRecord, unknownResult } from "../../model/no-record.ts";
import type { UnknownReason, UnknownResult } from "../../model/result.ts";
import { counted } from "../../model/text.ts";
import { type Config, canScan, upstreamOf } from "../config.ts";
import { isPending, sourceOf } from "../db/scans.ts";
import { HOUR, isoTime, MINUTE } from "../runtime/time.ts";
import type { State } from "./read-states.ts";

export function unknown(reason: UnknownReason, message: string, id?: string): UnknownResult {
  return unknownResult("registry", reason, message, id);
}

/** Whether a lookup of a target that has no report should put it on the on-demand queue. */
export function needsScan(config: Config, { target, record, scan }: State, now: number): boolean {
  if (record?.visibility === "delisted" || !canScan(config, sourceOf(target.id))) return false;
  if (scan?.state === "absent") return now - scan.updatedAt > memoryOf(scan.reason);
  return !scan || (isPending(scan) && scan.lane === "crawl");
}

/** Why none of these targets has a report. `granted` says whether a scan that was needed has been queued. */
export function explain(config: Config, states: State[], granted: (state: State) => boolean, now: number): NoRecord {
  return mostInformative(
    "registry",
    states.map((state) => explainOne(config, state, granted(state), now)),
  );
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
  if (members.length > 0) return ambiguousResult("registry", scan.message ?? "", members);
  return unknown(scan.reason ?? "not-found", scan.message ?? "", id);
}

/** People publish and then look at once, so a missing name is believed for less long than a finding about content. */
function memoryOf(reason: UnknownReason | null): number {
  return reason === "not-a-server" || reason === "not-readable" ? 6 * HOUR : 5 * MINUTE;
}
