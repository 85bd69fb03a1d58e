import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Files } from "../../clients/files.ts";
import { privateNpmIndexes } from "../../clients/indexes/npm.ts";
import { privatePythonIndexes } from "../../clients/indexes/python.ts";
import { thisMachine } from "../../clients/machine.ts";
import { splitId } from "../../model/identifier.ts";
import { asObject, asString, tryParseJson } from "../../model/json.ts";
import { isWebAddress } from "../../model/launch/address.ts";
import { npmMirror } from "../check/lookups/package-indexes.ts";

/** The private indexes that a package's folder publishes to or installs from, by its own settings and the user's. */
export async function ownIndexes(id: string, path: string): Promise<string[]> {
  const { source, name } = splitId(id);
  const cwd = statSync(path).isDirectory() ? resolve(path) : process.cwd();
  const files = new Files({ ...thisMachine(), cwd });
  if (source === "pypi") {
    return (await privatePythonIndexes({ installer: "uv", name }, files.projectFolders, files)).filter(isWebAddress);
  }
  if (source !== "npm") return [];
  const { publishConfig } = asObject(tryParseJson(files.text(join(cwd, "package.json"))));
  const installed = await privateNpmIndexes({ installer: "npm", name }, files.projectFolders, files, () => []);
  const named = [asString(asObject(publishConfig).registry) ?? "", ...installed].filter(isWebAddress);
  return named.length > 0 ? named : npmMirror();
}
