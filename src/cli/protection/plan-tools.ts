import type { HookSupport, ServerRules } from "../../clients/enforcement/enforcement.ts";
import type { JudgedTool } from "../../model/report.ts";
import { decide, type Policy } from "../../policy/decide.ts";
import { type Decision, isAtLeast, PRESETS } from "../../policy/presets.ts";

/** What a client offers for one server. */
export interface ClientCapabilities {
  rules: ServerRules;
  /** Undefined where no hook of ours would run. */
  hook?: Pick<HookSupport, "canAsk">;
  canGuard: boolean;
}

export interface ToolPlan {
  decisions: Map<string, Decision>;
  /** The tools that need a rule of each kind in the client's own lists. */
  deny: string[];
  ask: string[];
  /** The tools to keep, where a list of those is written. */
  expose?: string[];
  /** What covers all that the lists do not. */
  fallback?: "hook" | "guard";
  /** Some tool would have been asked about, if the client could ask. */
  lacksQuestion: boolean;
}

/** Gives each tool to the client's own lists first, and what they cannot hold to its hook, else to `guard`. */
export function planTools(tools: JudgedTool[], isListed: boolean, policy: Policy, means: ClientCapabilities): ToolPlan {
  const { rules, hook } = means;
  const listsHold = (name: string, decision: Decision): boolean => {
    if (decision === "allow" || isAtLeast(rules.effect(name), decision)) return true;
    if (decision === "deny" && !rules.deny) return isListed && !!rules.exposeOnly;
    return !!rules[decision] && (rules.wouldHold?.(name, decision) ?? true);
  };
  const decideFor = (tool: JudgedTool, canAsk = listsHold(tool.name, "ask") || !!hook?.canAsk): Decision =>
    decide(policy, tool, { canAsk });
  const decisions = new Map(tools.map((tool) => [tool.name, decideFor(tool)]));
  const given = (decision: Decision): string[] =>
    [...decisions].flatMap(([name, own]) => (own === decision ? [name] : []));
  const expose = isListed && rules.exposeOnly ? [...given("allow"), ...given("ask")].sort() : undefined;
  const holdsNewTools = !!expose || isAtLeast(rules.newTools, PRESETS[policy.preset].new);
  const isCovered = holdsNewTools && [...decisions].every(([name, decision]) => listsHold(name, decision));
  return {
    decisions,
    deny: given("deny").filter((name) => rules.effect(name) !== "deny" || rules.holdsOnlyHere?.(name)),
    ask: given("ask").filter((name) => rules.effect(name) === "allow" && listsHold(name, "ask")),
    expose,
    fallback: isCovered && isListed ? undefined : fallbackEnforcementFor(isListed, policy, means),
    lacksQuestion: tools.some((tool) => decideFor(tool, true) !== decisions.get(tool.name)),
  };
}

/**
 * With no list of tools every call is of a new one. A hook that asks is bearable then, but one that refuses makes the
 * server useless, so `guard` comes first: it judges the tools when they show themselves.
 */
function fallbackEnforcementFor(
  isListed: boolean,
  { preset }: Policy,
  { hook, canGuard }: ClientCapabilities,
): ToolPlan["fallback"] {
  const asks = PRESETS[preset].new === "ask";
  if (hook && (isListed || (asks && hook.canAsk))) return "hook";
  if (canGuard) return "guard";
  return hook && !asks ? "hook" : undefined;
}
