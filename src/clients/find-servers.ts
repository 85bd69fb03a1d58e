import type { JsonObject } from "../model/json.ts";
import { launchesSomething } from "../model/launch/read-entry.ts";
import type { Client, ConfiguredServer, ServerTable } from "./client.ts";
import { Files } from "./files.ts";
import type { PublicRegistries } from "./indexes/npm.ts";
import { CLIENTS } from "./list.ts";
import { readLaunch } from "./read-launch.ts";
import { readTable, type WrittenEntry } from "./read-table.ts";

export interface SearchOptions {
  clients?: readonly Client[];
  askNpm?: PublicRegistries;
}

/** An entry, and what the other entries of its name do to it. */
interface RankedEntry extends WrittenEntry {
  adjustment?: WrittenEntry;
  winner?: ServerTable;
}

/**
 * Every server that the clients on a machine are configured with. Files that could not be read are in
 * `files.problems` afterwards.
 *
 * @example const servers = await findServers(new Files(thisMachine()));
 */
export async function findServers(files: Files, options: SearchOptions = {}): Promise<ConfiguredServer[]> {
  const { clients = CLIENTS, askNpm = () => [] } = options;
  const servers: ConfiguredServer[] = [];
  for (const client of clients) {
    const written: WrittenEntry[][] = [];
    for (const table of await tablesOf(client, files)) written.push(await readTable(table, files));
    for (const ranked of rank(client, withoutCopies(written.flat())))
      servers.push(await describe(client, ranked, files, askNpm));
  }
  return servers;
}

/** For writing rules: one of the user's servers that only this project switches off starts in every other folder. */
export async function findServersToCover(files: Files, options: SearchOptions = {}): Promise<ConfiguredServer[]> {
  const servers = await findServers(files, options);
  const off = servers.filter(({ disabled, scope }) => disabled && scope !== "project" && scope !== "local");
  if (off.length === 0) return servers;
  const outside = new Files({ ...files.machine, cwd: files.path.parse(files.machine.home).root });
  const there = await findServers(outside, { clients: [...new Set(off.map(({ client }) => client))] });
  const started = new Set(there.filter(({ disabled }) => !disabled).map(placeKey));
  return servers.map((server) => (started.has(placeKey(server)) ? { ...server, disabled: false } : server));
}

export function placeKey({ client, file, path }: Pick<ConfiguredServer, "client" | "file" | "path">): string {
  return JSON.stringify([client.id, file, path]);
}

/** A client's tables, each once: in the home folder, a project's file and the user's are the same file. */
export async function tablesOf(client: Client, files: Files): Promise<ServerTable[]> {
  const distinct = new Map<string, ServerTable>();
  for (const table of await client.tables(files)) {
    const key = JSON.stringify([files.resolve(table.file) ?? table.file, table.path]);
    if (!distinct.has(key) || (table.scope === "user" && distinct.get(key)?.scope === "project"))
      distinct.set(key, table);
  }
  return [...distinct.values()];
}

/** A plugin for several clients gives the same entry in each one's file, and it starts once. */
function withoutCopies(written: WrittenEntry[]): WrittenEntry[] {
  const seen = new Set<string>();
  return written.filter(({ table: { plugin }, name, entry }) => {
    if (!plugin) return true;
    const key = JSON.stringify([plugin.root, name, entry]);
    return !seen.has(key) && seen.add(key);
  });
}

function rank(client: Client, written: WrittenEntry[]): RankedEntry[] {
  const exclusive = written.find(({ table }) => table.exclusive)?.table;
  const rivals = new Map<string, WrittenEntry[]>();
  for (const item of written) {
    if (!item.table.separate) rivals.set(item.name, [...(rivals.get(item.name) ?? []), item]);
  }
  return written.flatMap((item) => {
    const namesakes = item.table.separate ? [item] : (rivals.get(item.name) ?? []);
    // A plugin's file is not the user's to edit, so where its servers share the user's names, settings adjust them.
    const merges = !!client.mergesEntries || !!namesakes.at(-1)?.table.plugin;
    const isAdjustment = (other: WrittenEntry): boolean => merges && !launchesSomething(other.entry);
    if (isAdjustment(item) && !namesakes.every(isAdjustment)) return [];
    const above = namesakes.slice(0, namesakes.indexOf(item));
    const replaces = (other: WrittenEntry): boolean =>
      !isAdjustment(other) && (!other.table.mayBeSkipped || !!item.table.mayBeSkipped);
    const winner = exclusive && exclusive !== item.table ? exclusive : above.find(replaces)?.table;
    const adjustment = winner ? undefined : above.find(isAdjustment);
    return [{ ...item, adjustment, winner }];
  });
}

async function describe(
  client: Client,
  { table, name, path, line, entry: own, adjustment, winner }: RankedEntry,
  files: Files,
  askNpm: PublicRegistries,
): Promise<ConfiguredServer> {
  const { file, format, scope } = table;
  const entry = { ...own, ...adjustment?.entry };
  const inEffect = adjustment?.table.mayBeSkipped ? [own, entry] : [entry];
  const { launch, findings } = await readLaunch({ client, table, entry, line }, files, askNpm);
  return {
    client,
    name,
    file,
    format,
    path,
    line,
    scope,
    table,
    entry,
    adjustedBy: adjustment && { ...adjustment.table, path: adjustment.path, entry: adjustment.entry },
    overriddenBy: winner?.file,
    isOverriddenHere: winner?.scope === "project" || winner?.scope === "local",
    target: launch.target,
    disabled: inEffect.every((each) => isSwitchedOff(client, each)) || (table.isOff?.(name, entry) ?? false),
    launch,
    findings,
  };
}

function isSwitchedOff({ offSwitch }: Client, entry: JsonObject): boolean {
  return Object.entries(offSwitch ?? {}).some(([field, value]) => entry[field] === value);
}
