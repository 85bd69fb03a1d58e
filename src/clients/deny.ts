import { formatDenyRule } from "../rules/deny/format-rule.ts";
import type { ConfiguredServer } from "./client.ts";
import { rulesOf } from "./enforcement/list.ts";
import type { RuleList } from "./enforcement/rule-list.ts";
import type { Files } from "./files.ts";

/** What the client's own lists do about some tools of one server, and what they lack. */
export interface DenyPlan {
  denied: string[];
  missing: string[];
  /** Whether `rules apply` can write something that binds. */
  enforced: boolean;
  /** Why it cannot, where the client's lists are to blame. */
  obstacle?: string;
  /** Where the missing rules belong. Undefined where the client has no deny list that binds and is ours to edit. */
  list?: RuleList;
  /** The missing rules, in the client's own spelling. */
  rules: string[];
  /** Missing tools for which no rule can be written, because the client would read the name as a pattern. */
  inexpressible: string[];
  /** Where the rules that are in place stop holding. */
  notes: string[];
}

export async function planDenial(server: ConfiguredServer, tools: string[], files: Files): Promise<DenyPlan> {
  const { effect, usual, deny, exposeOnly, obstacle, holdsOnlyHere } = await rulesOf(server, files);
  const denied = tools.filter((tool) => effect(tool) === "deny");
  const missing = tools.filter((tool) => effect(tool) !== "deny");
  const list = obstacle ? undefined : usual;
  return {
    denied,
    missing,
    enforced: !obstacle && !!(deny ?? exposeOnly),
    obstacle,
    list,
    rules: list ? [...new Set(missing.flatMap((tool) => formatDenyRule(list, tool) ?? []))] : [],
    inexpressible: list ? missing.filter((tool) => formatDenyRule(list, tool) === undefined) : [],
    notes: [...new Set(denied.flatMap((tool) => holdsOnlyHere?.(tool) ?? []))],
  };
}
