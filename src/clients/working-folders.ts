import type { Files } from "./files.ts";

const HOME = /^(?:\$HOME|\$\{(?:env:)?HOME\}|%USERPROFILE%)(?=$|[\\/])/i;
const HERE = /^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=$|[\\/])/;
const MOST_PARENTS = 8;

/**
 * The folder that a server starts in after these changes of folder, followed by the parents whose settings its
 * installer reads. Empty when the folder is not known.
 */
export function startingFolders(
  changes: string[],
  { start, base }: { start: string[]; base?: string },
  files: Files,
): string[] {
  if (changes.length === 0) return start;
  const folder = changes.reduce<string | undefined>(
    (from, change) => pathFrom(from, change, files),
    base ?? start[0] ?? files.machine.cwd,
  );
  if (folder === undefined) return [];
  const folders = [folder];
  for (let at = folder; folders.length < MOST_PARENTS && at !== files.machine.home && at !== files.projectRoot; ) {
    at = files.path.dirname(at);
    if (!folders.includes(at)) folders.push(at);
    else break;
  }
  return folders;
}

/** A path as a shell would find it. Undefined if it holds a placeholder, or is relative to a folder that is not known. */
export function pathFrom(folder: string | undefined, written: string, files: Files): string | undefined {
  const path = written.replace(HOME, "~").replace(HERE, ".");
  if (/\$[{(\w]|`|%\w+%|\{env:|\0/.test(path)) return undefined;
  // Opening a path on another machine would hand it the user's Windows credentials.
  if (/^[\\/]{2}/.test(path) && files.machine.platform === "win32") return undefined;
  const isRelative = !files.path.isAbsolute(path) && !/^~(?:$|[\\/])/.test(path);
  return isRelative && folder === undefined ? undefined : files.absolute(path, folder);
}
