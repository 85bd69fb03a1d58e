import { type Category, type Severity, severityRank } from "../../model/scales.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import { decide } from "./decide.ts";
import { parseTool } from "./parse-tool.ts";
import { outranks } from "./reading.ts";
import type { CategoryRuleId } from "./rules.ts";
import { sweepingWord, USUAL_SEVERITY } from "./severity.ts";

export { CATEGORY_RULES } from "./rules.ts";

export interface Classification {
  category: Category;
  severity: Severity;
  rule: CategoryRuleId;
  /** The words that decided it. They come from our vocabularies, never from the tool's author. */
  because: string;
}

const CITATIONS: Record<CategoryRuleId, string> = {
  "category.name": "its name says",
  "category.description": "its description says",
  "category.action": "one of its actions is",
  "category.free-input": "it takes free input:",
  "category.read-only-query": "its queries are said to be",
  "category.payment": "its wording and parameters say",
  "category.output-path": "it takes a path to write to, and says",
  "category.fronts": "it fronts an operation:",
  "category.annotation": "its author set",
  "category.information": "it names no action, and speaks of",
  "category.unknown": "no known verb in its name or description",
};

/** The worst that a tool can do, by its name, description, parameters and annotations together. */
export function classifyTool(tool: ToolDefinition): Classification {
  return classifyWording(worstVariant(tool));
}

/** The tool under the most dangerous of the wordings that it may be served with. */
export function worstVariant(tool: ToolDefinition): ToolDefinition {
  if (!tool.variants) return tool;
  const wordings = tool.variants.map(({ description, annotations }) => ({ ...tool, description, annotations }));
  const judged = [tool, ...wordings].map((wording) => ({ wording, ...classifyAlone(wording) }));
  return judged.reduce((worst, next) => (isWorse(next, worst) ? next : worst)).wording;
}

function classifyWording(tool: ToolDefinition): Classification {
  const fronted = (tool.fronts ?? []).map((operation): Classification => {
    const { because, ...judged } = classifyAlone({ ...operation, parameters: [] });
    return { ...judged, rule: "category.fronts", because: `${CITATIONS["category.fronts"]} ${because}` };
  });
  return fronted.reduce((worst, next) => (isWorse(next, worst) ? next : worst), classifyAlone(tool));
}

function classifyAlone(tool: ToolDefinition): Classification {
  const parsed = parseTool(tool);
  const decision = decide(parsed);
  const { category, rule } = decision;
  const sweeping = category === "Destructive" ? sweepingWord(decision, parsed) : undefined;
  const words = [...new Set([...decision.words, sweeping ?? []].flat())].map((word) => `"${word}"`);
  return {
    category,
    severity: sweeping ? "Critical" : USUAL_SEVERITY[category],
    rule,
    because: `${CITATIONS[rule]} ${words.join(", ")}`.trim(),
  };
}

function isWorse(left: Classification, right: Classification): boolean {
  const gap = severityRank(left.severity) - severityRank(right.severity);
  return gap > 0 || (gap === 0 && outranks(left, right));
}
