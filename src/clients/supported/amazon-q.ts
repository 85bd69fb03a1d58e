import type { Client } from "../client.ts";
import { folderPair, projectAndUser, tables } from "../definition-helpers.ts";

const AGENT_FILES = ["cli-agents/*.json", "agents/*.json", "default.json"];

export const amazonQ: Client = {
  id: "amazon-q",
  name: "Amazon Q",
  offSwitch: { disabled: true },
  tables: (files) => [
    ...projectAndUser(files, ".amazonq/mcp.json", files.home(".aws/amazonq/mcp.json")),
    ...AGENT_FILES.flatMap((pattern) => [
      ...tables("project", files.inProject(`.amazonq/${pattern}`), { separate: true }),
      ...tables("user", files.under(files.home(".aws/amazonq"), pattern), { separate: true }),
    ]),
  ],
  commandFolders: (files) => folderPair(files, ".amazonq/prompts", files.home(".aws/amazonq/prompts")),
  variables: ["editor"],
  startsInProject: true,
};
