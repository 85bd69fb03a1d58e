import type { ConfiguredServer } from "../../clients/client.ts";
import { isInPlace } from "../../clients/enforcement/setting-edits.ts";
import type { Files } from "../../clients/files.ts";
import { placeKey } from "../../clients/find-servers.ts";
import { groupBy } from "../stack/text/block.ts";
import { withPresentGuard } from "./guard-claims.ts";
import { type Claim, type LedgerRecord, readLedger } from "./ledger.ts";

/** The ledger, sorted by whom each record is for. */
export interface Ownership {
  all: LedgerRecord[];
  recordsOf(server: ConfiguredServer): LedgerRecord[];
  /** In the user's files or this project's, and for a server that is no longer configured. */
  orphans: LedgerRecord[];
}

export async function readOwnership(servers: ConfiguredServer[], files: Files): Promise<Ownership> {
  const byPlace = new Map(servers.map((server) => [placeKey(server), server]));
  const byName = new Map(
    groupBy(servers, ({ client, name }) => `${client.id} ${name}`).map((group) => [
      `${group[0].client.id} ${group[0].name}`,
      group,
    ]),
  );
  const owned = new Map<ConfiguredServer, LedgerRecord[]>();
  const unowned: LedgerRecord[] = [];
  for (const record of await followRenames(readLedger(), files)) {
    const { client, name, entry } = record;
    const namesakes = byName.get(`${client} ${name}`) ?? [];
    const server =
      (entry && byPlace.get(JSON.stringify([client, entry.file, entry.path]))) ??
      successorEntryOf(record, namesakes, files);
    if (server) owned.set(server, [...(owned.get(server) ?? []), record]);
    else unowned.push(record);
  }
  for (const server of servers) owned.set(server, await withPresentGuard(server, owned.get(server) ?? [], files));
  return {
    all: [...unowned, ...[...owned.values()].flat()],
    recordsOf: (server) => owned.get(server) ?? [],
    orphans: unowned.filter((record) => isInReach(record, files)),
  };
}

/** The entry that now has the record's name, where the record's own entry has moved or was never noted. */
function successorEntryOf(
  record: LedgerRecord,
  namesakes: ConfiguredServer[],
  files: Files,
): ConfiguredServer | undefined {
  const { file = "", scope } = record.claims[0]?.setting ?? {};
  const inOtherProject = namesakes.find(({ table }) => table.project && files.isInside(table.project, file));
  if (!isInReach(record, files)) return record.entry ? undefined : inOtherProject;
  const here = namesakes.filter(({ table }) => !table.project);
  return here.find((server) => server.file === file) ?? here.find((server) => server.scope === scope) ?? here[0];
}

/** Another project's entry cannot be seen from here, so its record is not taken for an orphan. */
function isInReach({ entry, claims }: LedgerRecord, files: Files): boolean {
  const isHere = (file: string): boolean =>
    files.projectFolders.some((folder) => [".", ".."].some((up) => files.path.join(file, "..", up) === folder)) ||
    (files.isInside(files.projectRoot, file) && !files.isInside(files.projectRoot, files.machine.home));
  const isEntryElsewhere = entry?.isInProject && !isHere(entry.file) && files.resolve(entry.file) !== undefined;
  return !isEntryElsewhere && claims.every(({ setting }) => setting.scope === "user" || isHere(setting.file));
}

/** A record whose project is gone belongs to this one, if the same files here hold all that it claims. */
async function followRenames(records: LedgerRecord[], files: Files): Promise<LedgerRecord[]> {
  const moves = new Map<string, string | undefined>();
  const move = (file: string): string | undefined => {
    if (!moves.has(file)) moves.set(file, files.resolve(file) ? undefined : sameFileHere(file, files));
    return moves.get(file);
  };
  const followed: LedgerRecord[] = [];
  for (const record of records) {
    const claims = record.claims.map((claim): Claim => {
      const file = claim.setting.scope === "user" ? undefined : move(claim.setting.file);
      return file ? { ...claim, setting: { ...claim.setting, file } } : claim;
    });
    const moved = claims.filter((claim, at) => claim !== record.claims[at]);
    const found = await Promise.all(moved.map(({ setting }) => isInPlace(setting, files)));
    followed.push(moved.length > 0 && found.every(Boolean) ? { ...record, claims } : record);
  }
  return followed;
}

/** The file that has the same place in this project, as the lost one had in a folder that is gone. */
function sameFileHere(lost: string, files: Files): string | undefined {
  const { dirname, join, relative } = files.path;
  const candidates: string[] = [];
  for (let root = dirname(lost); root !== dirname(root) && !files.resolve(root); root = dirname(root)) {
    candidates.unshift(...files.projectFolders.map((folder) => join(folder, relative(root, lost))));
  }
  return candidates.find((file) => files.resolve(file));
}
