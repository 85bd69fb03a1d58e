import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { statePath } from "../state/home.ts";

export const POLICY_NAME = "policylayer.toml";

/** The policy files that apply in a folder without being named: the system's, the user's, and the project's up to its root. */
export function foundPolicies(cwd: string): string[] {
  const folders = [systemFolder(), statePath(), ...projectFolders(cwd)];
  return [...new Set(folders.map((folder) => join(folder, POLICY_NAME)))].filter(isThere);
}

/** A link that leads nowhere is a policy that cannot be read, and not the lack of one. */
function isThere(file: string): boolean {
  try {
    return !!lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOTDIR";
  }
}

function systemFolder(): string {
  if (process.platform === "win32") return join(process.env.ProgramData ?? "C:\\ProgramData", "PolicyLayer");
  return process.platform === "darwin" ? "/Library/Application Support/PolicyLayer" : "/etc/policylayer";
}

/** Outside a repository nothing marks the project's root, and a policy can only tighten, so every parent counts. */
function projectFolders(cwd: string): string[] {
  const folders = [cwd];
  for (let folder = cwd; !existsSync(join(folder, ".git")) && folder !== dirname(folder); folder = dirname(folder)) {
    folders.unshift(dirname(folder));
  }
  return folders;
}
