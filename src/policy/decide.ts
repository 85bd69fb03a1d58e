import type { JudgedTool } from "../model/report.ts";
import { isFlagged } from "../rules/grade.ts";
import { riskOf } from "../rules/tools/tool-risk.ts";
import type { Admission } from "./admission.ts";
import { UNLISTED_RULE } from "./every-tool.ts";
import { type Decision, PRESETS, strictest } from "./presets.ts";
import { type ToolFacts, toolRulings } from "./tool-rules.ts";

/** All that decides what happens to one server's tools. */
export interface Policy {
  preset: keyof typeof PRESETS;
  /** The user's own choice for a tool, by its name. It beats the preset. */
  choices?: ReadonlyMap<string, Decision>;
  /** What a company's files say of the server. Nothing of the user's loosens it. */
  company?: Admission;
}

export interface DecisionContext {
  /** Whether the client can put a question to its user. */
  canAsk: boolean;
  /** The tool is new, or its definition changed, since the user last agreed. */
  isNew?: boolean;
}

/** The one function from a tool to what happens to it. `rules`, `protect`, the hook, `guard` and `stack` all use it. */
export function decide(policy: Policy, tool: JudgedTool, circumstances: DecisionContext): Decision {
  const facts = { ...factsOf(tool), isNew: circumstances.isNew };
  return strictest(
    ownDecision(policy, tool, circumstances),
    policyDecision(policy.company, facts, circumstances.canAsk),
  );
}

/** What happens to a tool that nobody has seen. */
export function decideUnseen(policy: Policy, canAsk: boolean): Decision {
  return strictest(newToolDecision(policy, canAsk), policyDecision(policy.company, {}, canAsk));
}

export function policyDecision(company: Admission | undefined, tool: ToolFacts, canAsk: boolean): Decision {
  return (company && toolRulings(company, tool, canAsk)[0]?.decision) ?? "allow";
}

export function factsOf(tool: JudgedTool): ToolFacts {
  return { name: tool.name, category: tool.rule === UNLISTED_RULE ? undefined : tool.category, risk: riskOf(tool) };
}

function ownDecision(policy: Policy, tool: JudgedTool, { canAsk, isNew = false }: DecisionContext): Decision {
  const chosen = policy.choices?.get(tool.name);
  // A choice was made about the tool as it then was, so it does not loosen anything for a changed one.
  const byPreset = chosen && !isNew ? "allow" : PRESETS[policy.preset][riskOf(tool)];
  const decision = strictest(chosen ?? "allow", byPreset, isNew ? newToolDecision(policy, canAsk) : "allow");
  if (decision !== "ask" || canAsk) return decision;
  return chosen || isFlagged(tool) ? "deny" : "allow";
}

function newToolDecision({ preset }: Policy, canAsk: boolean): Decision {
  const decision = PRESETS[preset].new;
  return decision === "ask" && !canAsk ? "deny" : decision;
}
