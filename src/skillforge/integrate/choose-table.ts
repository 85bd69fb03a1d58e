import type { ServerTable } from "../../clients/client.ts";
import { valueAt } from "../../clients/documents/document.ts";
import type { Files } from "../../clients/files.ts";
import { findServers, tablesOf } from "../../clients/find-servers.ts";
import { Refusal } from "../refusal.ts";
import type { InstallRequest } from "./integrator.ts";

/** The only programs of ours that PRX starts from its `mcp.json`. An endpoint has none. */
const PRX_JSON_LAUNCHERS = ["npx", "uvx", "docker", ""];

/** The table that a new entry goes in, where the client will load it and it takes no other's place. */
export async function chooseTable(
  { client, scope, candidate: { name } }: InstallRequest,
  files: Files,
  command: string,
): Promise<ServerTable> {
  const tables = await tablesOf(client, files);
  const servers = await findServers(files, { clients: [client] });
  let table = tables.find((each) => each.primary && each.scope === scope);
  if (!table) throw cannot(`${client.name} has no ${scope} config that a server can be added to.`);
  // PRX cannot load a config.toml that holds nothing but a server. With no servers, an mcp.json hides none.
  if (client.id === "prx" && !table.exclusive && !files.resolve(table.file)) {
    const json = servers.length === 0 && PRX_JSON_LAUNCHERS.includes(command) && tables.find((each) => each.exclusive);
    if (!json) throw cannot(`${table.file} does not exist. Start PRX once, so that it writes its config.`);
    table = json;
  }
  if (client.id === "prx" && table.exclusive && !PRX_JSON_LAUNCHERS.includes(command)) {
    throw cannot(`PRX takes its servers from ${table.file}, where it refuses bubblewrap. Use sandbox = "docker".`);
  }
  const { file, format, path } = table;
  const ruling = servers.find((server) => server.table.exclusive && server.file !== file);
  if (ruling) throw cannot(`${client.name} takes its servers only from ${ruling.file}, and would ignore this one.`);
  const written = valueAt(await files.settings(file, format), [...path, name]) !== undefined;
  const taken = written ? file : servers.find((server) => server.name === name && !server.table.separate)?.file;
  if (!taken) return table;
  throw new Refusal(
    "exists",
    `${taken} has a server named ${name}, and nothing is overwritten. Choose another name with --as.`,
  );
}

function cannot(message: string): Refusal {
  return new Refusal("cannot-install", message);
}
