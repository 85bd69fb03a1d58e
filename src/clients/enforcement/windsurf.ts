import { normaliseName } from "../../rules/deny/format-rule.ts";
import type { ConfiguredServer, Place } from "../client.ts";
import type { Files } from "../files.ts";
import type { Enforcement, ServerRules } from "./enforcement.ts";
import { entryRules, ownLayerStack } from "./entry-lists.ts";
import { posixLine, powerShellLine } from "./hook-command.ts";
import { type RuleList, readLists, ruleSettings } from "./rule-list.ts";
import { itemSetting } from "./setting.ts";
import { sharedListRules } from "./shared-lists.ts";

export const windsurfEnforcement: Enforcement = {
  where: "`disabledTools` in the server's entry; for Devin, `permissions.deny` in `config.json`",
  read: async (server, files) =>
    isCascade(server, files)
      ? entryRules(ownLayerStack(server), { deny: ["disabledTools"] })
      : devinRules(server, files),
  hook: {
    canAsk: false,
    projectFiles: [],
    names: ({ name }) => ({ prefix: `${normaliseName(name)} `, of: (tool) => `${normaliseName(name)} ${tool}` }),
    async install(server, files, command) {
      const file = files.path.join(server.file, "../hooks.json");
      const place: Place = { file, format: "json", scope: "user", path: ["hooks", "pre_mcp_tool_use"] };
      const hook = { command: posixLine(command), powershell: powerShellLine(command), show_output: true };
      return isCascade(server, files) ? [itemSetting(place, hook)] : [];
    },
  },
};

function isCascade({ file }: ConfiguredServer, files: Files): boolean {
  return files.isInside(files.home(".codeium"), file);
}

async function devinRules(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  const wholeServer = `mcp__${server.name}`;
  const list = {
    format: "json" as const,
    path: ["permissions", "deny"],
    prefix: `${wholeServer}__`,
    wholeServer,
    globs: true,
  };
  const beside = files.path.join(server.file, "../config.json");
  const lists: RuleList[] = [{ ...list, scope: server.scope, file: beside }];
  if (server.scope === "project") lists.push({ ...list, scope: "user", file: files.xdg("devin/config.json") });
  const rules = await sharedListRules(server, lists, files);
  const askLists = lists.map((each) => ({ ...each, path: ["permissions", "ask"] }));
  const isAsked = await readLists(askLists, files);
  return {
    ...rules,
    effect: (tool) => (rules.effect(tool) === "allow" && isAsked(tool) ? "ask" : rules.effect(tool)),
    ask: (tools) => ruleSettings(askLists.slice(0, 1), tools),
  };
}
