import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Collector } from "../../src/extract/archive/collector.ts";
import type { FileTree } from "../../src/extract/file-tree.ts";
import { splitId } from "../../src/model/identifier.ts";
import type { Workspace } from "../../src/scan/repository/workspace.ts";

const LINK = "120000";
const TREE_ENTRY = /^(\d+) blob (\w+)\t(.+)$/s;

export interface ClonedFolder {
  /** The last commit that changed the folder, which is what a live scan calls its version. */
  commit: string;
  committedAt: string;
  /** The date of the clone's newest commit. Nothing shows that the clone was current any later. */
  currentAt: string;
  tree: FileTree;
  /** The whole repository, for a folder's sibling packages. */
  workspace?: Workspace;
}

/** Reads a `github:` identifier from a folder of clones named `<owner>+<repo>`, without checking anything out. */
export async function readClone(clones: string, id: string): Promise<ClonedFolder | undefined> {
  const [owner, repository, ...inside] = splitId(id).name.split("/");
  const name = readdirSync(clones).find((each) => each.toLowerCase() === `${owner}+${repository}`);
  const directory = name && findGitDirectory(join(clones, name));
  if (!directory) return undefined;
  const folder = inside.join("/");
  const [commit, committedAt] = lastCommit(directory, folder);
  const [, currentAt] = lastCommit(directory, "");
  if (!commit || !committedAt || !currentAt) return undefined;
  const workspace = folder ? () => treeAt(directory, "HEAD") : undefined;
  return { commit, committedAt, currentAt, tree: await treeAt(directory, `${commit}:${folder}`), workspace };
}

/** A clone may have a work tree, be bare, or be a bare one inside a folder. */
export function findGitDirectory(clone: string): string | undefined {
  return [".git", ".", "repo"].map((inner) => join(clone, inner)).find((path) => existsSync(join(path, "HEAD")));
}

function lastCommit(directory: string, folder: string): [commit?: string, date?: string] {
  const line = git(directory, ["log", "-1", "--format=%H %cI", "HEAD", "--", ...(folder ? [folder] : [])]);
  const [commit, date] = line.toString().trim().split(" ");
  return [commit, date && new Date(date).toISOString()];
}

/** A file that a partial clone lacks counts as skipped, so that a reader which needs it reports a gap. */
async function treeAt(directory: string, tree: string): Promise<FileTree> {
  const entries = git(directory, ["ls-tree", "-r", "-z", tree])
    .toString()
    .split("\0")
    .flatMap((entry) => {
      const [, mode, object, path] = TREE_ENTRY.exec(entry) ?? [];
      return object && path ? [{ mode, object, path }] : [];
    });
  const blobs = readBlobs(
    directory,
    entries.map(({ object }) => object),
  );
  const collector = new Collector();
  for (const { mode, object, path } of entries) {
    const bytes = blobs.get(object);
    if (mode === LINK) collector.skip(path, "it is a link");
    else if (bytes) await collector.add(path, bytes.length, async () => bytes);
    else collector.skip(path, "the clone lacks it");
  }
  // Readers look for a file among the paths before they ask whether it was skipped.
  return { ...collector.finish(), paths: entries.map(({ path }) => path).sort() };
}

/** `cat-file --batch` answers `<object> blob <size>`, the bytes and a line break, or `<object> missing`. */
function readBlobs(directory: string, objects: string[]): Map<string, Uint8Array> {
  const output = git(directory, ["cat-file", "--batch"], objects.map((object) => `${object}\n`).join(""));
  const blobs = new Map<string, Uint8Array>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [object = "", , size] = output.toString("utf8", at, start - 1).split(" ");
    if (size) blobs.set(object, output.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}

function git(directory: string, args: string[], input?: string): Buffer {
  const env = { ...process.env, GIT_DIR: directory, GIT_NO_LAZY_FETCH: "1" };
  const { status, stdout, stderr, error } = spawnSync("git", args, { env, input, maxBuffer: 2 ** 31 });
  if (status !== 0) throw new Error(`git ${args[0]} failed: ${error?.message ?? stderr.toString().trim()}`);
  return stdout;
}
