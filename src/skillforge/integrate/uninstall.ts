import { cpSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type FileChange, followLinks } from "../../clients/edit/plan.ts";
import { REAL_DISK } from "../../clients/machine.ts";
import { replaceFile } from "../../clients/safe-write.ts";
import { asObject } from "../../model/json.ts";
import { someOf } from "../../model/text.ts";
import type { Forge } from "../forge.ts";
import { readAndCompare } from "../store/file-set.ts";
import type { Installation } from "../store/records.ts";
import { withoutInstallation } from "../store/store.ts";
import { type EntryRemoval, planEntryRemoval } from "./entry-removal.ts";

/** What taking an installation out would do. */
export interface Removal {
  installation: Installation;
  changes: FileChange[];
  ofEntry?: EntryRemoval;
  /** Where an entry that the user edited is saved. */
  backup?: string;
  /** The folder to delete. */
  folder?: string;
  /** How the user has changed it. */
  differences: string[];
  /** Folders that hold what we did not write, and where each is moved in place of being deleted. */
  kept: { from: string; to: string }[];
  /** What is left in place or set aside, and why. */
  notes: string[];
}

export async function planRemoval(forge: Forge, installation: Installation): Promise<Removal> {
  const { name, client, entry, sandbox } = installation;
  const ofEntry = entry && (await planEntryRemoval(forge, installation, entry));
  const { folder, differences = [] } = folderToRemove(installation);
  const aside = forge.store.path("removed", `${name}.${client}-${forge.now().toISOString().replace(/\D/g, "")}`);
  const home = forge.store.sandboxHome(installation);
  const changed = folder && differences.length > 0 ? { from: folder, to: join(aside, "files") } : undefined;
  const stored = REAL_DISK.list(home).length > 0 ? { from: home, to: join(aside, "home") } : undefined;
  const backup = ofEntry?.edits && join(aside, "entry.json");
  const notes = [
    entry && !ofEntry && `The entry in ${entry.file} now starts something else, so it and its rules are left alone.`,
    backup && `Its entry was edited after it was installed, so a copy is kept in ${backup}`,
    changed && `Since it was installed, ${someOf(differences, 400)}, so its files are kept in ${changed.to}`,
    stored && `What it stored in its sandbox is kept in ${stored.to}`,
    sandbox === "docker" && "What it stored stays in its policylayer-… Docker volume.",
  ].filter((note) => typeof note === "string");
  const kept = [changed, stored].filter((each) => each !== undefined);
  return { installation, changes: ofEntry?.changes ?? [], ofEntry, backup, folder, differences, kept, notes };
}

/**
 * Undoes an installation, however far it got. It can be repeated. The caller holds the store's lock. `announce` is
 * called before the record is dropped, so that no kill can keep a removal out of the log.
 */
export async function uninstall(
  forge: Forge,
  installation: Installation,
  announce?: (removal: Removal) => void,
): Promise<Removal> {
  const { store } = forge;
  const { copy, entry, rules, created_folders, state } = installation;
  const removal = await planRemoval(forge, installation);
  if (state === "installed") await store.saveInstallation({ ...installation, state: "removing", pid: process.pid });
  const { ofEntry, backup } = removal;
  if (backup) replaceFile(backup, `${JSON.stringify(ofEntry?.edits?.value, null, 2)}\n`, 0o600);
  await ofEntry?.commit(removal.changes);
  const pid = state === "installed" ? process.pid : installation.pid;
  if (copy) rmSync(stagingFolder(copy.folder, pid), { recursive: true, force: true });
  for (const { from, to } of removal.kept) setAside(from, to);
  if (removal.folder) deleteFolder(removal.folder, pid);
  // A kill in the middle of an atomic write leaves its draft.
  for (const { file } of entry ? [entry, ...rules] : []) rmSync(`${followLinks(file)}.${pid}.tmp`, { force: true });
  rmSync(store.installedFolder(installation), { recursive: true, force: true });
  for (const folder of created_folders) removeIfEmpty(folder);
  announce?.(removal);
  await store.update(({ installed }) => ({ installed: withoutInstallation(installed, installation) }));
  return removal;
}

/** Beside the folder that the client searches, so that it is on the same disk and no agent loads it. */
export function stagingFolder(folder: string, pid: number): string {
  return join(dirname(followLinks(dirname(folder))), `.policylayer-staging-${pid}`);
}

function folderToRemove({ copy, state }: Installation): { folder?: string; differences?: string[] } {
  if (!copy || !lstatSync(copy.folder, { throwIfNoEntry: false })) return {};
  const { differences } = readAndCompare(copy.folder, copy.files);
  // Ours appears whole or not at all, so one that differs from the start is someone else's.
  return differences.length > 0 && state === "installing" ? {} : { folder: copy.folder, differences };
}

function setAside(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (asObject(error).code !== "EXDEV") throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  }
}

/** It disappears all at once, so a kill never leaves half a skill to be loaded. */
function deleteFolder(path: string, pid: number): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  const staging = stagingFolder(path, pid);
  renameSync(path, staging);
  rmSync(staging, { recursive: true, force: true });
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something that is not ours, or is gone already.
  }
}
