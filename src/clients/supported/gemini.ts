import { asObject, asStrings } from "../../model/json.ts";
import type { Client, ServerTable } from "../client.ts";
import { folderPair, projectAndUser, skillPairs, table, tables } from "../definition-helpers.ts";
import type { Files } from "../files.ts";
import { pluginTables } from "../plugins/plugin.ts";
import { geminiExtensions, geminiHome } from "./gemini-extensions.ts";

export const gemini: Client = {
  id: "gemini",
  name: "Gemini CLI",
  async tables(files) {
    const settings = settingsTables(files);
    const isOff = await switches(settings, files);
    const fromExtensions = (await geminiExtensions(files)).flatMap((extension) =>
      pluginTables(extension, files, [], isOff).map((found) => ({ ...found, separate: false })),
    );
    const agents = { format: "markdown" as const, path: ["mcp_servers"], separate: true };
    return [
      ...settings.map((found) => ({ ...found, isOff })),
      ...fromExtensions,
      ...tables("project", files.inProject(".gemini/agents/*.md"), agents),
      ...tables("user", files.under(geminiHome(files, "agents"), "*.md"), agents),
    ];
  },
  skillFolders: (files) => [
    ...folderPair(files, ".gemini/skills", geminiHome(files, "skills")),
    ...skillPairs(files, ".agents"),
  ],
  commandFolders: (files) =>
    ["commands", "agents"].flatMap((name) => folderPair(files, `.gemini/${name}`, geminiHome(files, name))),
  loadsNested: [".gemini"],
  plugins: geminiExtensions,
  variables: ["braced", "bare"],
  startsInProject: true,
  newEntry: (server) => ("url" in server ? { httpUrl: server.url } : server),
};

function settingsTables(files: Files): ServerTable[] {
  const folder = files.on({
    linux: "/etc/gemini-cli",
    darwin: "/Library/Application Support/GeminiCli",
    win32: files.programData("gemini-cli"),
  });
  const system = files.setting("GEMINI_CLI_SYSTEM_SETTINGS_PATH") ?? files.path.join(folder, "settings.json");
  const defaults =
    files.setting("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") ?? files.path.join(system, "../system-defaults.json");
  // It reads the working folder's settings, and no parent's.
  const ofCwd = files.path.join(files.machine.cwd, ".gemini/settings.json");
  return [
    table("managed", system),
    ...projectAndUser(files, ".gemini/settings.json", geminiHome(files, "settings.json")).map((found) => ({
      ...found,
      mayBeSkipped: found.scope === "project" && found.file !== ofCwd,
    })),
    table("managed", defaults),
  ];
}

async function switches(settings: ServerTable[], files: Files): Promise<(name: string) => boolean> {
  const loaded = settings.filter(({ mayBeSkipped }) => !mayBeSkipped);
  const layers = await Promise.all(loaded.map(async ({ file }) => asObject((await files.settings(file)).mcp)));
  const excluded = layers.flatMap((layer) => asStrings(layer.excluded));
  const allowed = asStrings(layers.find((layer) => layer.allowed)?.allowed);
  const enablement = await files.settings(geminiHome(files, "mcp-server-enablement.json"));
  return (name) =>
    excluded.includes(name) ||
    (allowed.length > 0 && !allowed.includes(name)) ||
    asObject(enablement[name.toLowerCase().trim()]).enabled === false;
}
