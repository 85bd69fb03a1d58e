import { asObject, asStrings } from "../../model/json.ts";
import type { Client, Scope, ServerTable, SkillFolder } from "../client.ts";
import { chosenFolders, folders, skillPairs, tables } from "../definition-helpers.ts";
import type { Files } from "../files.ts";

export const opencode: Client = {
  id: "opencode",
  name: "OpenCode",
  offSwitch: { enabled: false },
  tables: configs,
  skillFolders: async (files) => [
    ...ownFolders(["skills", "skill"], files),
    ...skillPairs(files, ".claude", ".agents"),
    ...(await chosenSkillFolders(files)),
  ],
  commandFolders: (files) => ownFolders(["commands", "command", "agents", "agent"], files),
  loadsNested: [".opencode"],
  variables: ["template"],
  mergesEntries: true,
  startsInProject: true,
  newEntry: (server) =>
    "url" in server
      ? { type: "remote", url: server.url }
      : { type: "local", command: [server.command, ...server.args], environment: server.env },
};

function configs(files: Files): ServerTable[] {
  const managed = files.on({
    linux: "/etc/opencode",
    darwin: "/Library/Application Support/opencode",
    win32: files.programData("opencode"),
  });
  return [
    ...inFolders("managed", [managed], files),
    ...inFolders("project", [...files.projectFolders, ...files.inProject(".opencode")], files),
    ...tables("user", [files.setting("OPENCODE_CONFIG")], { path: ["mcp"] }),
    ...inFolders("user", userFolders(files), files),
    ...tables("user", [files.xdg("opencode/config.json")], { path: ["mcp"] }),
  ];
}

/** New settings go into the file that is already there, under either of its names. */
function inFolders(scope: Scope, parents: string[], files: Files): ServerTable[] {
  const paths = parents.flatMap((folder) =>
    ["opencode.jsonc", "opencode.json"].map((name) => files.path.join(folder, name)),
  );
  const primary = paths.find((file) => files.resolve(file)) ?? paths[1];
  return tables(scope, paths, { path: ["mcp"] }).map((table) => ({ ...table, primary: table.file === primary }));
}

function userFolders(files: Files): string[] {
  const chosen = files.setting("OPENCODE_CONFIG_DIR");
  return [...(chosen ? [chosen] : []), files.xdg("opencode"), files.home(".opencode")];
}

function ownFolders(names: string[], files: Files): SkillFolder[] {
  return names.flatMap((name) => [
    ...folders(
      "user",
      userFolders(files).flatMap((folder) => files.under(folder, name)),
    ),
    ...folders("project", files.inProject(`.opencode/${name}`)),
  ]);
}

/** Skills that a config names by address are downloaded into the cache. */
async function chosenSkillFolders(files: Files): Promise<SkillFolder[]> {
  const settings = await Promise.all(configs(files).map(({ file }) => files.settings(file)));
  const paths = settings.flatMap(({ skills }) => [...asStrings(skills), ...asStrings(asObject(skills).paths)]);
  const cache = files.path.join(files.setting("XDG_CACHE_HOME") ?? files.home(".cache"), "opencode/skills");
  return [...chosenFolders(paths, files), ...folders("user", [cache])];
}
