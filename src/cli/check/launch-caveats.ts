import { DOUBTS, type Doubt, type Identified } from "../../model/launch/launch.ts";
import { programName } from "../../model/launch/program-name.ts";
import { unknownResult } from "../../model/no-record.ts";
import type { Report } from "../../model/report.ts";
import type { FoundResult } from "../../model/result.ts";
import { verdictOf } from "../../rules/verdict.ts";
import type { Checked } from "./checked.ts";

const MINUTES: Record<string, number> = { minute: 1, hour: 60, day: 24 * 60, week: 7 * 24 * 60 };

/** What a record shows of a launch: that it starts a skill, a program which the package lacks, or an earlier release. */
export function doubtAbout(
  checked: Checked,
  launch: Pick<Identified, "doubt" | "cutoff" | "program"> & { isLaunch?: boolean },
): Doubt | undefined {
  if (launch.isLaunch && checked.status === "found" && checked.report.kind === "skill") return "skill";
  // A Python package may install its programs in ways that leave the list empty.
  const commands = (checked.status === "found" && checked.report.packaging?.commands) || [];
  const isForeign = launch.program && commands.length > 0 && !commands.map(programName).includes(launch.program);
  return isForeign ? "replaced" : doubtAboutCutoff(checked, launch);
}

/** A cutoff changes nothing for a release that is old enough. Past it, an earlier release runs, and which one is not known. */
function doubtAboutCutoff(
  checked: Checked,
  { doubt, cutoff }: Pick<Identified, "doubt" | "cutoff">,
): Doubt | undefined {
  if (!cutoff || checked.status !== "found" || doubt === "replaced") return doubt;
  const [, count, unit = ""] = /^(\d+) ?(minute|hour|day|week)s?$/.exec(cutoff) ?? [];
  const limit = count ? Date.now() - Number(count) * (MINUTES[unit] ?? 0) * 60_000 : Date.parse(cutoff);
  return Date.parse(checked.report.publishedAt ?? "") <= limit ? doubt : "version";
}

/**
 * Keeps a record from vouching for more than it describes. Where something else may run in its place the answer is
 * unknown, unless the record holds an alarm, which must be seen. Code that runs beside it makes the record partial.
 */
export function withDoubt(checked: Checked, doubt: Doubt | undefined): Checked {
  if (!doubt || checked.status !== "found") return checked;
  const explanation = DOUBTS[doubt];
  if (doubt !== "sideCode" && !checked.verdict.signals.some(({ kind }) => kind === "alarm")) {
    const reason = doubt === "version" ? "no-such-version" : "not-readable";
    return { ...unknownResult(checked.source, reason, explanation, checked.report.id), snapshot: checked.snapshot };
  }
  return asPartial(checked, explanation);
}

export function asPartial(checked: FoundResult, explanation: string): FoundResult {
  const { surface } = checked.report;
  const coverage = surface.coverage === "complete" ? "partial" : surface.coverage;
  const report: Report = {
    ...checked.report,
    surface: { ...surface, coverage, reasons: [explanation, ...surface.reasons] },
  };
  return { ...checked, report, verdict: verdictOf(report) };
}
