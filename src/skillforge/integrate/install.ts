import { existsSync, lstatSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { commitChanges } from "../../clients/edit/commit.ts";
import { replaceFile } from "../../clients/safe-write.ts";
import type { Forge } from "../forge.ts";
import { Refusal } from "../refusal.ts";
import { hashesOf, writeFiles } from "../store/file-set.ts";
import { Candidate, type Installation } from "../store/records.ts";
import { REPORT } from "../store/reviewed-report.ts";
import { withoutInstallation } from "../store/store.ts";
import type { Plan } from "./integrator.ts";
import { howItRuns } from "./limits.ts";
import { MANIFEST, settledManifest } from "./manifest.ts";
import { stagingFolder, uninstall } from "./uninstall.ts";

/** Carries out a plan, all of it or none. The caller holds the store's lock. `queuedAs` leaves the pending list. */
export async function install(forge: Forge, plan: Plan, manifest: string, queuedAs: string): Promise<Installation> {
  const { store, log } = forge;
  const record = recordOf(forge, plan);
  await store.saveInstallation(record);
  const installed: Installation = { ...record, state: "installed" };
  try {
    writeOwnFiles(forge, plan, record, manifest);
    if (plan.sandbox === "bubblewrap") mkdirSync(store.sandboxHome(record), { recursive: true, mode: 0o700 });
    if (plan.copy) placeFolder(plan.copy);
    await (plan.protection?.commit(plan.changes) ?? commitChanges(plan.changes, forge.statePath("backups")));
    // Logged first, so that a kill can leave an entry followed by its rollback, but never an installation without one.
    const how = `It runs ${howItRuns(record)}.`;
    log.append("approve", record, `Installed in ${record.client} as ${record.name}. ${how}`, { sandbox: plan.sandbox });
    await store.update((records) => ({
      installed: [...withoutInstallation(records.installed, installed), installed],
      pending: records.pending.filter(({ name }) => name !== queuedAs),
      rejected: records.rejected.filter(({ id }) => id !== installed.id),
    }));
  } catch (error) {
    // If this fails too, the record stays and the next command tries again.
    await uninstall(forge, record).catch(() => undefined);
    throw error;
  }
  rmSync(store.pendingFolder(queuedAs), { recursive: true, force: true });
  return installed;
}

/** What is kept of an installation in Skillforge's own folder. */
export function writeOwnFiles({ store }: Forge, plan: Plan, record: Installation, manifest: string): void {
  const own = store.installedFolder(record);
  replaceFile(join(own, MANIFEST), settledManifest(manifest, plan, record.integrated_at));
  if (plan.order.report) replaceFile(join(own, REPORT), JSON.stringify(plan.order.report));
  if (plan.download) replaceFile(plan.download.file, plan.download.script, 0o700);
}

export function recordOf(forge: Forge, { order, copy, entry, launch, setup, changes, sandbox }: Plan): Installation {
  const written = [...changes.map(({ target }) => target), ...(copy ? [copy.folder] : [])];
  const created = new Set(written.flatMap((path) => missingFolders(dirname(path))));
  return {
    ...Candidate.parse(order.candidate),
    state: "installing",
    pid: process.pid,
    client: order.client.id,
    scope: order.scope,
    cwd: forge.machine.cwd,
    sandbox,
    network: order.network,
    integrated_at: forge.now().toISOString(),
    approved_by: forge.actor,
    copy: copy && { folder: copy.folder, files: hashesOf(copy.files) },
    entry,
    launch,
    setup,
    rules: [],
    created_folders: [...created, ...inheritedFolders(forge, written)].sort((a, b) => b.length - a.length),
  };
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [folder, ...missingFolders(dirname(folder))];
}

/** A folder that an earlier approval created is tidied away by whichever of them is removed last. */
function inheritedFolders({ store }: Forge, written: string[]): string[] {
  const created = new Set(store.installed().flatMap(({ created_folders }) => created_folders));
  return [...created].filter((folder) => written.some((path) => path.startsWith(join(folder, "/"))));
}

/** The files appear all at once, so an agent never loads half a skill. */
function placeFolder({ folder, files, privateFiles = [] }: NonNullable<Plan["copy"]>): void {
  mkdirSync(dirname(folder), { recursive: true });
  const staging = stagingFolder(folder, process.pid);
  writeFiles(staging, files, privateFiles);
  if (lstatSync(folder, { throwIfNoEntry: false })) {
    throw new Refusal("exists", `${folder} has appeared in the meantime, and nothing is overwritten.`);
  }
  renameSync(staging, folder);
}
