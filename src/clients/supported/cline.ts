import type { Client } from "../client.ts";
import { folderPair, folders, skillPairs, table, tables, typedEntry } from "../definition-helpers.ts";
import type { Files } from "../files.ts";
import { extensionFiles } from "./vscode.ts";

const SETTINGS = "settings/cline_mcp_settings.json";

export const cline: Client = {
  id: "cline",
  name: "Cline",
  offSwitch: { disabled: true },
  tables(files) {
    const own = files.setting("CLINE_MCP_SETTINGS_PATH") ?? files.path.join(clineData(files), SETTINGS);
    const others = [...extensionFiles(files, `saoudrizwan.claude-dev/${SETTINGS}`), files.home(".cline/mcp.json")];
    return [
      table("user", own, { primary: true, separate: true }),
      ...tables("user", others, { separate: true }),
      ...tables("project", files.inProject(".cline/mcp.json"), { separate: true }),
    ];
  },
  skillFolders: (files) => [
    ...folderPair(files, ".cline/skills", clineHome(files, "skills")),
    ...skillPairs(files, ".agents"),
    ...folders("project", [...files.inProject(".clinerules/skills"), ...files.inProject(".claude/skills")]),
  ],
  commandFolders: (files) => [
    ...folderPair(files, ".cline/workflows", clineHome(files, "workflows")),
    ...folderPair(files, ".clinerules/workflows", files.home("Documents/Cline/Workflows")),
  ],
  variables: ["editor"],
  newEntry: typedEntry("type", "stdio", "streamableHttp"),
};

export function clineData(files: Files): string {
  return files.setting("CLINE_DATA_DIR") ?? clineHome(files, "data");
}

function clineHome(files: Files, name: string): string {
  return files.path.join(files.setting("CLINE_DIR") ?? files.home(".cline"), name);
}
