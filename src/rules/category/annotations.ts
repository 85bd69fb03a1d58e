import { isDangerous } from "../../model/scales.ts";
import type { Annotations } from "../../model/tool.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { type Decision, type Reading, verbOf } from "./reading.ts";
import { LOSSY_VERBS, PRODUCING_VERBS, VAGUE_VERBS } from "./vocabulary/verbs.ts";

/** An annotation is a claim: it may raise a category or settle a doubtful one, and never clears a tool. */
export function withAnnotations(decision: Decision, { tool, nameWords, description }: ParsedTool): Decision {
  const { annotations = {} } = tool;
  const { readOnlyHint, destructiveHint } = annotations;
  if (isDangerous(decision.category) || areProtocolDefaults(annotations)) return decision;
  const annotated = (category: Reading["category"], hint: string): Decision => ({
    ...decision,
    rule: "category.annotation",
    category,
    words: [hint],
  });
  if (readOnlyHint === true)
    return decision.category === "Other" || isDoubtfulWrite(decision) ? annotated("Read", "readOnlyHint") : decision;
  // Some SDKs mark every tool so. A tool that is described, and whose verb reads, is left to its caution.
  const reads =
    decision.category === "Read" && decision.rule !== "category.information" && description.lead !== undefined;
  if (destructiveHint === true && mayLoseData(decision, nameWords))
    return annotated(reads ? "Write" : "Destructive", "destructiveHint");
  if (destructiveHint === true && decision.category === "Read" && PRODUCING_VERBS.has(verbOf(decision)))
    return annotated("Write", "destructiveHint");
  if (readOnlyHint === false && decision.category !== "Write" && !decision.firm)
    return annotated("Write", "readOnlyHint");
  return decision;
}

/** Many authors set `destructiveHint` on every tool that is not read-only, so it does not overrule `create` or `click`. */
function mayLoseData(decision: Decision, nameWords: string[]): boolean {
  const verb = verbOf(decision);
  if (decision.category !== "Write") return verb !== "query" && verb !== "search" && !PRODUCING_VERBS.has(verb);
  if (verb === "replace" && nameWords.some((word) => word === "find" || word === "search")) return false;
  if (verb === "write") return nameWords.includes(verb);
  if (verb === "edit") return decision.object.includes("file");
  return LOSSY_VERBS.has(verb) || VAGUE_VERBS.has(verb);
}

/** A loose verb in the description with nothing in the name to bear it out, or `generate`, which may only return text. */
function isDoubtfulWrite(decision: Decision): boolean {
  const { category, firm, rule } = decision;
  if (category !== "Write" || rule === "category.output-path") return false;
  return verbOf(decision) === "generate" || (!firm && rule === "category.description");
}

/** Some SDKs write out all four defaults for a tool whose author set none. */
function areProtocolDefaults(hints: Annotations): boolean {
  const { readOnlyHint, destructiveHint, idempotentHint, openWorldHint } = hints;
  return readOnlyHint === false && destructiveHint === true && idempotentHint === false && openWorldHint === true;
}
