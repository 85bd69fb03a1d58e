import type { Client } from "../client.ts";
import { folders, skillPairs, table, tables } from "../definition-helpers.ts";
import { codexHome, codexPlugins, codexPluginTables, isTrusted } from "./codex-plugins.ts";

export const codex: Client = {
  id: "codex",
  name: "Codex CLI",
  offSwitch: { enabled: false },
  async tables(files) {
    const toml = { format: "toml" as const, path: ["mcp_servers"] };
    const system = files.machine.platform === "win32" ? files.programData("OpenAI/Codex") : "/etc/codex";
    const mayBeSkipped = !(await isTrusted(files));
    return [
      ...tables("project", files.inProject(".codex/config.toml"), { ...toml, primary: true, mayBeSkipped }),
      table("user", files.path.join(codexHome(files), "config.toml"), { ...toml, primary: true }),
      table("managed", files.path.join(system, "config.toml"), toml),
      ...tables("user", files.under(codexHome(files), "*.config.toml"), { ...toml, separate: true }),
      ...(await codexPluginTables(files)),
    ];
  },
  skillFolders: (files) => [
    ...skillPairs(files, ".agents"),
    ...folders("user", files.under(codexHome(files), "skills")),
    ...folders("project", files.inProject(".codex/skills")),
    ...folders("managed", files.machine.platform === "win32" ? [] : ["/etc/codex/skills"]),
  ],
  commandFolders: (files) => folders("user", files.under(codexHome(files), "prompts")),
  loadsNested: [".agents", ".codex"],
  plugins: codexPlugins,
  mergesEntries: true,
  startsInProject: true,
};
