import { asObject, asString, isObject } from "../../model/json.ts";
import type { Client, ServerTable } from "../client.ts";
import { table } from "../definition-helpers.ts";
import { extensionEntry } from "../desktop-extension.ts";
import type { Files } from "../files.ts";

export const claudeDesktop: Client = {
  id: "claude-desktop",
  name: "Claude Desktop",
  async tables(files) {
    const found: ServerTable[] = [];
    for (const folder of settingsFolders(files)) {
      found.push(
        table("user", files.path.join(folder, "claude_desktop_config.json"), { primary: true, separate: true }),
      );
      for (const root of files.under(folder, "Claude Extensions/*")) found.push(await extension(root, folder, files));
    }
    return found;
  },
};

/** The Microsoft Store build keeps its files in a folder of its own. */
function settingsFolders(files: Files): string[] {
  const local = files.setting("LOCALAPPDATA") ?? files.home("AppData/Local");
  const isWindows = files.machine.platform === "win32";
  return [...(isWindows ? files.under(local, "Packages/Claude_*/LocalCache/Roaming/Claude") : []), files.app("Claude")];
}

async function extension(root: string, folder: string, files: Files): Promise<ServerTable> {
  const file = files.path.join(root, "manifest.json");
  const id = files.path.basename(root);
  const manifest = await files.settings(file);
  const name = asString(manifest.name) ?? id;
  const state = await files.settings(files.path.join(folder, "Claude Extensions Settings", `${id}.json`));
  if (Object.keys(manifest).length > 0 && !isObject(manifest.server)) files.report(file, "It describes no server.");
  return table("plugin", file, {
    path: isObject(asObject(manifest.server).mcp_config) ? ["server", "mcp_config"] : ["server"],
    entryOf: () => extensionEntry(manifest, asObject(state.userConfig), files),
    soleServer: name,
    plugin: { name, root },
    separate: true,
    isOff: () => state.isEnabled === false,
  });
}
