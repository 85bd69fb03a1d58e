import { asObject, asStrings, type JsonObject } from "../../model/json.ts";
import type { Client } from "../client.ts";
import { folders, table } from "../definition-helpers.ts";
import { valueAt } from "../documents/document.ts";
import type { Files } from "../files.ts";
import { type Plugin, pluginTables, readPlugin } from "../plugins/plugin.ts";

export const openclaw: Client = {
  id: "openclaw",
  name: "OpenClaw",
  offSwitch: { enabled: false },
  tables: async (files) => [
    table("user", configFile(files), { format: "json5", path: ["mcp", "servers"], primary: true }),
    ...(await plugins(files)).flatMap((plugin) => pluginTables(plugin, files)),
  ],
  async skillFolders(files) {
    const extra = asStrings(valueAt(await config(files), ["skills", "load", "extraDirs"]));
    return folders("user", [
      inState(files, "skills"),
      ...(await workspaces(files)).flatMap((folder) =>
        ["skills", ".agents/skills"].map((name) => files.path.join(folder, name)),
      ),
      files.home(".agents/skills"),
      ...files.under(inState(files, "agents"), "*/agent/workshop-skills"),
      ...extra.map((folder) => files.absolute(folder)),
    ]);
  },
  plugins,
  variables: ["braced"],
  newEntry: (server) => ("url" in server ? { ...server, transport: "streamable-http" } : server),
};

/** Each agent has a workspace of its own. */
async function workspaces(files: Files): Promise<string[]> {
  const { defaults, list, entries } = asObject((await config(files)).agents);
  const agents = [defaults, list, Object.values(asObject(entries))].flat();
  const chosen = asStrings(agents.map((agent) => asObject(agent).workspace)).map((folder) => files.absolute(folder));
  return [inState(files, "workspace"), ...files.under(inState(files, "."), "workspace-*"), ...chosen];
}

async function plugins(files: Files): Promise<Plugin[]> {
  const { enabled, deny, entries, load } = asObject((await config(files)).plugins);
  const roots = [
    ...files.under(inState(files, "extensions"), "*"),
    ...(await workspaces(files)).flatMap((folder) => files.under(folder, ".openclaw/extensions/*")),
    ...asStrings(asObject(load).paths).map((path) => files.absolute(path)),
  ];
  const found = await Promise.all([...new Set(roots)].map((root) => readPlugin(root, files)));
  return found.map((plugin) => {
    const id = asStrings(plugin.manifests.map(({ value }) => value.id))[0] ?? plugin.name;
    const isOff = enabled === false || asStrings(deny).includes(id) || valueAt(entries, [id, "enabled"]) === false;
    return { ...plugin, id, enabled: !isOff };
  });
}

function config(files: Files): Promise<JsonObject> {
  return files.settings(configFile(files), "json5");
}

function configFile(files: Files): string {
  return files.setting("OPENCLAW_CONFIG_PATH") ?? inState(files, "openclaw.json");
}

function inState(files: Files, name: string): string {
  return files.path.join(files.setting("OPENCLAW_STATE_DIR") ?? files.home(".openclaw"), name);
}
