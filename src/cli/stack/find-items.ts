import type { ConfiguredServer } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import { findServers, findServersToCover } from "../../clients/find-servers.ts";
import { findSkills } from "../../clients/find-skills.ts";
import type { PublicRegistries } from "../../clients/indexes/npm.ts";
import { publicNpmRegistries } from "../npm-registry.ts";
import type { Item } from "./item.ts";

/** Every server and skill that the files name, with nothing looked up yet. */
export async function findItems(files: Files): Promise<Item[]> {
  const servers = await findServers(files, { askNpm: askNpmOnce(files) });
  const skills = (await findSkills(files)).map(
    ({ name, clients, scope, file }): Item => ({ name, clients, scope, file, line: 1, findings: [], concerns: [] }),
  );
  return [...servers.map(serverItem), ...skills];
}

/** For a command that writes. Claude Code remembers projects that were deleted long ago, and a rule must not bring one back. */
export async function findServerItems(files: Files): Promise<Item[]> {
  const servers = await findServersToCover(files, { askNpm: askNpmOnce(files) });
  return servers.filter(({ table }) => !table.isGone).map(serverItem);
}

function serverItem(server: ConfiguredServer): Item {
  const { name, client, scope, file, line, findings } = server;
  return { name, clients: [client], scope, file, line, server, findings: [...findings], concerns: [] };
}

export function serversOf(items: Item[]): ConfiguredServer[] {
  return items.flatMap(({ server }) => server ?? []);
}

export function askNpmOnce({ machine }: Files): PublicRegistries {
  let addresses: string[] | undefined;
  return () => {
    addresses ??= publicNpmRegistries(machine.env);
    return addresses;
  };
}
