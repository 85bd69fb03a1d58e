import type { JsonObject } from "../model/json.ts";
import type { NewServer, Scope, ServerTable, SkillFolder } from "./client.ts";
import type { Files } from "./files.ts";

type Details = Partial<ServerTable>;

/** A JSON map under `mcpServers`, unless `details` says otherwise. */
export function table(scope: Scope, file: string, details: Details = {}): ServerTable {
  return { scope, file, format: "json", path: ["mcpServers"], ...details };
}

export function tables(scope: Scope, files: (string | undefined)[], details: Details = {}): ServerTable[] {
  return files.flatMap((file) => (file === undefined ? [] : [table(scope, file, details)]));
}

/** The project's table, then the user's: the two that most clients have, and that take new servers. */
export function projectAndUser(
  files: Files,
  inProject: string,
  userFile: string,
  details: Details = {},
): ServerTable[] {
  const primary = { ...details, primary: true };
  return [...tables("project", files.inProject(inProject), primary), table("user", userFile, primary)];
}

export function folders(scope: Scope, paths: string[]): SkillFolder[] {
  return paths.map((folder) => ({ scope, folder }));
}

/** Folders that a setting names. Those inside the project are the project's, whoever named them. */
export function chosenFolders(paths: string[], files: Files, base = files.machine.cwd): SkillFolder[] {
  const isProjects = (folder: string): boolean =>
    files.isInside(files.projectRoot, folder) && !files.isInside(files.projectRoot, files.machine.home);
  const chosen = paths.filter((path) => path.trim() !== "").map((path) => files.absolute(path.trim(), base));
  return chosen.map((folder) => ({ folder, scope: isProjects(folder) ? "project" : "user" }));
}

/** A folder that a client has both in the project and in the user's settings. */
export function folderPair(files: Files, inProject: string, ofUser: string): SkillFolder[] {
  return [...folders("user", [ofUser]), ...folders("project", files.inProject(inProject))];
}

/** The `skills` folder inside each named folder, at home and in the project. */
export function skillPairs(files: Files, ...names: string[]): SkillFolder[] {
  return names.flatMap((name) => folderPair(files, `${name}/skills`, files.home(name, "skills")));
}

/** A new entry with a field that names its transport. */
export function typedEntry(key: string, local: string, remote: string): (server: NewServer) => JsonObject {
  return (server) => ({ [key]: "url" in server ? remote : local, ...server });
}

/** The paths that exist under the folders above the project, nearest first, for a client that looks that far up. */
export function aboveProject(files: Files, name: string): string[] {
  const { dirname, join } = files.path;
  const paths: string[] = [];
  for (let folder = files.projectRoot; dirname(folder) !== folder; folder = dirname(folder))
    paths.push(join(dirname(folder), name));
  return paths.filter((path) => files.resolve(path));
}

/** The same, for a client that stops at the root of a repository, if there is one. */
export function aboveUnversioned(files: Files, name: string): string[] {
  return files.resolve(files.path.join(files.projectRoot, ".git")) ? [] : aboveProject(files, name);
}
