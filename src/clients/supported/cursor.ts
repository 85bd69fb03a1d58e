import type { Client } from "../client.ts";
import { folderPair, projectAndUser, skillPairs } from "../definition-helpers.ts";
import type { Files } from "../files.ts";
import { cachedPlugins, currentVersions, visibleUnder } from "../plugins/cache.ts";
import { type Plugin, pluginTables, readPlugin } from "../plugins/plugin.ts";

const MANIFESTS = [".cursor-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"];

export const cursor: Client = {
  id: "cursor",
  name: "Cursor",
  tables: async (files) => [
    ...projectAndUser(files, ".cursor/mcp.json", files.home(".cursor/mcp.json")),
    ...(await plugins(files)).flatMap((plugin) => pluginTables(plugin, files)),
  ],
  skillFolders: (files) => skillPairs(files, ".cursor", ".agents", ".claude", ".codex"),
  commandFolders: (files) =>
    ["commands", "agents"].flatMap((name) => folderPair(files, `.cursor/${name}`, files.home(".cursor", name))),
  loadsNested: [".cursor", ".agents"],
  plugins,
  variables: ["editor"],
};

function plugins(files: Files): Promise<Plugin[]> {
  const cached = cachedPlugins(files.home(".cursor/plugins/cache"), files).flatMap(({ folder, name }) => {
    const marks = [...MANIFESTS, ".mcp.json", "mcp.json", "skills"];
    const isUnversioned = marks.some((mark) => files.resolve(files.path.join(folder, mark)));
    const roots = isUnversioned ? [folder] : currentVersions(visibleUnder(folder, "*", files), files);
    return roots.map((root) => readPlugin(root, files, MANIFESTS, name));
  });
  const local = files.under(files.home(".cursor/plugins"), "local/*").map((root) => readPlugin(root, files, MANIFESTS));
  return Promise.all([...local, ...cached]);
}
