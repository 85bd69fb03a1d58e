import { asString } from "../../model/json.ts";
import type { Client, ServerTable, SkillFolder } from "../client.ts";
import {
  chosenFolders,
  folderPair,
  folders,
  projectAndUser,
  skillPairs,
  table,
  tables,
} from "../definition-helpers.ts";
import type { Files } from "../files.ts";

export const amp: Client = {
  id: "amp",
  name: "Amp",
  tables: async (files) => [...ampSettings(files), ...(await tablesInSkills(files))],
  skillFolders,
  commandFolders: (files) => folderPair(files, ".agents/commands", files.home(".config/amp/commands")),
  variables: ["braced"],
  startsInProject: true,
};

export function ampSettings(files: Files): ServerTable[] {
  const key = { path: ["amp.mcpServers"] };
  const elsewhere =
    files.machine.platform === "win32" ? files.app("amp/settings.json") : files.xdg("amp/settings.json");
  return [
    ...projectAndUser(files, ".amp/settings.json", files.home(".config/amp/settings.json"), key),
    ...tables("user", [elsewhere], key),
  ];
}

async function skillFolders(files: Files): Promise<SkillFolder[]> {
  const values = await Promise.all(ampSettings(files).map(({ file }) => files.settings(file)));
  const chosen = values.flatMap((each) => asString(each["amp.skills.path"])?.split(files.path.delimiter) ?? []);
  return [
    ...folders("user", [files.home(".config/agents/skills"), files.home(".config/amp/skills")]),
    ...skillPairs(files, ".agents", ".claude"),
    ...chosenFolders(chosen, files),
  ];
}

/** A skill may bring servers, which start with the client. */
async function tablesInSkills(files: Files): Promise<ServerTable[]> {
  const roots = (await skillFolders(files)).flatMap(({ folder }) => files.under(folder, "*"));
  return roots.flatMap((root) => {
    const details = { plugin: { name: files.path.basename(root), root }, separate: true };
    return [
      table("plugin", files.path.join(root, "mcp.json"), { ...details, mayBeBare: true }),
      table("plugin", files.path.join(root, "SKILL.md"), { ...details, format: "markdown" }),
    ];
  });
}
