import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Files } from "../../clients/files.ts";
import { pathFrom } from "../../clients/working-folders.ts";
import { LIMITS } from "../../extract/archive/limits.ts";
import { decodeText } from "../../model/decode-text.ts";

/** What tools leave in a project, as opposed to what its author wrote. */
const INSTALLED = /^(?:\..*|node_modules|venv|__pycache__|site-packages|target|obj|vendor)$/;
export const MOST_FILES = 5000;

/** The disk, as far as a search may see it: with `--project`, nothing outside the project. It never throws. */
export class Disk {
  readonly files: Files;

  constructor(files: Files) {
    this.files = files;
  }

  /** A path as it is written in a command that runs in `folder`. */
  at(folder: string | undefined, written: string): string | undefined {
    return pathFrom(folder, written, this.files);
  }

  /** With links followed. */
  real(path: string): string | undefined {
    if (!this.#stats(path)) return undefined;
    return realpathSync.native(path);
  }

  isFile(path: string): boolean {
    return this.#stats(path)?.isFile() ?? false;
  }

  isFolder(path: string): boolean {
    return this.#stats(path)?.isDirectory() ?? false;
  }

  /** With plain line breaks, so that a checkout on Windows reads the same. Undefined if missing, closed or too large. */
  text(path: string): string | undefined {
    const stats = this.#stats(path);
    if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return undefined;
    return attempt(() => decodeText(readFileSync(path)).replaceAll("\r\n", "\n"));
  }

  list(folder: string): string[] {
    return (this.isFolder(folder) && attempt(() => readdirSync(folder).sort())) || [];
  }

  /** The nearest of a folder and its parents that holds one of these files. A home folder is no project. */
  nearest(folder: string, ...names: string[]): string | undefined {
    return foldersUp(folder).find(
      (each) => names.some((name) => this.isFile(join(each, name))) && !this.holdsHome(each),
    );
  }

  holdsHome(folder: string): boolean {
    return this.files.isInside(folder, this.files.machine.home);
  }

  /** The author's files under a folder whose names fit. Undefined for a home folder, and for one with too many. */
  walk(root: string, wanted: RegExp): string[] | undefined {
    if (this.holdsHome(root)) return undefined;
    const found: string[] = [];
    const folders = new Map([[this.real(root), root]]);
    for (const folder of folders.values()) {
      for (const name of this.list(folder).filter((each) => !INSTALLED.test(each))) {
        const path = join(folder, name);
        const real = this.isFolder(path) && this.real(path);
        if (real && !folders.has(real) && !this.holdsHome(real)) folders.set(real, path);
        else if (!real && wanted.test(name)) found.push(path);
      }
      if (found.length > MOST_FILES || folders.size > MOST_FILES) return undefined;
    }
    return found;
  }

  #stats(path: string): Stats | undefined {
    const { files } = this;
    return attempt(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      const isLimited = files.everywhere() !== files;
      const isOutside = (): boolean =>
        !files.isInside(realpathSync.native(files.projectRoot), realpathSync.native(path));
      return stats && isLimited && isOutside() ? undefined : stats;
    });
  }
}

export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
