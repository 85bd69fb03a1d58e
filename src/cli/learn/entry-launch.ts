import { parseEnv } from "node:util";
import type { ConfiguredServer } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import { expandEntry } from "../../clients/variables.ts";
import { asObject, asString } from "../../model/json.ts";
import { withoutGuard } from "../../model/launch/guard-line.ts";
import type { Entry } from "../../model/launch/identify-entry.ts";
import { splitAtEquals } from "../../model/launch/options.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { mayBeSecret } from "../../model/launch/secret-shapes.ts";
import { splitWords } from "../../model/launch/shell-words.ts";
import { isSecretName, isSecretValue } from "../../rules/config/secrets.ts";
import { CommandFailure } from "../command.ts";
import type { Program } from "../process-tree.ts";
import type { Endpoint } from "./from-endpoint.ts";

/** An entry as its client would start or reach it, with its secrets filled in. Never print or store it. */
export type EntryLaunch = ({ program: Program } | { endpoint: Endpoint }) & { secrets: string[] };

const SHORTEST_SECRET = 8;

export function launchOf(server: ConfiguredServer, files: Files): EntryLaunch {
  const entry = expandEntry(readEntry(server.entry), server.client, server.table, files, { withSecrets: true });
  if (entry.url !== undefined) {
    const endpoint = endpointOf(entry, server, files);
    return {
      endpoint,
      secrets: [
        ...secretsAmong([...Object.entries(endpoint.headers), ...endpoint.url.searchParams]),
        ...endpoint.url.pathname.split("/").filter(mayBeSecret),
      ],
    };
  }
  if (entry.words.length === 0) throw new CommandFailure("no-command", "Its entry has no command or address to start.");
  const program = programOf(entry, server, files);
  const options = entry.words.map((word, at): [string, string] =>
    /^[\w.-]+=/.test(word) ? splitAtEquals(word) : [entry.words[at - 1] ?? "", word],
  );
  return { program, secrets: secretsAmong([...Object.entries(program.env ?? {}), ...options]) };
}

function programOf(
  { words, env, cwd = ".", envFiles = [] }: Entry,
  { table }: ConfiguredServer,
  files: Files,
): Program {
  // The root of the project that holds the entry, as when the client is started there.
  const own =
    table.scope === "project" ? files.projectFolders.find((folder) => files.isInside(folder, table.file)) : undefined;
  const start = table.project ?? own ?? files.machine.cwd;
  const fromFiles = envFiles.map((file) => parseEnv(files.text(files.absolute(file, start)) ?? ""));
  const [first = "", ...args] = words;
  // Cursor lets `command` hold a whole line.
  const isLine = /\s/.test(first) && !files.resolve(files.absolute(first, start));
  return {
    // Through guard we would see only the tools that it lets by.
    words: withoutGuard(isLine ? [...splitWords(first), ...args] : words),
    env: Object.assign({ ...files.machine.env }, ...fromFiles, env),
    cwd: cwd === "." ? start : files.absolute(cwd, table.plugin?.root ?? start),
  };
}

function endpointOf({ url = "", headers, settings }: Entry, { entry }: ConfiguredServer, files: Files): Endpoint {
  if (!/^https?:\/\/[^/${}]+(?:[/?#]|$)/i.test(url.trim()) || !URL.canParse(url))
    throw new CommandFailure("no-address", "Its address is not http or https, or holds a variable that is not set.");
  const address = new URL(url);
  // Codex names the variables that hold its headers.
  const named = Object.entries(asObject(entry.env_http_headers)).map(([name, variable]) => [
    name,
    files.variable(String(variable)),
  ]);
  const bearer = files.variable(asString(entry.bearer_token_env_var) ?? "");
  const basic =
    address.username && Buffer.from(decodeURIComponent(`${address.username}:${address.password}`)).toString("base64");
  const all = [
    ...Object.entries(headers),
    ...named,
    ["Authorization", bearer ? `Bearer ${bearer}` : basic && `Basic ${basic}`],
  ];
  [address.username, address.password] = ["", ""];
  const { clientId, clientSecret, callbackPort } = settings;
  return {
    url: address,
    headers: Object.fromEntries(all.filter(([, value]) => value)),
    oauth: { clientId, clientSecret, callbackPort: Number(callbackPort) || undefined },
  };
}

function secretsAmong(values: [string, string | undefined][]): string[] {
  return values.flatMap(([name, value = ""]) => {
    const secret = /:\/\/[^\s/:@]*:([^\s/@]+)@/.exec(value)?.[1] ?? value.replace(/^(?:bearer|basic|token) /i, "");
    return (isSecretName(name) || isSecretValue(value)) && secret.length >= SHORTEST_SECRET ? secret : [];
  });
}
