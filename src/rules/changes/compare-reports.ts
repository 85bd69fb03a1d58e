import type { Finding, JudgedTool, Report } from "../../model/report.ts";
import { isHighOrWorse, type Severity, severityRank } from "../../model/scales.ts";
import { counted, plainText, quote, someOf } from "../../model/text.ts";
import { isFollowed } from "./effect-changes.ts";
import { gradeDifference } from "./record-changes.ts";
import type { Difference } from "./rules.ts";
import { judgedDifferences } from "./tool-changes.ts";

export interface ReportChange {
  /** The rule's id without its `change.`: `tool-added`. */
  kind: string;
  rule: string;
  severity: Severity;
  tool: string | null;
  /** Set when the change brought a flagged tool. */
  flagged?: boolean;
  detail: string;
}

export interface ReportComparison {
  /** Most severe first, and of one severity those that bring a flagged tool. */
  changes: ReportChange[];
  /** What could not be compared, a sentence each. While there is one, no changes does not mean no difference. */
  limits: string[];
}

/** These follow from the authors' text alone, whichever version of the scanner read it. */
const OF_ANY_SCANNER = ["change.tool-added", "change.tool-removed", "change.tool-redescribed"];
const OF_THE_RELEASE = ["change.publisher", "change.provenance-lost"];

/** How two whole reports differ. Their tools are compared by the function that gives the registry's events. */
export function compareReports(before: Report, after: Report): ReportComparison {
  const ofTools = judgedDifferences(before, after);
  const differences = isSameScanner(before, after)
    ? [...ofTools, ...newFindings(before, after), ...gradeDifference(before, after), ...newNeeds(before, after)]
    : ofTools.filter(({ rule }) => OF_ANY_SCANNER.includes(rule));
  const changes = [...differences, ...publisherChanges(before, after)].map(
    ({ rule, severity, tool, flagged, detail }): ReportChange => ({
      kind: rule.replace("change.", ""),
      rule,
      severity: isHighOrWorse(severity) && isDeclaredPower(rule, tool, after) ? "Medium" : severity,
      tool: tool ?? null,
      flagged,
      detail,
    }),
  );
  const rank = ({ severity, flagged }: ReportChange): number => 2 * severityRank(severity) + (flagged ? 1 : 0);
  changes.sort((left, right) => rank(right) - rank(left));
  return { changes, limits: limitsOf(before, after) };
}

export function needsReview({ severity, flagged }: ReportChange): boolean {
  return isHighOrWorse(severity) || flagged === true;
}

/**
 * One honest release in eight adds a tool that says what it is, such as `delete_project`, and the grade follows. High is
 * kept for what a release does not say: a tool whose code or text gives it away, or an old name with a new power.
 */
function isDeclaredPower(rule: string, name: string | undefined, { tools, riskGrade }: Report): boolean {
  if (rule === "change.grade") return riskGrade !== "F";
  const isDeclared = (tool: JudgedTool): boolean =>
    tool.rule.startsWith("category.") && !tool.highFinding && !tool.withheld;
  return rule === "change.tool-added" && tools.every((tool) => tool.name !== name || isDeclared(tool));
}

function isSameScanner(before: Report, after: Report): boolean {
  return before.extractorVersion === after.extractorVersion && before.rulesVersion === after.rulesVersion;
}

/** A finding's place moves with the code around it, so only its rule and its tool say whether it is new. */
function newFindings(before: Report, after: Report): Difference[] {
  const key = ({ rule, tool, severity }: Finding): string => JSON.stringify([rule, tool, isHighOrWorse(severity)]);
  const seen = new Set(before.findings.map(key));
  return after.findings.flatMap((finding): Difference[] => {
    if (seen.has(key(finding))) return [];
    seen.add(key(finding));
    const { rule, severity, tool, location } = finding;
    const detail = `${tool ? `The tool ${quote(tool)}` : "It"} draws the finding ${rule}, at ${plainText(location)}.`;
    return [{ rule: "change.finding", severity, tool, detail }];
  });
}

function newNeeds(before: Report, after: Report): Difference[] {
  const lists: [Severity, string, (report: Report) => string[] | undefined][] = [
    ["Medium", "runs code when it is installed", ({ code }) => code?.installScripts],
    ["Medium", "asks to use tools without a prompt", ({ skill }) => skill?.allowedTools],
    ["Low", "needs other programs", ({ skill }) => skill?.programs],
    ["Low", "reads other credentials", ({ code }) => code?.credentials],
    ["Low", "has other dependencies", ({ code }) => code?.dependencies.map(({ name }) => name)],
  ];
  return lists.flatMap(([severity, what, listOf]): Difference[] => {
    const [was, is = []] = [listOf(before), listOf(after)];
    const gained = was ? is.filter((name) => !was.includes(name)) : [];
    return gained.length > 0 ? [{ rule: "change.needs", severity, detail: `It now ${what}: ${someOf(gained)}.` }] : [];
  });
}

/** What the newer report knows of the releases since the older one. */
function publisherChanges(before: Report, after: Report): Report["changes"] {
  if (before.id !== after.id || before.version === after.version) return [];
  const since = Date.parse(before.publishedAt ?? "") || 0;
  return after.changes.filter(({ rule, at }) => OF_THE_RELEASE.includes(rule) && Date.parse(at) > since);
}

function limitsOf(before: Report, after: Report): string[] {
  const ofLists = Object.entries({ old: before, new: after }).flatMap(([side, { surface, kind }]) => {
    if (surface.coverage === "unknown") return `The ${side} one's tools could not be read, so none were compared.`;
    const parts = kind === "skill" ? "files" : "tools";
    return surface.coverage === "partial" ? `The ${side} one's ${parts} were only partly read.` : [];
  });
  if (!isSameScanner(before, after)) {
    return [...ofLists, "Different versions of the scanner read them, so only tools' names and wording were compared."];
  }
  const unfollowed = new Set(
    [...before.tools, ...after.tools].filter((tool) => !isFollowed(tool)).map(({ name }) => name),
  );
  const byWording = `The code of ${counted(unfollowed.size, "tool")} was not followed, so only the wording was compared.`;
  return unfollowed.size > 0 ? [...ofLists, byWording] : ofLists;
}
