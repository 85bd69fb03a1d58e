import type { Client, Scope, ServerTable } from "../client.ts";
import { folderPair, folders, table, tables } from "../definition-helpers.ts";
import type { Files } from "../files.ts";

export const continueDev: Client = {
  id: "continue",
  name: "Continue",
  tables(files) {
    const home = continueHome(files);
    return [
      ...files.inProject(".continue").flatMap((folder) => blocks("project", folder, files)),
      table("user", files.path.join(home, "config.yaml"), { format: "yaml", separate: true }),
      ...blocks("user", home, files),
    ];
  },
  skillFolders: (files) => [
    ...folderPair(files, ".continue/skills", files.path.join(continueHome(files), "skills")),
    ...folders("project", files.inProject(".claude/skills")),
  ],
  commandFolders: (files) => folderPair(files, ".continue/prompts", files.path.join(continueHome(files), "prompts")),
};

function blocks(scope: Scope, folder: string, files: Files): ServerTable[] {
  const named = (extension: string): string[] => files.under(folder, `mcpServers/*.${extension}`);
  return [
    table(scope, files.path.join(folder, "mcpServers/mcp.json"), { primary: true, separate: true }),
    ...tables(scope, [...named("yaml"), ...named("yml")], { format: "yaml", separate: true }),
    ...tables(scope, named("json"), { separate: true }),
  ];
}

export function continueHome(files: Files): string {
  return files.setting("CONTINUE_GLOBAL_DIR") ?? files.home(".continue");
}
