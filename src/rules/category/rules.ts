import type { Rule } from "../rule.ts";

const REASONS = {
  "category.name": "A verb in the tool's name, with its object, says what the tool does.",
  "category.description":
    "The verb that opens the description says what the tool does, where the name is unclear or claims less.",
  "category.action": "A parameter chooses among actions, and the tool is judged for the worst of them.",
  "category.free-input":
    "The caller supplies SQL, an aggregation pipeline, a command, code or a whole HTTP request, under any name, " +
    "and nothing shows that it is only read.",
  "category.read-only-query": "The tool takes a query, and its name or description says that the query cannot write.",
  "category.payment":
    "The tool sends or swaps an amount, or a parameter or a later sentence says that it spends money.",
  "category.output-path": "The tool exports, converts or generates something into a path that the caller names.",
  "category.fronts": "The tool runs operations that are not listed, and is judged for the worst of them.",
  "category.annotation":
    "The author's annotation raises the category, or settles one that the words leave in doubt. It never clears a tool.",
  "category.information":
    "The tool has no verb, or one that is used as a noun, and its words or parameters are those of a look-up.",
  "category.unknown": "No rule could tell what the tool does.",
};

export type CategoryRuleId = keyof typeof REASONS;

export const CATEGORY_RULES: Rule[] = Object.entries(REASONS).map(([id, reason]) => ({ id, reason }));
