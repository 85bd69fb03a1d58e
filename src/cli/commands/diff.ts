import { formatTarget } from "../../model/identifier.ts";
import type { Report } from "../../model/report.ts";
import { SEVERITIES, severityRank } from "../../model/scales.ts";
import { counted, plainText } from "../../model/text.ts";
import {
  compareReports,
  needsReview,
  type ReportChange,
  type ReportComparison,
} from "../../rules/changes/compare-reports.ts";
import { inspect } from "../check/inspect.ts";
import { CommandFailure, EXIT, parseArguments, UsageError } from "../command.ts";
import { layOut, layOutRows } from "../terminal/layout.ts";
import { print, printJson } from "../terminal/output.ts";
import { createProgress, type Progress } from "../terminal/progress.ts";
import { bold, dim, plain, red, yellow } from "../terminal/style.ts";

export const help = `Usage: policylayer diff <old> <new> [options]

Shows what a release changes: its tools, their wording, and what their code
newly does. Both are scanned in this process, and nothing of either is run.

<old> and <new> are anything that inspect takes:
  policylayer diff npm:@acme/files@1.2.0 npm:@acme/files@1.3.0
  policylayer diff ./before ./after

Options:
  --fail-on <severity>  Exit 1 on a change that is at least low, medium, high
                        or critical. "flagged" is high, or a new flagged tool
  --all-tools           List every Low change too
  --json                Print JSON`;

const MOST_LOW = 15;

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, { "fail-on": { type: "string" } });
  const [oldTarget, newTarget, ...extra] = positionals;
  if (!oldTarget || !newTarget || extra.length > 0)
    throw new UsageError("Name two things to compare: the old, then the new.");
  const fails = values["fail-on"] === undefined ? undefined : thresholdNamed(values["fail-on"]);
  const progress = createProgress();
  const before = await reportOf(oldTarget, progress);
  const after = await reportOf(newTarget, progress);
  const comparison = compareReports(before, after);
  // Tools that could not be read must not pass for tools that did not change.
  const isBlind =
    before.digest !== after.digest && [before, after].some(({ surface }) => surface.coverage === "unknown");
  const error = isBlind ? { code: "no-tools", message: "The tools could not be compared." } : undefined;
  if (values.json) printJson({ old: sideOf(before), new: sideOf(after), ...comparison, error });
  else print(comparisonLines(before, after, comparison, values["all-tools"] ? Number.POSITIVE_INFINITY : MOST_LOW));
  if (fails && comparison.changes.some(fails)) return EXIT.threshold;
  return error ? EXIT.didNotRun : EXIT.ran;
}

async function reportOf(target: string, progress: Progress): Promise<Report> {
  const result = await inspect(target, undefined, progress).finally(progress.clear);
  if (result.status === "found") return result.report;
  const choices =
    result.status === "ambiguous" ? ` Name one: ${result.candidates.map(({ id }) => id).join(", ")}.` : "";
  const code = result.status === "unknown" ? (result.reason ?? result.status) : result.status;
  throw new CommandFailure(code, plainText(`Nothing was compared. ${target}: ${result.message}${choices}`, 800));
}

function thresholdNamed(typed: string): (change: ReportChange) => boolean {
  const name = typed.trim().toLowerCase();
  if (name === "flagged") return needsReview;
  const threshold = SEVERITIES.find((each) => each.toLowerCase() === name);
  if (!threshold) throw new UsageError("--fail-on takes one of: low, medium, high, critical, flagged.");
  return ({ severity }) => severityRank(severity) >= severityRank(threshold);
}

function sideOf({ id, version, digest, riskGrade, toolCount, surface }: Report): object {
  return { id, version, digest, riskGrade, toolCount, coverage: surface.coverage };
}

function comparisonLines(
  before: Report,
  after: Report,
  { changes, limits }: ReportComparison,
  mostLow: number,
): string[] {
  const shown = changes.slice(0, changes.filter(({ severity }) => severity !== "Low").length + mostLow);
  const rows = shown.map((change) => ({
    label: change.severity,
    paragraphs: [
      {
        text: plainText(change.detail, 600),
        paint: needsReview(change) ? red : change.severity === "Medium" ? yellow : plain,
      },
    ],
  }));
  const rest = changes.length - shown.length;
  const none =
    before.digest === after.digest ? "They are the same." : "Their contents differ, but in nothing that was compared.";
  return [
    ...layOut({ text: plainText(`${formatTarget(before)} → ${formatTarget(after)}`, 400), paint: bold }),
    "",
    ...(rows.length > 0 ? layOutRows(rows) : layOut(none)),
    ...(rest > 0 ? layOut({ text: `and ${counted(rest, "more Low change")}, with --all-tools`, paint: dim }) : []),
    ...(limits.length > 0 ? ["", ...limits.flatMap((text) => layOut({ text, paint: yellow }))] : []),
  ];
}
