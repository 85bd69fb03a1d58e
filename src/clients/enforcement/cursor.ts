import { normaliseName } from "../../rules/deny/format-rule.ts";
import type { Place } from "../client.ts";
import type { Enforcement } from "./enforcement.ts";
import { HOOK_TIMEOUT_SECONDS, posixLine, powerShellLine } from "./hook-command.ts";
import { heldIn, type RuleList } from "./rule-list.ts";
import { itemSetting, placeOf, valueSetting } from "./setting.ts";
import { bindingInPart, sharedListRules } from "./shared-lists.ts";

const CLI_ONLY = "Only Cursor's command line obeys a list of rules. The editor does not.";

export const cursorEnforcement: Enforcement = {
  where: "`permissions.deny` in `cli-config.json`, for the command line only",
  async read(server, files) {
    const list = {
      format: "json" as const,
      path: ["permissions", "deny"],
      prefix: `Mcp(${server.name}:`,
      suffix: ")",
      globs: true,
    };
    const lists: RuleList[] = [
      { ...list, scope: "project", file: files.path.join(files.projectRoot, ".cursor/cli.json") },
      { ...list, scope: "user", file: files.home(".cursor/cli-config.json") },
    ];
    const rules = await sharedListRules(server, /[*()]/.test(server.name) ? [] : lists, files);
    const allowLists = lists.map((each): Place => ({ ...placeOf(each), path: ["permissions", "allow"] }));
    const held = await Promise.all(allowLists.map((place) => heldIn(place, files)));
    const deny: typeof rules.deny = (tools, scope) => {
      const settings = rules.deny?.(tools, scope) ?? [];
      // It refuses a file whose permissions lack either list.
      const lacking = allowLists.filter(({ file }, at) => held[at] === undefined && settings[0]?.file === file);
      return [...lacking.map((place) => valueSetting(place, [])), ...settings];
    };
    return bindingInPart({ ...rules, deny }, CLI_ONLY);
  },
  hook: {
    canAsk: true,
    projectFiles: [".cursor/mcp.json"],
    names: ({ name }) => ({ prefix: `${normaliseName(name)} `, of: (tool) => `${normaliseName(name)} ${tool}` }),
    async install(_, files, command) {
      const place: Place = { file: files.home(".cursor/hooks.json"), format: "json", scope: "user", path: [] };
      const line = files.machine.platform === "win32" ? powerShellLine(command) : posixLine(command);
      const version = (await files.settings(place.file)).version ?? 1;
      const hook = { command: line, timeout: HOOK_TIMEOUT_SECONDS, failClosed: true };
      return [
        valueSetting(placeOf(place, "version"), version),
        itemSetting(placeOf(place, "hooks", "beforeMCPExecution"), hook),
      ];
    },
  },
};
