import { asStrings } from "../../model/json.ts";
import type { Decision } from "../../policy/presets.ts";
import type { ConfiguredServer, Place } from "../client.ts";
import type { Enforcement, ServerRules } from "./enforcement.ts";
import { entryRules, ownLayerStack, withoutApproval } from "./entry-lists.ts";
import { itemSetting } from "./setting.ts";

const WHERE = "`disabledTools` in the server's entry";

export const rooEnforcement: Enforcement = {
  where: WHERE,
  read: async (server) => askingUnless("alwaysAllow", server),
};

export const kiroEnforcement: Enforcement = {
  where: WHERE,
  /** Newer builds take their approvals from a file of rules, where `ask` beats `allow`. */
  async read(server, files) {
    const rules = askingUnless("autoApprove", server, "*");
    const place: Place = {
      file: files.home(".kiro/settings/permissions.yaml"),
      format: "yaml",
      scope: "user",
      path: ["rules"],
    };
    const rule = (tool: string): unknown => ({ capability: "mcp", match: [`${server.name}/${tool}`], effect: "ask" });
    if (!rules.ask) return rules;
    return {
      ...rules,
      ask: (tools) => [
        ...withoutApproval(server, "autoApprove", tools),
        ...tools.map((tool) => itemSetting(place, rule(tool), tool)),
      ],
    };
  },
};

/** For a client that asks before every call, unless a list in the entry approves the tool. */
function askingUnless(key: string, server: ConfiguredServer, wholeServer?: string): ServerRules {
  const rules = entryRules(ownLayerStack(server), { deny: ["disabledTools"], wholeServer });
  const approved = new Set(asStrings(server.entry[key]));
  const unlessApproved = (tool: string): Decision => (approved.has(tool) || approved.has("*") ? "allow" : "ask");
  return {
    ...rules,
    effect: (tool) => (rules.effect(tool) === "deny" ? "deny" : unlessApproved(tool)),
    newTools: rules.newTools === "deny" ? "deny" : unlessApproved("*"),
    ask: rules.deny && ((tools) => withoutApproval(server, key, tools)),
  };
}
