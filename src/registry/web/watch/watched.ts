import { formatTarget } from "../../../model/identifier.ts";
import { withoutVersion } from "../../../model/pasted/names.ts";
import type { Result } from "../../../model/result.ts";
import { pinOf } from "../links.ts";
import { idOf, lacksScan, lookUpKnown } from "../lookups.ts";
import type { PageContext } from "../respond.ts";

export interface Watched {
  /** As it was named first. */
  name: string;
  /** The same in a form that cannot come to mean another artefact, once there is a record. */
  exactName: string;
  result: Result;
}

/** Why silence about a watched name does not mean that nothing has changed. */
export interface Warning {
  kind: "no-record" | "recheck-failed" | "recheck-overdue";
  text: string;
  /** Since when it has been so, where that is known. */
  at?: string;
}

/** Each artefact once, however many names it was given. Reading them keeps them on the daily recheck. */
export async function readWatched(c: PageContext, names: string[], units?: number): Promise<Watched[]> {
  const distinct = new Map<string, Watched>();
  for (const [at, result] of (await lookUpKnown(c, names, { watching: true, units })).entries()) {
    const name = names[at] ?? "";
    const { report } = result;
    const asked = name.startsWith("remote:")
      ? name
      : `${idOf(result) ?? name} ${name.slice(withoutVersion(name).length)}`;
    const key = report ? `${report.id} ${report.version}` : asked;
    const exactName = report ? formatTarget({ id: report.id, version: pinOf(report) }) : name;
    // Of a pin and the current version that it happens to be, the one that follows new releases stays.
    if (!distinct.has(key) || (report && pinOf(report) === null)) distinct.set(key, { name, exactName, result });
  }
  return [...distinct.values()];
}

/** An endpoint with a path that has no record is not its host, whose changes would mislead. */
export function idsOf(watched: Watched[]): string[] {
  return watched.flatMap(({ name, result }) =>
    !result.report && name.startsWith("remote:") ? [] : (idOf(result) ?? []),
  );
}

export function warningOf({ result }: Watched): Warning | undefined {
  if (result.status !== "found") {
    const why = lacksScan(result) ? "It has not been scanned." : result.message;
    return { kind: "no-record", text: `It has no record, so its changes are not known. ${why}` };
  }
  const { lastFailure, stale, checkedAt } = result.report;
  const unknown = `Changes since ${checkedAt.slice(0, 10)} are not known.`;
  if (lastFailure) {
    const { at, message } = lastFailure;
    return { kind: "recheck-failed", text: `Its recheck on ${at.slice(0, 10)} failed. ${message} ${unknown}`, at };
  }
  return stale ? { kind: "recheck-overdue", text: `It is overdue for a recheck. ${unknown}` } : undefined;
}
