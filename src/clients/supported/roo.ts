import type { Client } from "../client.ts";
import { folderPair, folders, skillPairs, tables, typedEntry } from "../definition-helpers.ts";
import { extensionFiles } from "./vscode.ts";

export const roo: Client = {
  id: "roo",
  name: "Roo Code",
  offSwitch: { disabled: true },
  tables: (files) => [
    ...tables("project", files.inProject(".roo/mcp.json"), { primary: true }),
    ...tables("user", extensionFiles(files, "rooveterinaryinc.roo-cline/settings/mcp_settings.json"), {
      primary: true,
    }),
  ],
  skillFolders: (files) => [
    ...skillPairs(files, ".roo", ".agents"),
    // A mode has skills of its own.
    ...[".roo", ".agents"].flatMap((name) => [
      ...folders("user", files.under(files.home(name), "skills-*")),
      ...folders("project", files.inProject(`${name}/skills-*`)),
    ]),
  ],
  commandFolders: (files) => folderPair(files, ".roo/commands", files.home(".roo/commands")),
  variables: ["editor"],
  newEntry: typedEntry("type", "stdio", "streamable-http"),
};
