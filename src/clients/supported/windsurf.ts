import type { Client } from "../client.ts";
import { folderPair, folders, skillPairs, table, tables } from "../definition-helpers.ts";
import type { Files } from "../files.ts";

export const windsurf: Client = {
  id: "windsurf",
  name: "Windsurf",
  offSwitch: { disabled: true },
  tables: (files) => [
    table("user", files.home(".codeium/windsurf/mcp_config.json"), { primary: true, separate: true }),
    table("user", files.home(".codeium/mcp_config.json"), { separate: true }),
    ...tables("project", files.inProject(".devin/mcp_config.json")),
    ...tables("user", [files.xdg("devin/mcp_config.json"), files.home(".config/devin/mcp_config.json")]),
  ],
  skillFolders: (files) => [
    ...folderPair(files, ".windsurf/skills", files.home(".codeium/windsurf/skills")),
    ...folderPair(files, ".devin/skills", files.xdg("devin/skills")),
    ...skillPairs(files, ".agents", ".claude"),
    ...folders("managed", files.under(systemFolder(files), "skills")),
  ],
  commandFolders: (files) => [
    ...folderPair(files, ".windsurf/workflows", files.home(".codeium/windsurf/global_workflows")),
    ...folders("project", files.inProject(".devin/workflows")),
    ...folders("managed", files.under(systemFolder(files), "workflows")),
  ],
  variables: ["editor"],
  newEntry: (server) => ("url" in server ? { serverUrl: server.url } : server),
};

function systemFolder(files: Files): string {
  return files.on({
    linux: "/etc/windsurf",
    darwin: "/Library/Application Support/Windsurf",
    win32: files.programData("Windsurf"),
  });
}
