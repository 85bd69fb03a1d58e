import { unescape as unescapeUri } from "node:querystring";
import { asArray, asObject } from "../../model/json.ts";
import type { Client, Scope, ServerTable } from "../client.ts";
import { chosenFolders, folders, skillPairs, tables, typedEntry } from "../definition-helpers.ts";
import type { KeyPath } from "../documents/document.ts";
import type { Files } from "../files.ts";
import { type Plugin, pluginTables, readPlugin } from "../plugins/plugin.ts";
import { COPILOT_MANIFESTS } from "./copilot-plugins.ts";

const DEV_CONTAINERS = [".devcontainer/devcontainer.json", ".devcontainer.json", ".devcontainer/*/devcontainer.json"];

export const vscode: Client = {
  id: "vscode",
  name: "VS Code",
  async tables(files) {
    const ofUser = (pattern: string): string[] => userFolders(files).flatMap((folder) => files.under(folder, pattern));
    const containers = DEV_CONTAINERS.flatMap((pattern) => files.inProject(pattern));
    return [
      ...tables("project", files.inProject(".vscode/mcp.json"), { path: ["servers"], primary: true, separate: true }),
      ...tables("user", ofUser("mcp.json"), { path: ["servers"], primary: true, separate: true }),
      ...tables("user", ofUser("profiles/*/mcp.json"), { path: ["servers"], separate: true }),
      ...inSettings("user", [...ofUser("settings.json"), ...ofUser("profiles/*/settings.json")], []),
      ...inSettings("project", files.inProject(".vscode/settings.json"), []),
      ...inSettings("project", files.inProject("*.code-workspace"), ["settings"]),
      ...inSettings("project", containers, ["customizations", "vscode"]),
      ...(await plugins(files)).flatMap((plugin) => pluginTables(plugin, files)),
    ];
  },
  skillFolders: async (files) => [
    ...folders("user", [files.home(".copilot/skills")]),
    ...folders("project", files.inProject(".github/skills")),
    ...skillPairs(files, ".claude", ".agents"),
    ...chosenFolders(await chosenPaths("chat.agentSkillsLocations", files), files, files.projectRoot),
  ],
  commandFolders: async (files) => [
    ...folders(
      "project",
      ["prompts", "agents", "chatmodes"].flatMap((name) => files.inProject(`.github/${name}`)),
    ),
    ...folders(
      "user",
      userFolders(files).flatMap((user) =>
        ["prompts", "profiles/*/prompts"].flatMap((name) => files.under(user, name)),
      ),
    ),
    ...chosenFolders(await chosenPaths("chat.promptFilesLocations", files), files, files.projectRoot),
  ],
  plugins,
  variables: ["editor"],
  newEntry: typedEntry("type", "stdio", "http"),
};

/** The user folder of each edition, where extensions such as Cline and Roo keep their files too. */
export function userFolders(files: Files): string[] {
  const portable = files.setting("VSCODE_PORTABLE");
  const base = files.setting("VSCODE_APPDATA") ?? files.app();
  return [
    ...(portable ? files.under(portable, "user-data/User") : []),
    ...["Code", "Code - Insiders", "VSCodium"].map((edition) => files.path.join(base, edition, "User")),
    ...[".vscode-server", ".vscode-server-insiders"].map((server) => files.home(server, "data/User")),
  ];
}

/** An extension's file in each editor that can run it. */
export function extensionFiles(files: Files, path: string): string[] {
  const editors = [...userFolders(files), files.app("Cursor/User"), files.app("Windsurf/User")];
  return editors.map((folder) => files.path.join(folder, "globalStorage", path));
}

/** A setting may be written nested or with a dot. */
function inSettings(scope: Scope, settingsFiles: string[], parent: KeyPath): ServerTable[] {
  return [["mcp", "servers"], ["mcp.servers"]].flatMap((key) =>
    tables(scope, settingsFiles, { path: [...parent, ...key], separate: true }),
  );
}

/** The paths that a setting switches on, in the project's settings or the user's. */
async function chosenPaths(key: string, files: Files): Promise<string[]> {
  const ofUser = userFolders(files).flatMap((user) => files.under(user, "settings.json"));
  const settings = await Promise.all(
    [...files.inProject(".vscode/settings.json"), ...ofUser].map((file) => files.settings(file)),
  );
  const chosen = settings.flatMap((values) => Object.entries(asObject(values[key])));
  return chosen.flatMap(([path, isOn]) => (isOn === true ? path : []));
}

/** It also loads the plugins of Copilot CLI, which are listed once, there. */
async function plugins(files: Files): Promise<Plugin[]> {
  const roots = (await chosenPaths("chat.pluginLocations", files)).map((path) =>
    files.absolute(path, files.projectRoot),
  );
  for (const edition of [".vscode", ".vscode-insiders"]) {
    const { installed } = await files.settings(files.home(edition, "agent-plugins/installed.json"));
    roots.push(...asArray(installed).flatMap((record) => pathOfUri(asObject(record).pluginUri, files) ?? []));
  }
  return Promise.all([...new Set(roots)].map((root) => readPlugin(root, files, COPILOT_MANIFESTS)));
}

function pathOfUri(uri: unknown, files: Files): string | undefined {
  if (typeof uri !== "string" || !uri.startsWith("file://")) return undefined;
  return files.absolute(unescapeUri(uri.slice("file://".length)).replace(/^\/(?=[a-z]:)/i, ""));
}
