import type { CollectOptions } from "../../extract/archive/collector.ts";
import { LIMITS } from "../../extract/archive/limits.ts";
import { limited, readArchive } from "../../extract/archive/read-archive.ts";
import type { FileTree } from "../../extract/file-tree.ts";
import { isSideFile } from "../../extract/paths.ts";
import { downloadTarball, fetchPaths, type PathList } from "../../sources/github/contents.ts";
import type { PublicRepository } from "../../sources/github/repository.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import type { ScanJob } from "../scan-job.ts";
import { hasInnerManifest } from "./members.ts";
import { type DownloadStore, readShared } from "./shared-download.ts";
import type { Workspace } from "./workspace.ts";

const LEFT_OUT = "the repository keeps it out of its archives";
/** What honest projects keep out of their archives, and no agent or runtime loads. */
const HOUSEKEEPING = /(?:^|\/)\.(?:github\/workflows\/|git(?:attributes|ignore|modules)$|editorconfig$)/;

interface HoldOption extends Pick<CollectOptions, "holdAll"> {
  /** Where the scans of a monorepo's members share its files. The ref must then be a commit. */
  downloads?: DownloadStore;
}

export interface RepositoryFiles {
  /** Empty when there is no such folder. */
  tree: FileTree;
  /** Every path in the whole repository. */
  paths: string[];
}

/**
 * The files of a repository's folder at a commit. An archive lacks whatever `.gitattributes` marks `export-ignore`,
 * though a clone has it, so the archive is compared with the commit's own list and what is missing counts as skipped.
 */
export async function readRepositoryFiles(
  job: ScanJob,
  github: Upstream,
  repository: PublicRepository,
  commit: string,
  holding: HoldOption = {},
): Promise<RepositoryFiles> {
  const { paths, truncated } = await sharedPaths(github, repository, commit, holding.downloads);
  if (truncated) job.skip("repository files", "GitHub lists only part of so large a repository");
  const downloads = isShared(repository, paths) ? holding.downloads : undefined;
  const tree = await readTarball(github, repository, commit, { ...holding, downloads });
  const noted = new Set(tree.skipped.map(({ path }) => path));
  const missing = pathsIn(repository.place.folder, paths)
    .filter((path) => !tree.has(path) && !noted.has(path) && !isSideFile(path) && !HOUSEKEEPING.test(path))
    .map((path) => ({ path, reason: LEFT_OUT }));
  if (missing.length === 0) return { tree, paths };
  const all = [...tree.paths, ...missing.map(({ path }) => path)].sort();
  return { tree: { ...tree, paths: all, skipped: [...tree.skipped, ...missing] }, paths };
}

export function readTarball(
  github: Upstream,
  repository: PublicRepository,
  ref: string,
  { holdAll, downloads }: HoldOption = {},
): Promise<FileTree> {
  const options = { format: "tar.gz", stripTop: true, folder: repository.place.folder, holdAll } as const;
  return readShared(downloads, github, {
    key: `${repository.facts.number}/${ref}.tar.gz`,
    download: async () => limited(await downloadTarball(github, repository, ref), LIMITS.downloadBytes),
    read: async (chunks) => (await readArchive(chunks, options)).tree,
  });
}

async function sharedPaths(
  github: Upstream,
  repository: PublicRepository,
  commit: string,
  store?: DownloadStore,
): Promise<PathList> {
  const key = `${repository.facts.number}/${commit}.json`;
  const kept = await store
    ?.get(key)
    .then((copy) => copy?.json() as Promise<PathList> | undefined)
    .catch(() => undefined);
  const list = kept ?? (await fetchPaths(github, repository, commit));
  if (store && !kept && isShared(repository, list.paths)) {
    await store.put(key, [new TextEncoder().encode(JSON.stringify(list))]).catch(() => undefined);
  }
  return list;
}

function isShared({ place }: PublicRepository, paths: string[]): boolean {
  return place.folder !== "" || hasInnerManifest(paths);
}

/** The whole repository of a scanned folder. Undefined when the folder is the whole. */
export function workspaceAround(
  github: Upstream,
  repository: PublicRepository,
  ref: string,
  downloads?: DownloadStore,
): Workspace | undefined {
  const whole = { ...repository, place: { ...repository.place, folder: "" } };
  return repository.place.folder ? () => readTarball(github, whole, ref, { downloads }) : undefined;
}

/** The paths under a folder, relative to it. */
export function pathsIn(folder: string, paths: readonly string[]): string[] {
  const prefix = folder && `${folder}/`;
  return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}
