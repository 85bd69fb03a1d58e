import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Scope } from "../client.ts";
import { type Format, type KeyPath, parseDocument } from "../documents/document.ts";
import { REAL_DISK, Unreadable } from "../machine.ts";
import { describeEdits } from "./diff.ts";
import { type Edit, type EditableFormat, EditRefused, type PriorStructure } from "./edit.ts";
import { editText } from "./edit-text.ts";
import { type Decoded, decodeExactly } from "./encoding.ts";
import { type Layout, layoutOf } from "./layout.ts";

export interface ConfigFile {
  file: string;
  format: Format;
  /** A new file of the project's scope is readable by all. Any other is private. */
  scope?: Scope;
}

/** What a file holds and what it would hold. The bytes include its secrets: show only `diff`. */
export interface FileChange {
  file: string;
  /** The file that is written, with links followed. */
  target: string;
  /** Undefined where there is no file. */
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  modeIfNew: number;
  /** Empty when there is nothing to do. */
  diff: string[];
}

/**
 * Works out a change without making it. Throws `EditRefused` for a file that does not parse or has another shape.
 *
 * @example
 * const change = await planChange(list, [{ action: "add", path: ["permissions", "deny"], items: rules }]);
 * if (await confirm("Write this?", yes)) await commitChanges([change], backupFolder);
 */
export function planChange(config: ConfigFile, edits: Edit[], disk = REAL_DISK): Promise<FileChange> {
  return withText(
    config,
    async ({ text, encode, isLegacy }, format, before) => {
      if (isLegacy && edits.some(({ path }) => /[^ -~]/.test(path.join())))
        throw new Unreadable("It is not valid UTF-8.");
      const edited = await editText(text, format, edits);
      const wasOurs = edits.some((edit) => "footing" in edit && edit.footing?.file === "missing");
      const after = wasOurs && edited.text === "" ? undefined : encode(edited.text);
      return {
        file: config.file,
        target: followLinks(config.file),
        before,
        after: edited.done.length > 0 ? after : before,
        modeIfNew: config.scope === "project" ? 0o644 : 0o600,
        diff: describeEdits(edited.done, await parseDocument(text, format), format),
      };
    },
    disk,
  );
}

/** Works out the change that gives a file of ours this text, or deletes it. */
export function planWholeFile(file: string, text: string | undefined, modeIfNew: number): FileChange {
  const [before, after] = [REAL_DISK.read(file), text === undefined ? undefined : Buffer.from(text)];
  const isSame = before && after ? after.equals(before) : before === after;
  const lines =
    text === undefined
      ? ["- …"]
      : text
          .trimEnd()
          .split("\n")
          .map((line) => `+ ${line}`);
  return { file, target: followLinks(file), before, after, modeIfNew, diff: isSame ? [] : lines };
}

/** Take this before adding at a path, and give it to the edit that later undoes the addition. */
export async function priorStructureAt(config: ConfigFile, path: KeyPath): Promise<PriorStructure> {
  return (await readLayout(config)).priorStructureAt(path);
}

export function readLayout(config: ConfigFile, disk = REAL_DISK): Promise<Layout> {
  const missing: Layout = { priorStructureAt: () => ({ depth: 0, file: "missing" }), sourceAt: () => undefined };
  return withText(config, async ({ text }, format, bytes) => (bytes ? layoutOf(text, format) : missing), disk);
}

/** Where a write to this path should land, even if it is a link to a file that does not exist yet. */
export function followLinks(path: string): string {
  const real = REAL_DISK.resolve(path);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const here = join(followLinks(dirname(path)), basename(path));
  const isLink = REAL_DISK.list(dirname(here)).includes(basename(here)) && lstatSync(here).isSymbolicLink();
  return isLink ? followLinks(resolve(dirname(here), readlinkSync(here))) : here;
}

async function withText<Value>(
  { file, format }: ConfigFile,
  use: (decoded: Decoded, format: EditableFormat, bytes: Uint8Array | undefined) => Promise<Value>,
  disk = REAL_DISK,
): Promise<Value> {
  try {
    if (format === "markdown") throw new EditRefused("unsupported", "Front matter is not edited.");
    const bytes = disk.read(file);
    return await use(decodeExactly(bytes ?? new Uint8Array()), format, bytes);
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof EditRefused)) throw error;
    const line = error instanceof Unreadable && error.line ? ` (line ${error.line})` : "";
    const code = error instanceof EditRefused ? error.code : "unreadable";
    throw new EditRefused(code, `${file} was left alone. ${error.message.slice(0, -1)}${line}.`);
  }
}
