import type { Target } from "../identifier.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

/** A program with its arguments, and the variables that its entry sets for it. */
export interface Command {
  words: string[];
  env: Variables;
  /** The first word is the path of a file that is no launcher. */
  isOwnProgram?: boolean;
}

export interface Identified extends Target {
  /** For a package with no exact `version`: the range or tag that its runner resolves. */
  range?: string;
  /** For an endpoint: its address without credentials, query or fragment. The path may still be a secret. */
  url?: string;
  doubt?: Doubt;
  /** Its installer passes over releases that are newer than this date, or younger than this age, such as `7 days`. */
  cutoff?: string;
  /** The program that the entry names beside its package. Its runner takes any other from the PATH. Never shown or sent. */
  program?: string;
}

/** Why a target's record may not describe all that runs. */
export const DOUBTS = {
  version: "Its version is chosen by a variable or a setting that cannot be resolved here. Pin an exact version.",
  replaced: "Its entry may run other code in the server's place, and the record says nothing of that code.",
  skill: "It is started as a server, but only a skill was found in it, so its tools are not known.",
  sideCode: "Its entry also runs other code, which was not read.",
} as const;
export type Doubt = keyof typeof DOUBTS;

/** Something local, private or hidden. The reason is our own words and repeats nothing from the entry. */
export interface Unidentified {
  id: null;
  reason: string;
  /** What a private package, image or endpoint is called. It is only ever matched against a company's own records. */
  internal?: Identified;
  /** For a private package: the addresses of the indexes that may supply it. They may hold secrets. */
  indexes?: string[];
}

/** What was learnt on the way to the target. It holds config values, so it is judged and never shown. */
export interface LaunchFacts {
  /** The name of a local program. */
  program?: string;
  /** The arguments that the server itself receives. */
  args?: string[];
  /** The package that carries the connection to an endpoint. */
  bridge?: Target;
  container?: { options: Option[]; env: Variables };
  /** The entry does more than prepare for the server and start it. */
  runsOtherCommands?: boolean;
  /** What loads code beside the server or in its place, in our own words: "the variable NODE_OPTIONS". */
  sideCode?: string[];
  /** Whether that code may run in the server's place. */
  replaced?: boolean;
  /** Files that the launch reads variables from, as written. */
  envFiles?: string[];
  /** A shell reads one of them, and so runs any command in it. */
  sourcesEnvFile?: boolean;
  /** The folders that it changes to, in order and as written. */
  folders?: string[];
  /** The Python project in whose environment it runs, from the last of `folders`. */
  project?: string;
  /** Programs, and folders searched for code, that it names by a path. In the wrong place they are anyone's code. */
  codePaths?: CodePath[];
  /** Its version is that of a copy that is installed, and not one that the entry names. */
  isInstalled?: boolean;
  /** Its paths are those of a container or of WSL, not of this disk. */
  hasOwnDisk?: boolean;
}

export interface CodePath {
  path: string;
  /** What names it, in our own words. */
  via: string;
  /** A cache is often moved to the temporary folder, to cure a fault of permissions. */
  mayBeTemporary?: boolean;
}

export interface Option {
  name: string;
  value?: string;
}

/** A package that the command fetches. Settings outside the entry may send its installer to a private index. */
export interface Download {
  /** `uv` runs in a project and reads its settings, which `uvx` does not. */
  installer: "npm" | "yarn" | "bun" | "uv" | "uvx" | "pip";
  name: string;
  /** The npm registries that the entry itself names: for every package, and for this one's scope. */
  registry?: string;
  scopeRegistry?: string;
  /** Whether a copy that is installed is run instead, if it fits. */
  prefersInstalled?: boolean;
  /** It asks for `@latest` in so many words, which no installed copy and no default tag overrides. */
  wantsLatest?: boolean;
}

/** One layer peeled off a command: the target, or the command inside. */
export type Step = ({ target: Identified | Unidentified } | { inner: Command }) & {
  facts?: LaunchFacts;
  download?: Download;
};

/** Reads the command of one program. `args` leaves out the program's name. */
export type Launcher = (args: string[], env: Variables) => Step;

export const REASONS = {
  local: "It is a local program or script.",
  privateHost: "Its host is local or private.",
  privateIndex: "It comes from a private package index.",
  variable: "It is named by a variable or a command whose value is not known here.",
  otherForge: "It comes from a repository or download that has no public record.",
  otherEcosystem: "It comes from a package index that is not covered.",
  hidden: "Its launcher chooses the server when it runs.",
  elsewhere: "It runs inside another machine or a running container.",
  unknownOption: "Its launcher has an option that is not recognised, so the target is uncertain.",
  noCommand: "Its entry has no command or address: an extension may supply the server.",
  secret: "What stands in the place of its name may be a secret, so it is neither shown nor looked up.",
  unreadable: "Its launch line names no valid package, image or address.",
} as const;

export function unidentified(reason: keyof typeof REASONS): { target: Unidentified } {
  return { target: { id: null, reason: REASONS[reason] } };
}

export function keptPrivate(
  reason: "privateHost" | "privateIndex",
  named: Identified | Unidentified,
  indexes?: string[],
): Unidentified {
  return { ...unidentified(reason).target, ...(named.id !== null && { internal: named, indexes }) };
}

/** What an entry starts, by its public name or its private one. */
export function namedBy(target: Identified | Unidentified): Identified | undefined {
  return target.id === null ? target.internal : target;
}

/** For a name that failed validation: says whether a placeholder is to blame. */
export function invalidName(name: string): { target: Unidentified } {
  return unidentified(/[$`{]|%\w+%/.test(name) ? "variable" : "unreadable");
}

/** For an option or a setting that loads code, if any of these is there. */
export function sideCodeOptions(options: Option[], names: ReadonlySet<string>): string[] {
  return options.flatMap(({ name }) => (names.has(name) ? `the option ${name}` : []));
}

/** A set written as one string of words. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
