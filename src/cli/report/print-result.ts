import type { Report } from "../../model/report.ts";
import type { AmbiguousResult, FoundResult, Result, UnknownResult } from "../../model/result.ts";
import { plainText, quote } from "../../model/text.ts";
import { type Violation, violationText } from "../../policy/admission.ts";
import { snapshotNotice } from "../check/snapshot/snapshot-age.ts";
import type { Problem } from "../report-error.ts";
import type { SinceLastSeen } from "../state/last-seen.ts";
import { layOut, layOutRows, showName } from "../terminal/layout.ts";
import { print, printJson } from "../terminal/output.ts";
import { bold, dim, yellow } from "../terminal/style.ts";
import { effectLines } from "./effects-text.ts";
import { reportRows } from "./report-rows.ts";
import { rulesLines } from "./rules-text.ts";
import type { ResultWithRules } from "./with-rules.ts";

export interface PrintOptions {
  json?: boolean;
  allTools?: boolean;
  /** The options that a printed command must repeat, to ask the same registry or snapshot. */
  source?: string[];
  sinceLastSeen?: SinceLastSeen;
  /** Why the command exits 3 although it has this answer. */
  error?: Problem;
  /** Absent when there is no policy. */
  violations?: Violation[];
}

const MOST_CANDIDATES = 30;

export function printResult(result: Result, shown: PrintOptions): void {
  const { json, sinceLastSeen, error, violations } = shown;
  const notice = snapshotNotice(result);
  if (json) printJson({ ...result, sinceLastSeen, error, violations });
  else
    print([
      ...(notice ? layOut({ text: notice, paint: yellow }) : []),
      ...resultLines(result, shown),
      ...(violations ?? []).flatMap((each) =>
        layOut({ text: `Against policy: ${violationText(each)}`, paint: yellow }),
      ),
    ]);
}

function resultLines(result: Result, shown: PrintOptions): string[] {
  if (result.status === "found") return foundLines(result, shown);
  return result.status === "unknown" ? unknownLines(result) : ambiguousLines(result);
}

function foundLines(result: FoundResult, shown: PrintOptions): string[] {
  const { report, note } = result;
  const title = [
    plainText(report.id),
    report.version && showName(report.version),
    report.kind === "skill" && "(skill)",
  ];
  return [
    ...(note ? layOut({ text: plainText(note, 1000), paint: yellow }) : []),
    ...layOut({ text: title.filter(Boolean).join(" "), paint: bold }),
    ...(report.description ? layOut({ text: quote(report.description, 96), paint: dim }) : []),
    "",
    ...layOutRows(reportRows(result, shown.sinceLastSeen)),
    ...(shown.allTools ? toolLines(report) : []),
    ...rulesPart(result, shown),
  ];
}

function toolLines({ tools }: Report): string[] {
  const rows = tools.map((tool) => {
    const { category, name, rule, because, location } = tool;
    const why = [rule, because && `(${because})`, location].filter(Boolean).join(" ");
    return {
      label: category,
      paragraphs: [showName(name), { text: plainText(why, 240), paint: dim }, ...effectLines(tool)],
    };
  });
  return rows.length > 0 ? ["", ...layOutRows(rows)] : [];
}

function rulesPart(result: FoundResult | ResultWithRules, { source = [] }: PrintOptions): string[] {
  if ("rulesKey" in result) return ["", ...rulesLines(result, source)];
  const hint = layOut({ text: "For deny rules, add --rules.", paint: dim });
  return result.report.flaggedToolNames.length > 0 ? ["", ...hint] : [];
}

function unknownLines({ id, message, queued }: UnknownResult): string[] {
  const next = queued ? " Add --wait to wait for its scan." : "";
  return [
    ...layOut({ text: id ? `${plainText(id)}: unknown` : "unknown", paint: bold }),
    ...layOut(plainText(message, 800)),
    ...layOut({ text: `There is no verdict: unknown is neither fine nor dangerous.${next}`, paint: dim }),
  ];
}

function ambiguousLines({ message, candidates }: AmbiguousResult): string[] {
  const more = candidates.length - MOST_CANDIDATES;
  return [
    bold("ambiguous"),
    ...layOut(`${plainText(message, 400)} There is no verdict until you name one:`),
    ...candidates.slice(0, MOST_CANDIDATES).map(({ id }) => `  ${plainText(id, 300)}`),
    ...(more > 0 ? [dim(`  and ${more} more, in --json`)] : []),
  ];
}
