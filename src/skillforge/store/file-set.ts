import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compareText, quote } from "../../model/text.ts";
import type { FileHashes } from "./records.ts";

/** Contents by path, with forward slashes. */
export type FileSet = Map<string, Uint8Array>;

/** What running a skill or looking at its folder leaves there. */
const JUNK_FILES = new Set(["__pycache__", ".DS_Store"]);
/** A part that leaves the folder, means something else on some system, or makes the folder a repository with hooks. */
const UNSAFE_PART = /^$|[. ]$|^\.git$|^git~\d$|[\\:\p{Cc}\p{Cf}]/iu;

/** Why these paths cannot be written to a folder as they are, if they cannot. */
export function pathFault(paths: readonly string[]): string | undefined {
  const unsafe = paths.find((path) => path.split("/").some((part) => UNSAFE_PART.test(part) || JUNK_FILES.has(part)));
  if (unsafe !== undefined) return `it has a file at ${quote(unsafe)}, a path that is never written`;
  // On most Macs and PCs, the second of two such files would replace the first.
  const folded = new Set(paths.map((path) => path.normalize("NFC").toLowerCase()));
  return folded.size < paths.length ? "it has files whose names differ only in case" : undefined;
}

export function hashesOf(files: FileSet): FileHashes {
  return [...files]
    .map(([path, bytes]): [string, string] => [path, sha256(bytes)])
    .sort(([left], [right]) => compareText(left, right));
}

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Writes into a folder that holds none of these files yet. A private file is its owner's alone from its first byte. */
export function writeFiles(folder: string, files: FileSet, privatePaths: readonly string[]): void {
  const fault = pathFault([...files.keys()]);
  if (fault) throw new Error(`The files were not written: ${fault}.`);
  for (const [path, bytes] of files) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    // Archives and registries do not agree on modes, so a script is told by its first line.
    const isScript = bytes[0] === 0x23 && bytes[1] === 0x21;
    const mode = (isScript ? 0o755 : 0o644) & (privatePaths.includes(path) ? 0o700 : 0o777);
    writeFileSync(file, bytes, { flag: "wx", mode, flush: true });
  }
}

/** Reads the expected files, and says how the folder differs from them. Links are never followed. */
export function readAndCompare(folder: string, expected: FileHashes): { files: FileSet; differences: string[] } {
  const files: FileSet = new Map();
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return { files, differences: [stats ? "the folder was replaced" : "the folder is gone"] };
  const present = listFiles(folder);
  const differences: string[] = [];
  for (const [path, hash] of expected) {
    const bytes = present.get(path) ? readFileSync(join(folder, path)) : undefined;
    if (bytes && sha256(bytes) === hash) files.set(path, bytes);
    else differences.push(`${quote(path)} ${present.has(path) ? "was changed" : "is gone"}`);
    present.delete(path);
  }
  return { files, differences: [...differences, ...[...present.keys()].map((path) => `${quote(path)} was added`)] };
}

/** Whether each path is a plain file. */
function listFiles(root: string): Map<string, boolean> {
  const found = new Map<string, boolean>();
  const folders = [""];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (JUNK_FILES.has(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else found.set(folder + entry.name, entry.isFile());
    }
  }
  return found;
}
