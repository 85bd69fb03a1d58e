import type { Content } from "../../model/content.ts";
import type { JudgedTool, Report } from "../../model/report.ts";
import { quote } from "../../model/text.ts";
import { isFlagged } from "../grade.ts";
import { judgeTools } from "../tools/judge-tools.ts";
import { effectsGained, isFollowed } from "./effect-changes.ts";
import { reachOf } from "./effect-targets.ts";
import type { Difference } from "./rules.ts";
import { wordingDigest } from "./wording-digest.ts";

export type ToolList = Pick<Content, "surface" | "tools">;

type JudgedList = Pick<Report, "surface" | "tools">;

/** How two tool lists of one record differ under today's rules. */
export function toolDifferences(before: ToolList, after: ToolList): Difference[] {
  return before.surface.method === after.surface.method ? judgedDifferences(judged(before), judged(after)) : [];
}

/** How two whole lists of judged tools differ, riskiest first. A tool is only sure to be new to a list that was read whole. */
export function judgedDifferences(before: JudgedList, after: JudgedList): Difference[] {
  if (before.surface.coverage === "unknown" || after.surface.coverage === "unknown") return [];
  const [was, is] = [byName(before), byName(after)];
  const release = before.tools.some(isFollowed) ? reachOf(before.tools) : undefined;
  const differences: Difference[] = [];
  for (const [name, variants] of is) {
    const [tool] = variants;
    const [old] = was.get(name) ?? [];
    if (!old && before.surface.coverage === "complete") differences.push(added(tool, "was added"));
    else if (!old && isFlagged(tool))
      differences.push(added(tool, "is newly seen, in a list that was only partly read"));
    else if (old && old.category !== tool.category) differences.push(recategorised(old, tool));
    else if (old && (isNewlyFlagged(old, tool) || isReworded(was.get(name) ?? [], variants)))
      differences.push(redescribed(old, tool));
    differences.push(...effectsGained(old, tool, release));
  }
  const gone = after.surface.coverage === "complete" ? [...was.keys()].filter((name) => !is.has(name)) : [];
  return [...differences, ...gone.map(removed)];
}

function added(tool: JudgedTool, how: string): Difference {
  const detail = `The ${tool.category} tool ${quote(tool.name)} ${how}.`;
  const weight = isFlagged(tool) ? { severity: tool.severity, flagged: true } : {};
  return { rule: "change.tool-added", severity: "Low", tool: tool.name, detail, ...weight };
}

function removed(name: string): Difference {
  return { rule: "change.tool-removed", severity: "Low", tool: name, detail: `The tool ${quote(name)} was removed.` };
}

function recategorised(old: JudgedTool, tool: JudgedTool): Difference {
  const detail = `The tool ${quote(tool.name)} went from ${old.category} to ${tool.category}.`;
  const weight = isNewlyFlagged(old, tool) ? { severity: tool.severity, flagged: true } : {};
  return { rule: "change.tool-recategorised", severity: "Medium", tool: tool.name, detail, ...weight };
}

function redescribed(old: JudgedTool, tool: JudgedTool): Difference {
  const flagged = isNewlyFlagged(old, tool);
  const detail = `The description or parameters of ${quote(tool.name)} changed${flagged ? ", and now draw a finding" : ""}.`;
  const weight = flagged ? { severity: tool.severity, flagged } : {};
  return { rule: "change.tool-redescribed", severity: "Low", tool: tool.name, detail, ...weight };
}

function isNewlyFlagged(old: JudgedTool, tool: JudgedTool): boolean {
  return isFlagged(tool) && !isFlagged(old);
}

function judged({ surface, tools }: ToolList): JudgedList {
  return { surface, tools: judgeTools(tools, surface) };
}

/** A name may be defined twice, as in two modes of one server. The riskiest definition comes first, and stands for it. */
function byName({ tools }: JudgedList): Map<string, [JudgedTool, ...JudgedTool[]]> {
  const named = new Map<string, [JudgedTool, ...JudgedTool[]]>();
  for (const tool of tools) {
    const variants = named.get(tool.name);
    if (variants) variants.push(tool);
    else named.set(tool.name, [tool]);
  }
  return named;
}

function isReworded(before: JudgedTool[], after: JudgedTool[]): boolean {
  const both = [...before, ...after];
  const hasDigests = both.every((tool) => tool.wordingDigest !== undefined);
  // A record from a snapshot may have no digests, and only part of the text.
  const hasParameters = both.every(({ parameters }) => parameters !== undefined);
  if (!hasDigests && !hasParameters && both.some(({ description }) => description === undefined)) return false;
  const wordingOf = ({ wordingDigest: digest, description, parameters = [] }: JudgedTool): string | undefined =>
    hasDigests ? digest : wordingDigest({ description, parameters: hasParameters ? parameters : [] });
  const known = new Set(before.map(wordingOf));
  return after.some((tool) => !known.has(wordingOf(tool)));
}
