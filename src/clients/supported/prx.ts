import { asObject, asString } from "../../model/json.ts";
import type { Client } from "../client.ts";
import { folders, table, tables, typedEntry } from "../definition-helpers.ts";
import type { Files } from "../files.ts";

interface PrxFolders {
  config: string;
  workspace: string;
}

export const prx: Client = {
  id: "prx",
  name: "PRX",
  async tables(files) {
    const { config, workspace } = await prxFolders(files);
    const json = files.path.join(workspace, "mcp.json");
    // A first server in `mcp.json` would switch off all those in TOML, so new ones go where the others are.
    const usesJson = Object.keys(asObject((await files.settings(json)).mcpServers)).length > 0;
    const toml = { format: "toml" as const, path: ["mcp", "servers"] };
    return [
      table("user", json, { exclusive: true, primary: usesJson }),
      ...tables("user", files.under(config, "config.d/*integrations.toml"), toml),
      table("user", files.path.join(config, "config.toml"), { ...toml, primary: !usesJson }),
    ];
  },
  skillFolders: async (files) => folders("user", files.under((await prxFolders(files)).workspace, "skills")),
  mergesEntries: true,
  newEntry: typedEntry("transport", "stdio", "http"),
};

export async function prxFolders(files: Files): Promise<PrxFolders> {
  const chosen = files.setting("OPENPRX_CONFIG_DIR");
  const workspace = files.setting("OPENPRX_WORKSPACE");
  if (workspace && !chosen) return aroundWorkspace(workspace, files);
  const usual = files.home(".openprx");
  const marker = files.path.join(usual, "active_workspace.toml");
  const active = chosen ?? asString((await files.settings(marker, "toml")).config_dir);
  const config = active ? files.absolute(active, usual) : usual;
  return { config, workspace: files.path.join(config, "workspace") };
}

/** The variable names either a workspace beside a `.openprx` folder, or a config folder with a workspace in it. */
function aroundWorkspace(folder: string, files: Files): PrxFolders {
  const { basename, join } = files.path;
  const hasConfig = (candidate: string): boolean => !!files.resolve(join(candidate, "config.toml"));
  const beside = join(folder, "../.openprx");
  const isWorkspace = !hasConfig(folder) && (hasConfig(beside) || basename(folder) === "workspace");
  return isWorkspace ? { config: beside, workspace: folder } : { config: folder, workspace: join(folder, "workspace") };
}
