import { posix } from "node:path";
import { splitId } from "../model/identifier.ts";
import { asObject, asString, asStrings, tryParseJson } from "../model/json.ts";
import { quote } from "../model/text.ts";
import type { FetchedFiles } from "../scan/content/fetch-files.ts";
import { scanContext } from "./evaluate/reading.ts";
import { cannotStart } from "./evaluate/start-method.ts";
import type { Forge } from "./forge.ts";
import { Refusal } from "./refusal.ts";
import { type FileSet, pathFault } from "./store/file-set.ts";
import type { Candidate, Start } from "./store/records.ts";

type Tree = FetchedFiles["tree"];

/** The files to hold for a candidate, and its start as they bear it out. A package is pinned, and holds none. */
export async function reviewedFiles(forge: Forge, candidate: Candidate): Promise<{ files: FileSet; start: Start }> {
  const { start } = candidate;
  const isFromGit = start.kind === "launch" && start.spec.startsWith("github:");
  if (start.kind !== "copy" && start.kind !== "pack" && !isFromGit) return { files: new Map(), start };
  const tree = await fetchTree(forge, candidate);
  const usesNpx = start.kind !== "copy" && start.runner === "npx";
  const obstacle =
    (isFromGit ? undefined : copyObstacle(tree)) ?? (usesNpx ? entryObstacle(tree, isFromGit) : undefined);
  if (obstacle) return { files: new Map(), start: obstacle };
  const paths = isFromGit ? [] : tree.paths;
  return { files: new Map(paths.map((path) => [path, tree.bytes(path) ?? new Uint8Array()])), start };
}

async function fetchTree(forge: Forge, { id, version, digest, folder }: Candidate): Promise<Tree> {
  const { fetchFiles } = await import("../scan/content/fetch-files.ts");
  forge.progress(`${id}: copying its files`);
  // A branch may have moved since it was read.
  const pinned = splitId(id).source === "github" ? digest.replace(/^git-/, "") : version;
  const fetched = folder
    ? await forge.readFolder(folder)
    : await fetchFiles({ id, version: pinned }, scanContext(forge, id));
  if ("tree" in fetched && fetched.digest === digest) return fetched.tree;
  throw new Refusal("changed", "It changed while it was being evaluated. Try again.");
}

function copyObstacle({ skipped: [skipped], paths }: Tree): Start | undefined {
  const fault = skipped ? `${quote(skipped.path)} cannot be copied, as ${skipped.reason}` : pathFault(paths);
  return fault ? cannotStart(fault, "Make a copy of its folder without that, and add the copy.") : undefined;
}

/** npx builds a repository through its `prepare` script, but never an archive. */
function entryObstacle(tree: Tree, mayBuild: boolean): Start | undefined {
  const { bin, scripts } = asObject(tryParseJson(tree.text("package.json")));
  const programs = asStrings([bin, ...Object.values(asObject(bin))]);
  if (programs.length === 0) return cannotStart("its package.json declares no command for npx to start");
  const absent = programs.find((path) => !tree.has(posix.normalize(path)));
  if (absent === undefined || (mayBuild && asString(asObject(scripts).prepare))) return undefined;
  const advice = "Building runs its code, so that is left to you: build it, and add the folder.";
  return cannotStart(`its command is ${quote(absent)}, which is not among its files`, advice);
}
