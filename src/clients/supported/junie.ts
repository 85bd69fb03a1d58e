import type { Client } from "../client.ts";
import { folderPair, projectAndUser, skillPairs } from "../definition-helpers.ts";

export const junie: Client = {
  id: "junie",
  name: "JetBrains Junie",
  tables: (files) => projectAndUser(files, ".junie/mcp/mcp.json", files.home(".junie/mcp/mcp.json")),
  skillFolders: (files) => skillPairs(files, ".junie", ".agents"),
  commandFolders: (files) =>
    ["commands", "agents"].flatMap((name) => folderPair(files, `.junie/${name}`, files.home(".junie", name))),
};
