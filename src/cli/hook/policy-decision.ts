import { policyDecision } from "../../policy/decide.ts";
import { type Decision, strictest } from "../../policy/presets.ts";
import { UNSEEN_SERVER } from "../../policy/subject.ts";
import { readActivePolicies } from "../policy/active-policies.ts";
import { readAgreements } from "../protection/agreements.ts";
import type { CalledTool } from "./answer-call.ts";

/** What the policy files say of a call, as they stand now: one may have changed, or an exception expired, since `protect`. */
export async function policyDecisionFor(called: CalledTool[], cwd: string, canAsk: boolean): Promise<Decision> {
  const company = await readActivePolicies([], { cwd, isOffline: true });
  const agreements = readAgreements();
  const decisions = called.map(({ key, tool }) => {
    const agreement = agreements.get(key ?? "");
    const agreed = agreement?.tools.find(({ name }) => name === tool);
    const facts = { name: tool, category: agreed?.category, risk: agreed?.risk, isNew: agreed?.hasChanged };
    // Where the hook cannot ask, a question that was agreed on is the client's own to put.
    const isAsked = !canAsk && agreed?.decision === "ask";
    const decision = policyDecision(company?.admit(agreement?.subject ?? UNSEEN_SERVER), facts, canAsk || isAsked);
    return isAsked && decision === "ask" ? "allow" : decision;
  });
  return strictest(...decisions);
}
