import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Files } from "../../../clients/files.ts";
import { privateNpmIndexes } from "../../../clients/indexes/npm.ts";
import { privatePythonIndexes } from "../../../clients/indexes/python.ts";
import { thisMachine } from "../../../clients/machine.ts";

/** Whether installing the code at a path would fetch a dependency from a private index, by its settings and the user's. */
export async function isPrivateDependency(path: string, ecosystem: "npm" | "pypi", name: string): Promise<boolean> {
  const files = new Files({ ...thisMachine(), cwd: statSync(path).isDirectory() ? resolve(path) : process.cwd() });
  const indexes =
    ecosystem === "npm"
      ? await privateNpmIndexes({ installer: "npm", name }, files.projectFolders, files, () => [])
      : await privatePythonIndexes({ installer: "uv", name }, files.projectFolders, files);
  return indexes.length > 0;
}
