import { formatDenyRule } from "../../rules/deny/format-rule.ts";
import type { ConfiguredServer, Scope } from "../client.ts";
import type { Files } from "../files.ts";
import type { ServerRules } from "./enforcement.ts";
import { type RuleList, readLists, ruleSettings, UNSEEN_TOOL } from "./rule-list.ts";

/** For a client whose deny lists stand apart from its servers and add up: a project's, and then the user's. */
export async function sharedListRules(server: ConfiguredServer, lists: RuleList[], files: Files): Promise<ServerRules> {
  const ownScope = server.scope === "project" ? "project" : "user";
  const inScope = (scope: Scope): RuleList[] => lists.filter((list) => list.scope === scope).slice(0, 1);
  const [usual] = [...inScope(ownScope), ...inScope("user")];
  // The user's servers start in every project, so one project's rules do not cover them.
  const isDenied = await readLists(
    lists.filter(({ scope }) => scope === "user" || scope === ownScope),
    files,
  );
  const effect: ServerRules["effect"] = (tool) => (isDenied(tool) ? "deny" : "allow");
  return {
    effect,
    newTools: effect(UNSEEN_TOOL),
    lists,
    usual,
    deny: (tools, scope) => ruleSettings(scope ? inScope(scope) : usual ? [usual] : [], tools),
    wouldHold: (tool) => !!usual && formatDenyRule(usual, tool) !== undefined,
  };
}

/** For lists that only one form of a client obeys. They are written, and never counted as in place. */
export function bindingInPart(rules: ServerRules, obstacle: string): ServerRules {
  return { ...rules, effect: () => "allow", newTools: "allow", wouldHold: () => false, obstacle };
}
