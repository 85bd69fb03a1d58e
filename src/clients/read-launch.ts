import { asArray, asObject, asString, type JsonObject } from "../model/json.ts";
import { addFacts, type Places, withDoubts } from "../model/launch/facts.ts";
import type { Launch } from "../model/launch/identify-command.ts";
import { type Entry, identifyEntry } from "../model/launch/identify-entry.ts";
import { readEntry } from "../model/launch/read-entry.ts";
import type { Finding } from "../model/report.ts";
import { entryFindings } from "../rules/config/findings.ts";
import type { Client, ServerTable } from "./client.ts";
import { valueAt } from "./documents/document.ts";
import { factsOfEnvFiles } from "./env-files.ts";
import type { Files } from "./files.ts";
import type { PublicRegistries } from "./indexes/npm.ts";
import { withoutPrivatePackages } from "./indexes/private-indexes.ts";
import { expandEntry } from "./variables.ts";
import { startingFolders } from "./working-folders.ts";

export interface PlacedEntry {
  client: Client;
  table: ServerTable;
  entry: JsonObject;
  line: number;
}

/** A launch on this machine. Like the entry, it holds secrets. */
export interface PlacedLaunch extends Launch {
  /** The folders that its server may start in, likeliest first. Empty when that is not known. */
  folders: string[];
  /** The definitions of the `${input:id}` that its entry uses, which VS Code keeps elsewhere in the file. */
  inputs?: JsonObject[];
}

/** What an entry starts on this machine, given its placeholders, its env files and its installer's settings. */
export async function readLaunch(
  { client, table, entry, line }: PlacedEntry,
  files: Files,
  askNpm: PublicRegistries,
): Promise<{ launch: PlacedLaunch; findings: Finding[] }> {
  const written = readEntry(entry);
  const inProject = client.startsInProject || table.scope === "project" || table.scope === "local";
  const start = table.project ? [table.project] : inProject ? files.projectFolders : [];
  const expanded = expandEntry(written, client, table, files);
  const launch = await settleLaunch(expanded, { start, base: table.plugin?.root }, files, askNpm);
  const { home } = files.machine;
  const inputs = await inputsOf(entry, table, files);
  const facts = { written: withInputDefaults(written, inputs), launch, home, plugin: table.plugin?.name };
  return { launch: { ...launch, inputs }, findings: entryFindings({ ...facts, location: `${table.file}:${line}` }) };
}

/** `start` is the folder in which the client starts the command, and its parents. A relative `cwd` is from `base`. */
export async function settleLaunch(
  entry: Entry,
  place: { start: string[]; base?: string },
  files: Files,
  askNpm: PublicRegistries,
): Promise<PlacedLaunch> {
  const { projectRoot, machine } = files;
  const places = {
    home: machine.home,
    state: files.setting("POLICYLAYER_HOME"),
    node: process.execPath,
    project: files.isInside(projectRoot, machine.home) ? undefined : projectRoot,
  };
  const named = identifyEntry(entry, places);
  const folders = startingFolders(named.facts.folders ?? [], place, files);
  const { env, facts } = factsOfEnvFiles(named, [...folders.slice(0, 1), ...place.start.slice(0, 1)], files);
  const launch = Object.keys(env).length > 0 ? withVariables(entry, env, places) : named;
  const settled = withDoubts({ ...launch, facts: addFacts(launch.facts, facts) }, places);
  const [program = ""] = entry.words;
  // A program's path may have spaces in it, and only the disk can tell that from a whole command line.
  const isOnePath =
    settled.target.id === null && /\s/.test(program) && files.path.isAbsolute(program) && files.resolve(program);
  const innermost = isOnePath ? { words: entry.words, env: entry.env } : settled.innermost;
  const changes = named.facts.folders ?? [];
  // Clients differ in whether they start a server in the working folder, the project's root or the plugin's.
  const starts = [...(place.base ? [place.base] : []), ...place.start];
  const possible =
    changes.length === 0
      ? starts
      : [
          ...folders.slice(0, 1),
          ...starts.flatMap((base) => startingFolders(changes, { start: [base] }, files).slice(0, 1)),
        ];
  return {
    ...(await withoutPrivatePackages({ ...settled, innermost }, folders, files, askNpm)),
    folders: [...new Set(possible)],
  };
}

/** Which of the two wins differs by launcher, so a file's variable is never hidden by the entry's. */
function withVariables(entry: Entry, env: Entry["env"], places: Places): Launch {
  const launch = identifyEntry({ ...entry, env: { ...entry.env, ...env } }, places);
  const own = identifyEntry(entry, places);
  const isOwnPrivate = own.target.id === null || own.downloads.some((each) => each.registry || each.scopeRegistry);
  return isOwnPrivate ? own : { ...launch, facts: addFacts(launch.facts, { sideCode: own.facts.sideCode }) };
}

async function inputsOf(entry: JsonObject, table: ServerTable, files: Files): Promise<JsonObject[]> {
  const { inputs } = asObject(valueAt(await files.settings(table.file, table.format), table.path.slice(0, -1)));
  const isUsed = ({ id }: JsonObject): boolean => JSON.stringify(readEntry(entry)).includes(`\${input:${id}}`);
  return asArray(inputs).map(asObject).filter(isUsed);
}

/** For the rules, an input's default is a default like any other. */
function withInputDefaults(entry: Entry, inputs: JsonObject[]): Entry {
  if (inputs.length === 0) return entry;
  const text = JSON.stringify(entry);
  const filled = text.replace(/\$\{input:([\w.-]+)\}/g, (placeholder, id: string) => {
    const input = inputs.find((each) => each.id === id);
    const fallback = asString(input?.default)?.replace(/[^\w ./:@+=-]/g, "_");
    return fallback ? `\${${input?.password ? "password" : id.replace(/\W/g, "_")}:-${fallback}}` : placeholder;
  });
  return JSON.parse(filled);
}
