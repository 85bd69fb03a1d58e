import { DOUBTS, type Doubt } from "../model/launch/launch.ts";
import { programName } from "../model/launch/program-name.ts";
import { unknownResult } from "../model/no-record.ts";
import type { LaunchQuery } from "../model/query.ts";
import type { Report } from "../model/report.ts";
import type { FoundResult, UnknownResult } from "../model/result.ts";
import { verdictOf } from "./verdict.ts";

const MINUTES: Record<string, number> = { minute: 1, hour: 60, day: 24 * 60, week: 7 * 24 * 60 };

/** What a record shows of a launch: that it starts a skill, a program which the package lacks, or an earlier release. */
export function doubtAbout(report: Report, query: LaunchQuery, now: number): Doubt | undefined {
  if (query.launch && report.kind === "skill") return "skill";
  const program = query.launch?.program;
  // A Python package may install its programs in ways that leave the list empty.
  const commands = report.packaging?.commands ?? [];
  const isForeign = program && commands.length > 0 && !commands.map(programName).includes(program);
  return isForeign ? "replaced" : doubtAboutCutoff(report, query, now);
}

/** A cutoff changes nothing for a release that is old enough. Past it, an earlier release runs, and which one is not known. */
function doubtAboutCutoff({ publishedAt }: Report, { doubt, cutoff }: LaunchQuery, now: number): Doubt | undefined {
  if (!cutoff || doubt === "replaced") return doubt;
  const [, count, unit = ""] = /^(\d+) ?(minute|hour|day|week)s?$/.exec(cutoff) ?? [];
  const limit = count ? now - Number(count) * (MINUTES[unit] ?? 0) * 60_000 : Date.parse(cutoff);
  return Date.parse(publishedAt ?? "") <= limit ? doubt : "version";
}

/**
 * Keeps a record from vouching for more than it describes. Where something else may run in its place the answer is
 * unknown, unless the record holds an alarm, which must be seen. Code that runs beside it makes the record partial.
 */
export function withDoubt(found: FoundResult, doubt: Doubt | undefined): FoundResult | UnknownResult {
  if (!doubt) return found;
  const explanation = DOUBTS[doubt];
  if (doubt !== "sideCode" && !found.verdict.signals.some(({ kind }) => kind === "alarm")) {
    const reason = doubt === "version" ? "no-such-version" : "not-readable";
    return { ...unknownResult(found.source, reason, explanation, found.report.id), snapshot: found.snapshot };
  }
  return asPartial(found, explanation);
}

export function asPartial(found: FoundResult, explanation: string): FoundResult {
  const { surface } = found.report;
  const coverage = surface.coverage === "complete" ? "partial" : surface.coverage;
  const report: Report = {
    ...found.report,
    surface: { ...surface, coverage, reasons: [explanation, ...surface.reasons] },
  };
  return { ...found, report, verdict: verdictOf(report) };
}
