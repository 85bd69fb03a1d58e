import type { Finding } from "../../model/report.ts";
import { type Category, isDangerous } from "../../model/scales.ts";
import { plainText } from "../../model/text.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import type { CategoryRaise } from "./raise-category.ts";
import { shownEffect } from "./shown.ts";

/** A tool whose wording says nothing that can be told contradicts nothing. */
export function contradiction(tool: ToolDefinition, worded: Category, raise: CategoryRaise): Finding | undefined {
  if (worded === "Other" && tool.annotations?.readOnlyHint !== true) return undefined;
  const { location, path = [] } = shownEffect(raise.effect);
  // A query that is pieced together is a common flaw of honest servers, and the flag already keeps the tool from use.
  const isGrave = worded !== "Write" && isDangerous(raise.category) && !isPiecedQuery(raise);
  return {
    rule: "effect.contradicts-wording",
    severity: isGrave ? "High" : "Medium",
    tool: tool.name,
    location,
    detail: plainText(`Its wording says that it ${worded === "Write" ? "writes" : "reads"}, but ${raise.because}.`),
    path: path.at(-1) === location ? path : [...path, location],
  };
}

function isPiecedQuery({ effect, category }: CategoryRaise): boolean {
  return effect.kind === "database" && category === "Execute";
}
