import { tryParseJson } from "../../model/json.ts";
import { plainText } from "../../model/text.ts";
import type { Files } from "../files.ts";

const ignored = new WeakMap<Files, Map<string, boolean>>();

/**
 * The settings files that a session started in the working folder loads, strongest first. Of a parent folder's, it
 * loads only the local one at the root of the repository, and not on Windows.
 */
export function loadedSettingsFiles(files: Files): string[] {
  const { cwd, platform } = files.machine;
  const localFolders = new Set(platform === "win32" ? [cwd] : [cwd, files.projectRoot]);
  const own = [
    ...[...localFolders].map((folder) => files.path.join(folder, ".claude/settings.local.json")),
    files.path.join(cwd, ".claude/settings.json"),
    files.path.join(claudeFolder(files), "settings.json"),
  ];
  return [
    ...files.under(managedFolder(files), "managed-settings.d/*.json").reverse(),
    files.path.join(managedFolder(files), "managed-settings.json"),
    ...own.filter((file) => !isIgnoredByClaude(file, files)),
  ];
}

/** Whether a project's local settings load in all its folders. */
export function loadsInSubfolders(root: string, files: Files): boolean {
  return files.machine.platform !== "win32" && files.resolve(files.path.join(root, ".git")) !== undefined;
}

/** It drops a whole settings file, rules and hooks included, for one comment or trailing comma. */
export function isIgnoredByClaude(file: string, files: Files): boolean {
  const known = ignored.get(files) ?? new Map<string, boolean>();
  ignored.set(files, known);
  if (!known.has(file)) known.set(file, tryParseJson(files.text(file)?.trim() || "{}") === undefined);
  return known.get(file) === true;
}

export function whyIgnored(file: string): string {
  return `Claude Code ignores ${plainText(file, 2000)}, which is not strict JSON. Take out its comments and trailing commas.`;
}

/** The file and the setting that keep a hook of the user's from running here, if any does. */
export async function whyHooksAreOff(files: Files): Promise<{ file: string; setting: string } | undefined> {
  const loaded = await Promise.all(
    loadedSettingsFiles(files).map(async (file) => ({ file, values: await files.settings(file) })),
  );
  const managed = loaded.filter(({ file }) => files.isInside(managedFolder(files), file));
  const exclusive = managed.find(({ values }) => values.allowManagedHooksOnly === true);
  if (exclusive) return { file: exclusive.file, setting: "allowManagedHooksOnly" };
  const decisive = loaded.find(({ values }) => typeof values.disableAllHooks === "boolean");
  return decisive?.values.disableAllHooks ? { file: decisive.file, setting: "disableAllHooks" } : undefined;
}

export function claudeFolder(files: Files): string {
  return files.setting("CLAUDE_CONFIG_DIR") ?? files.home(".claude");
}

export function managedFolder(files: Files): string {
  return files.on({
    linux: "/etc/claude-code",
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:\\Program Files\\ClaudeCode",
  });
}
