import { asStrings } from "../../model/json.ts";
import type { Client } from "../client.ts";
import { folderPair, folders, skillPairs, table } from "../definition-helpers.ts";
import type { Files } from "../files.ts";
import { type Plugin, pluginTables, readPlugin } from "../plugins/plugin.ts";

const BUILT_IN = ["builtin", "platform", "frontend"];

export const goose: Client = {
  id: "goose",
  name: "Goose",
  offSwitch: { enabled: false },
  tables: async (files) => [
    table("user", inConfig(files, "config.yaml"), {
      format: "yaml",
      path: ["extensions"],
      ignores: ({ type }) => BUILT_IN.includes(String(type)),
    }),
    ...(await plugins(files)).flatMap((plugin) => pluginTables(plugin, files)),
  ],
  skillFolders: (files) => [
    ...skillPairs(files, ".agents", ".claude"),
    ...folderPair(files, ".goose/skills", inConfig(files, "skills")),
    ...folders("user", [files.home(".config/agents/skills")]),
  ],
  plugins,
  startsInProject: true,
};

function inConfig(files: Files, name: string): string {
  const root = files.setting("GOOSE_PATH_ROOT");
  const usual = files.machine.platform === "win32" ? files.app("Block/goose/config") : files.xdg("goose");
  return files.path.join(root ? files.path.join(root, "config") : usual, name);
}

async function plugins(files: Files): Promise<Plugin[]> {
  const settingsFiles = [files.machine.cwd, files.machine.home].map((folder) =>
    files.path.join(folder, ".config/goose/settings.json"),
  );
  const settings = await Promise.all(settingsFiles.map((file) => files.settings(file)));
  const lists = (key: string, name: string): boolean => settings.some((each) => asStrings(each[key]).includes(name));
  const ofUser = files.under(files.home(".agents/plugins"), "*");
  const found: Plugin[] = [];
  for (const root of new Set([...ofUser, ...files.inProject(".agents/plugins/*")])) {
    const plugin = await readPlugin(root, files);
    const enabled = !lists("disabledPlugins", plugin.name) || lists("enabledPlugins", plugin.name);
    found.push({ ...plugin, enabled, scope: ofUser.includes(root) ? "plugin" : "project" });
  }
  return found;
}
