import { asArray, asObject, asStrings, type JsonObject } from "../../model/json.ts";
import type { Client, ConfiguredServer, Scope, ServerTable, SkillFolder } from "../client.ts";
import {
  aboveProject,
  aboveUnversioned,
  folderPair,
  folders,
  table,
  tables,
  typedEntry,
} from "../definition-helpers.ts";
import type { Files } from "../files.ts";
import { pluginTables } from "../plugins/plugin.ts";
import { claudePlugins } from "./claude-plugins.ts";
import { claudeFolder, loadedSettingsFiles, managedFolder } from "./claude-settings.ts";

export const claudeCode: Client = {
  id: "claude-code",
  name: "Claude Code",
  tables: serverTables,
  skillFolders: (files) => ownFolders("skills", files),
  commandFolders: (files) => ["commands", "agents", "output-styles"].flatMap((name) => ownFolders(name, files)),
  loadsNested: [".claude"],
  plugins: claudePlugins,
  variables: ["braced"],
  startsInProject: true,
  newEntry: typedEntry("type", "stdio", "http"),
};

/** Its settings files, strongest first. Hooks and permissions live here; servers do not. */
export function claudeSettingsFiles(files: Files, project?: string): { scope: Scope; file: string }[] {
  const inProject = (name: string): string[] => (project ? files.under(project, name) : files.inProject(name));
  return [
    ...tables("managed", files.under(managedFolder(files), "managed-settings.json")),
    ...tables("local", inProject(".claude/settings.local.json")),
    ...tables("project", inProject(".claude/settings.json")),
    ...tables("user", files.under(claudeFolder(files), "settings.json")),
  ];
}

/** What a server is called in rules. */
export function claudeKey({ name, table: { plugin } }: ConfiguredServer): string {
  return plugin ? `plugin_${plugin.name}_${name}` : name;
}

async function serverTables(files: Files): Promise<ServerTable[]> {
  const userFile = files.path.join(files.setting("CLAUDE_CONFIG_DIR") ?? files.home(), ".claude.json");
  const projects = asObject((await files.settings(userFile)).projects);
  const isHere = (folder: string): boolean =>
    files.projectFolders.some((own) => files.path.relative(own, folder) === "");
  const here = Object.keys(projects).filter(isHere);
  const { isOff, isRejected } = await switches(projects, files);
  const local = (folder: string): ServerTable =>
    table("local", userFile, {
      path: ["projects", folder, "mcpServers"],
      ...(isHere(folder)
        ? { primary: true, isOff }
        : { ...elsewhere(folder, asObject(projects[folder])), isGone: !files.resolve(folder) }),
    });
  const mcpJson: Partial<ServerTable> = {
    mayBeBare: true,
    isOff: (name, entry) => isOff(name, entry) || isRejected(name),
  };
  const agents = { format: "markdown", separate: true, isOff } as const;
  return [
    ...tables("managed", files.under(managedFolder(files), "managed-mcp.json"), { exclusive: true, isOff }),
    ...[...(here.length > 0 ? [] : [files.projectRoot]), ...Object.keys(projects)].map(local),
    ...tables("project", files.inProject(".mcp.json"), { ...mcpJson, primary: true }),
    // It reads one in every folder up to the root of the disk. Those are no part of the project.
    ...tables("user", aboveProject(files, ".mcp.json"), mcpJson),
    table("user", userFile, { primary: true, isOff }),
    ...(await claudePlugins(files)).flatMap((plugin) =>
      pluginTables(plugin, files, [".mcp.json"], (name, entry) => isOff(`plugin:${plugin.name}:${name}`, entry)),
    ),
    ...tables("project", files.inProject(".claude/agents/**/*.md"), agents),
    ...tables("user", files.under(claudeFolder(files), "agents/**/*.md"), agents),
  ];
}

/** `disabledMcpServers` counts only in the project's part of the user file, where `/mcp` writes it. */
async function switches(
  projects: JsonObject,
  files: Files,
): Promise<{ isOff: NonNullable<ServerTable["isOff"]>; isRejected(name: string): boolean }> {
  const isRoot = (folder: string): boolean => files.path.relative(files.projectRoot, folder) === "";
  const isCwd = (folder: string): boolean => files.path.relative(files.machine.cwd, folder) === "";
  const project = asObject(projects[Object.keys(projects).find(isRoot) ?? Object.keys(projects).find(isCwd) ?? ""]);
  const settings = await Promise.all(loadedSettingsFiles(files).map((file) => files.settings(file)));
  const disabled = new Set(asStrings(project.disabledMcpServers));
  const rejected = new Set([...settings, project].flatMap((values) => asStrings(values.disabledMcpjsonServers)));
  const denied = settings.flatMap(({ deniedMcpServers }) => asArray(deniedMcpServers)).map(asObject);
  return {
    isOff: (name, entry) => disabled.has(name) || denied.some((rule) => namesServer(rule, name, entry)),
    isRejected: (name) => rejected.has(name),
  };
}

function elsewhere(project: string, settings: JsonObject): Partial<ServerTable> {
  return { project, separate: true, isOff: (name) => asStrings(settings.disabledMcpServers).includes(name) };
}

function namesServer({ serverName, serverUrl, serverCommand }: JsonObject, name: string, entry: JsonObject): boolean {
  const command = JSON.stringify([entry.command, ...asArray(entry.args)]);
  return serverName === name || (!!serverUrl && serverUrl === entry.url) || JSON.stringify(serverCommand) === command;
}

function ownFolders(name: string, files: Files): SkillFolder[] {
  return [
    ...folderPair(files, `.claude/${name}`, files.path.join(claudeFolder(files), name)),
    ...folders("user", aboveUnversioned(files, `.claude/${name}`)),
    ...folders("managed", files.under(managedFolder(files), `.claude/${name}`)),
  ];
}
