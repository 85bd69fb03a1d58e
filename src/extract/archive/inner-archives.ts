import { ScanFailure } from "../../model/failure.ts";
import { createFileTree, type FileTree, type HeldFile, type SkippedFile } from "../file-tree.ts";
import { baseName } from "../paths.ts";
import { ARCHIVE_NAME } from "./collector.ts";
import { gunzip } from "./gunzip.ts";
import { LIMITS } from "./limits.ts";
import { readArchive, sniffFormat, whole } from "./read-archive.ts";

/** What is left of the limits that all the archives of one tree share. */
interface RemainingLimits {
  archives: number;
  bytes: number;
}

/**
 * The tree with each archive replaced by its files, at paths such as `assets/kit.zip!/run.sh`. One that cannot be
 * opened within the limits is listed as skipped, with the reason.
 */
export function withArchivesOpened(tree: FileTree): Promise<FileTree> {
  return opened(tree, { archives: LIMITS.innerArchives, bytes: LIMITS.innerBytes }, LIMITS.innerDepth);
}

async function opened(tree: FileTree, remaining: RemainingLimits, depth: number): Promise<FileTree> {
  const files = new Map<string, HeldFile>(tree.paths.map((path) => [path, heldIn(tree, path)]));
  const skipped: SkippedFile[] = [...tree.skipped];
  for (const path of tree.paths.filter((each) => ARCHIVE_NAME.test(each))) {
    const bytes = tree.bytes(path);
    if (!bytes) continue;
    const prefix = `${path}!/`;
    // A file that is named like one inside the archive would be read in its place.
    const isShadowed = tree.paths.some((other) => other.startsWith(prefix));
    const inner = isShadowed ? "a folder is named like its contents" : await tryToOpen(path, bytes, remaining, depth);
    if (typeof inner === "string") {
      skipped.push({ path, reason: inner });
      continue;
    }
    files.delete(path);
    for (const each of inner.paths) files.set(prefix + each, heldIn(inner, each));
    for (const each of inner.skipped) skipped.push({ ...each, path: prefix + each.path });
  }
  return createFileTree(files, skipped);
}

/** Its files, or why they were not read. */
async function tryToOpen(
  path: string,
  bytes: Uint8Array,
  remaining: RemainingLimits,
  depth: number,
): Promise<FileTree | string> {
  if (depth === 0) return `it is an archive nested more than ${LIMITS.innerDepth} deep`;
  if (remaining.archives-- <= 0) return `only ${LIMITS.innerArchives} archives are opened`;
  try {
    const tree = await unpack(path, bytes, remaining.bytes);
    remaining.bytes -= tree.paths.reduce((sum, each) => sum + (tree.bytes(each)?.length ?? 0), 0);
    return await opened(tree, remaining, depth - 1);
  } catch (error) {
    if (!(error instanceof ScanFailure)) throw error;
    return error.code === "too-large" ? "it is an archive that unpacks to too much" : "it is not a valid archive";
  }
}

async function unpack(path: string, bytes: Uint8Array, room: number): Promise<FileTree> {
  const isGzip = sniffFormat(bytes) === "tar.gz";
  const content = isGzip ? await whole(gunzip([bytes]), room) : bytes;
  const format = sniffFormat(content);
  if (format === "tar" || format === "zip") return (await readArchive([content], { format, room })).tree;
  if (!isGzip) throw new ScanFailure("corrupt-archive", "It is neither a tar nor a zip.");
  // Plain gzip holds one file.
  return createFileTree(new Map([[baseName(path).replace(/\.gz$/i, ""), { size: content.length, bytes: content }]]));
}

function heldIn(tree: FileTree, path: string): HeldFile {
  return { size: tree.size(path) ?? 0, bytes: tree.bytes(path) };
}
