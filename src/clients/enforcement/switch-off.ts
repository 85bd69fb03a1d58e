import type { ConfiguredServer, Place } from "../client.ts";
import type { Files } from "../files.ts";
import { claudeFolder, isIgnoredByClaude, loadsInSubfolders } from "../supported/claude-settings.ts";
import { copilotHome } from "../supported/copilot-plugins.ts";
import { geminiHome } from "../supported/gemini-extensions.ts";
import { isOursToEdit } from "./enforcement.ts";
import { isSharedConfig } from "./other-readers.ts";
import { itemSetting, placeOf, type Setting, valueSetting } from "./setting.ts";

type Switch = (server: ConfiguredServer, files: Files) => Setting;

/** For clients that keep the switch outside the entry. */
const SWITCHES: Record<string, Switch> = {
  "claude-code": (server, files) => {
    const file = files.path.join(claudeFolder(files), "settings.json");
    const { name, table } = server;
    const local = files.path.join(files.projectRoot, ".claude/settings.local.json");
    // A name in the user's settings would also switch off every other project's server of that name.
    if (isSharedConfig(server) && loadsInSubfolders(files.projectRoot, files) && !isIgnoredByClaude(local, files))
      return itemSetting({ ...ofUser(local, "disabledMcpjsonServers"), scope: "local" }, name);
    if (!table.plugin?.id) return itemSetting(ofUser(file, "deniedMcpServers"), { serverName: name });
    return valueSetting(ofUser(file, "enabledPlugins", table.plugin.id), false);
  },
  gemini: ({ name }, files) => itemSetting(ofUser(geminiHome(files, "settings.json"), "mcp", "excluded"), name),
  "copilot-cli": ({ name }, files) =>
    itemSetting(ofUser(copilotHome(files, "settings.json"), "disabledMcpServers"), name),
};

/** The settings that keep the client from starting a server. None, where it has no switch that we can reach. */
export function offSettings(server: ConfiguredServer, files: Files): Setting[] {
  const { client, table, name } = server;
  const own = SWITCHES[client.id];
  if (own) return [own(server, files)];
  const fields = Object.entries(client.offSwitch ?? {});
  if (client.id === "codex" && table.plugin?.id) {
    const file = files.path.join(files.setting("CODEX_HOME") ?? files.home(".codex"), "config.toml");
    return [
      valueSetting(
        { ...ofUser(file, "plugins", table.plugin.id, "mcp_servers", name, "enabled"), format: "toml" },
        false,
      ),
    ];
  }
  return isOursToEdit(server) ? fields.map(([field, value]) => valueSetting(placeOf(server, field), value)) : [];
}

function ofUser(file: string, ...path: string[]): Place {
  return { file, format: "json", scope: "user", path };
}
