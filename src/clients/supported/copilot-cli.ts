import { asStrings } from "../../model/json.ts";
import type { Client, ConfiguredServer, ServerTable, SkillFolder } from "../client.ts";
import { chosenFolders, folderPair, folders, skillPairs, table, tables, typedEntry } from "../definition-helpers.ts";
import type { Files } from "../files.ts";
import { pluginTables } from "../plugins/plugin.ts";
import { copilotHome, copilotPlugins, copilotSettings } from "./copilot-plugins.ts";

const PLUGIN_SERVERS = [".mcp.json", "mcp.json", ".github/mcp.json"];

export const copilotCli: Client = {
  id: "copilot-cli",
  name: "Copilot CLI",
  tables: serverTables,
  skillFolders: async (files) => [
    ...folderPair(files, ".github/skills", copilotHome(files, "skills")),
    ...skillPairs(files, ".agents"),
    ...folders("project", files.inProject(".claude/skills")),
    ...(await chosenSkillFolders(files)),
  ],
  commandFolders: (files) => [
    ...folderPair(files, ".github/agents", copilotHome(files, "agents")),
    ...folders("project", files.inProject(".claude/commands")),
  ],
  plugins: copilotPlugins,
  variables: ["braced"],
  startsInProject: true,
  newEntry: typedEntry("type", "local", "http"),
};

/** Whether this is Copilot's reading of an entry that is also listed under Claude Code, on every machine. */
export function isSharedWithClaude({ client, file, scope }: ConfiguredServer): boolean {
  return client === copilotCli && scope === "project" && /[\\/]\.mcp\.json$/.test(file);
}

async function serverTables(files: Files): Promise<ServerTable[]> {
  const disabled = (await copilotSettings(files)).flatMap(({ disabledMcpServers }) => asStrings(disabledMcpServers));
  const isOff = (name: string): boolean => disabled.includes(name);
  const agents = { format: "markdown" as const, path: ["mcp-servers"], separate: true };
  // Claude Code's rules and switches do not bind it, so where it has been run it answers for `.mcp.json` too.
  const shared = files.resolve(copilotHome(files, "config.json")) ? files.inProject(".mcp.json") : [];
  return [
    ...tables("project", shared, { mayBeBare: true, separate: true, isOff }),
    ...tables("project", files.inProject(".github/mcp.json"), { primary: true, mayBeBare: true, isOff }),
    table("user", copilotHome(files, "mcp-config.json"), { primary: true, isOff }),
    ...(await copilotPlugins(files)).flatMap((plugin) => pluginTables(plugin, files, PLUGIN_SERVERS, isOff)),
    ...tables("project", files.inProject(".github/agents/*.md"), agents),
    ...tables("user", files.under(copilotHome(files, "agents"), "*.md"), agents),
  ];
}

async function chosenSkillFolders(files: Files): Promise<SkillFolder[]> {
  const inSettings = (await copilotSettings(files)).flatMap(({ skillDirectories }) => asStrings(skillDirectories));
  const chosen = [...inSettings, ...(files.variable("COPILOT_SKILLS_DIRS")?.split(",") ?? [])];
  return chosenFolders(chosen, files);
}
