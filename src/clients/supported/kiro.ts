import type { Client } from "../client.ts";
import { folderPair, projectAndUser, skillPairs, table, tables } from "../definition-helpers.ts";
import { readPlugin } from "../plugins/plugin.ts";

export const kiro: Client = {
  id: "kiro",
  name: "Kiro",
  offSwitch: { disabled: true },
  tables: (files) => [
    ...projectAndUser(files, ".kiro/settings/mcp.json", files.home(".kiro/settings/mcp.json")),
    table("user", files.home(".kiro/settings/mcp.json"), { path: ["powers", "mcpServers"] }),
    // An agent's entry wins only while that agent runs, so the others still count.
    ...tables("project", files.inProject(".kiro/agents/*.json"), { separate: true }),
    ...tables("user", files.under(files.home(".kiro"), "agents/*.json"), { separate: true }),
  ],
  skillFolders: (files) => skillPairs(files, ".kiro"),
  commandFolders: (files) => folderPair(files, ".kiro/prompts", files.home(".kiro/prompts")),
  // Installing a power copies its servers into the user's file.
  plugins: (files) =>
    Promise.all(files.under(files.home(".kiro/powers/installed"), "*").map((root) => readPlugin(root, files))),
  variables: ["braced"],
};
