import type { JsonObject } from "../model/json.ts";
import type { Identified, Unidentified } from "../model/launch/launch.ts";
import type { Finding } from "../model/report.ts";
import type { Format, KeyPath } from "./documents/document.ts";
import type { Files } from "./files.ts";
import type { Plugin } from "./plugins/plugin.ts";
import type { PlacedLaunch } from "./read-launch.ts";

/** `local` is one person's settings for one project. */
export type Scope = "user" | "project" | "local" | "plugin" | "managed";

/** An agent client, described as data. To add one, write a module in `supported/` and list it in `list.ts`. Its rules are in `enforcement/`. */
export interface Client {
  id: string;
  name: string;
  /** Every place where it may keep servers, whether or not the file exists. An earlier table overrides a later one. */
  tables(files: Files): ServerTable[] | Promise<ServerTable[]>;
  /** Where it loads skills from. The first folder of a scope is the one to install into. */
  skillFolders?(files: Files): SkillFolder[] | Promise<SkillFolder[]>;
  /** Where it loads single files as it does skills: commands, prompts, workflows and agents. */
  commandFolders?(files: Files): SkillFolder[] | Promise<SkillFolder[]>;
  /** Folders, such as `.claude`, whose skills and commands it loads from any subfolder of the project. */
  loadsNested?: string[];
  /** Its plugins, for their skills, commands and hooks. Their servers are among `tables`. */
  plugins?(files: Files): Promise<Plugin[]>;
  /** The placeholders that it fills in from the environment. */
  variables?: VariableSyntax[];
  /** The field of an entry that switches it off. The client ignores any other, and starts the server. */
  offSwitch?: { disabled: true } | { enabled: false };
  /** An entry with no command or address adjusts the entry of that name in a later table. */
  mergesEntries?: boolean;
  /** It starts even the user's servers in the project's folder, where the project's `.npmrc` applies. */
  startsInProject?: boolean;
  /** How it writes a new entry, where that differs from `{command, args, env}` and `{url}`. */
  newEntry?(server: NewServer): JsonObject;
}

/** In order: `${NAME}` or `${NAME:-default}`, `$NAME`, `${env:NAME}` and `{env:NAME}`. */
export type VariableSyntax = "braced" | "bare" | "editor" | "template";

export type NewServer = { command: string; args: string[]; env?: Record<string, string> } | { url: string };

/** A value's place in a config file. */
export interface Place {
  file: string;
  format: Format;
  path: KeyPath;
  scope: Scope;
}

/** The place of a map of servers by name, or of a list of servers that carry their names. */
export interface ServerTable extends Place {
  /** New servers of this scope belong here. */
  primary?: boolean;
  /** If the key is missing, the servers may stand at the top of the file. */
  mayBeBare?: boolean;
  /** The place holds one entry and not a table. This is its name. */
  soleServer?: string;
  /** Its servers neither override nor are overridden by others of their name: a profile, an agent, another project. */
  separate?: boolean;
  /** The client may not load it here, as in a project that is not trusted, so it takes no other entry out of use. */
  mayBeSkipped?: boolean;
  /** When it holds servers, the client ignores every other table. */
  exclusive?: boolean;
  /** The folder of the project that it belongs to, where that is not this one. */
  project?: string;
  /** That folder is gone, though the client still remembers it. No rule can be written there. */
  isGone?: boolean;
  /** `id` is its key in the client's settings, such as `<plugin>@<marketplace>`. */
  plugin?: { name: string; root: string; id?: string };
  /** For servers that are switched off somewhere other than in their own entry. */
  isOff?(name: string, entry: JsonObject): boolean;
  /** The entry that the client makes of what is written there, where that is not an entry already. */
  entryOf?(written: JsonObject): JsonObject;
  /** Entries that are no servers, such as built-in extensions. */
  ignores?(entry: JsonObject): boolean;
}

export interface SkillFolder {
  folder: string;
  scope: Scope;
}

export interface ConfiguredServer extends Place {
  client: Client;
  /** Its config key. Rules bind to it, but it says nothing about what the server is. */
  name: string;
  line: number;
  table: ServerTable;
  /** As written, with its secrets. Never print, store or send it. */
  entry: JsonObject;
  /** The entry in an overriding file that adjusts this one, in clients that merge. */
  adjustedBy?: Place & { entry: JsonObject };
  target: Identified | Unidentified;
  /** All that is known of how it starts. It holds secrets, as the entry does. */
  launch?: PlacedLaunch;
  disabled: boolean;
  /** The file whose entry the client uses in place of this one. */
  overriddenBy?: string;
  /** That entry is this project's, so in other folders this one starts. */
  isOverriddenHere?: boolean;
  findings: Finding[];
}
