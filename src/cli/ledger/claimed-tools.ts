import type { RuleList } from "../../clients/enforcement/rule-list.ts";
import { isInPlace } from "../../clients/enforcement/setting-edits.ts";
import type { Files } from "../../clients/files.ts";
import { formatDenyRule } from "../../rules/deny/format-rule.ts";
import type { Claim } from "./ledger.ts";

/** The tools that a claim holds back. The first release noted only rules, so those are spelled again and compared. */
export function toolsOfClaim(tools: string[], lists: RuleList[]): (claim: Claim) => string[] {
  let byRule: Map<string | undefined, string> | undefined;
  return (claim) => {
    const { hides, setting } = claim;
    if (hides || setting.tool !== undefined) return hides ?? [setting.tool ?? ""];
    byRule ??= new Map(lists.flatMap((list) => tools.map((tool) => [formatDenyRule(list, tool), tool])));
    return rulesOfClaim(claim).flatMap((rule) => byRule?.get(rule) ?? []);
  };
}

/** Its rules in the client's spelling. What only prepares a file for rules has none. */
export function rulesOfClaim({ setting, hides }: Claim): string[] {
  if (hides) return hides;
  if (setting.kind === "item") return typeof setting.item === "string" ? [setting.item] : [];
  if (setting.kind !== "value" || Array.isArray(setting.value)) return [];
  const [parent, key] = setting.path.slice(-2).map(String);
  // Zed's rule is the key of a table that has the decision under `default`.
  return [(key === "default" ? parent : key) ?? ""];
}

export async function claimsInPlace(claims: Claim[], files: Files): Promise<Claim[]> {
  const found = await Promise.all(claims.map(({ setting }) => isInPlace(setting, files)));
  return claims.filter((_, at) => found[at]);
}
