import { addFacts } from "./facts.ts";
import {
  type Launcher,
  type LaunchFacts,
  type Step,
  sideCodeOptions,
  unidentified,
  type Variables,
  wordSet,
} from "./launch.ts";
import { grammar, hasOption, readAssignments, readOptions, valuesOf } from "./options.ts";
import { isAbsolutePath, programName } from "./program-name.ts";
import { preparationFacts, substitutionFacts } from "./shell-code.ts";
import { type ShellCommand, splitShellLine } from "./shell-words.ts";

const KEYWORDS = wordSet("{ if then elif else and");
const SETTERS = wordSet("export set declare");
/** Commands that prepare for a server or tidy up after it. */
const HOUSEKEEPING =
  wordSet(`cd pushd popd set-location source . eval unset which echo printf true : exit wait sleep mkdir
  ulimit umask trap shopt chcp setlocal endlocal @echo test [ [[ } fi`);
const VERSION_MANAGERS = wordSet("nvm fnm conda mamba micromamba pyenv asdf mise");
const PIPE_FILTERS = wordSet("tee cat grep sed awk tr jq head logger");
/** Commands that may follow a server and are not one. Unlike housekeeping, they can do harm. */
const CLEANUP = /^(?:rm|del|kill|pkill|(?:docker|podman) (?:rm|stop|kill))(?: |$)/;
const START_UP_FILES = wordSet("--rcfile --init-file");
const POSIX_OPTIONS = grammar("-o -O --rcfile --init-file --command");
const POWERSHELL_VALUED = /^-(?:ex\w*|ep|w\w*|inputformat|outputformat|configurationname|settingsfile|version)$/i;

export const SHELLS: Record<string, Launcher> = {
  ...Object.fromEntries(
    ["sh", "bash", "zsh", "dash", "ash", "ksh", "tcsh", "fish", "nu"].map((name) => [name, posixShell]),
  ),
  cmd: windowsShell,
  "%comspec%": windowsShell,
  powershell: powerShell,
  pwsh: powerShell,
};

/** Finds the server in a shell line: the last command that is not housekeeping. `parameters` start at `$0`. */
export function readScript(script: string, env: Variables, parameters: string[] = []): Step {
  const commands = splitShellLine(script).map((command) => ({
    ...command,
    words: command.words.flatMap((word) => fillParameter(word, parameters)),
  }));
  return serverAmong(commands, env);
}

function serverAmong(commands: ShellCommand[], env: Variables): Step {
  const exported = { ...env };
  const programs: string[][] = [];
  const facts: LaunchFacts = {};
  let fallbacks = 0;
  let previousRan = false;
  for (const { after, words } of commands) {
    const command = KEYWORDS.has(words[0] ?? "") ? words.slice(1) : words;
    const isSetter = SETTERS.has(programName(command[0] ?? ""));
    const assigned = readAssignments(isSetter ? command.slice(1).filter((word) => !word.startsWith("-")) : command);
    const sets = isSetter || assigned.rest.length === 0;
    const runs = !sets && !isHousekeeping(assigned.rest);
    if (!sets && !runs) addFacts(facts, preparationFacts(assigned.rest));
    if (sets) Object.assign(exported, assigned.env);
    if (runs && after === "||" && previousRan) fallbacks++;
    else if (runs) programs.push(command);
    previousRan = runs;
  }
  const words = programs.findLast((program) => !CLEANUP.test(program.slice(0, 2).join(" ")));
  if (!words) return unidentified("local");
  for (const command of commands) addFacts(facts, substitutionFacts(command));
  return {
    inner: { words, env: exported },
    facts: addFacts(facts, { runsOtherCommands: programs.length + fallbacks > 1 }),
  };
}

function isHousekeeping([program = "", action = ""]: string[]): boolean {
  const name = programName(program);
  if (VERSION_MANAGERS.has(name)) return !["exec", "run", "x"].includes(action);
  return HOUSEKEEPING.has(name) || PIPE_FILTERS.has(name);
}

function fillParameter(word: string, parameters: string[]): string[] {
  if (parameters.length === 0) return [word];
  if (/^\$\{?[@*]\}?$/.test(word)) return parameters.slice(1);
  return [(/^\$\d$/.test(word) ? parameters[Number(word[1])] : undefined) ?? word];
}

function posixShell(args: string[], env: Variables): Step {
  const { options, operands } = readOptions(args, POSIX_OPTIONS);
  const [script, ...parameters] = [...valuesOf(options, "--command"), ...operands];
  if (script === undefined || !hasOption(options, "-c", "--command")) return unidentified("local");
  const step = readScript(script, env, parameters);
  return { ...step, facts: addFacts({ sideCode: sideCodeOptions(options, START_UP_FILES) }, step.facts) };
}

function windowsShell(args: string[], env: Variables): Step {
  const start = args.findIndex((word) => /^\/{1,2}[ck](?:\s|$)/i.test(word));
  if (start < 0) return unidentified("local");
  const attached = args[start]?.replace(/^\S+\s*/, "");
  const [first = "", ...rest] = [...(attached ? [attached] : []), ...args.slice(start + 1)];
  // `@` only keeps the command from being echoed, and cmd finds a program whose path has spaces without quotes.
  return readJoined(
    [first.replace(/^@/, "").replace(/^[a-z]:\\[^"&|]*?\.(?:cmd|exe)(?= )/i, '"$&"'), ...rest],
    env,
    /^[^\s?]*[&|]\S*$/,
  );
}

function powerShell(written: string[], env: Variables): Step {
  const args = written.map((word) => word.replace(/\$env:(\w+) *= */gi, "export $1=").replace(/^& *\{(.*)\}$/s, "$1"));
  for (let at = 0; at < args.length; at++) {
    const word = args[at]?.replace(/^\/(?=\w+$)/, "-") ?? "";
    if (/^-c(?:om\w*)?$/i.test(word)) return readJoined(args.slice(at + 1), env);
    if (/^-f(?:ile)?$/i.test(word)) return { inner: { words: args.slice(at + 1), env } };
    if (/^-e(?:c|n\w*)?$/i.test(word)) return unidentified("hidden");
    if (!word.startsWith("-")) return readJoined(args.slice(at), env);
    if (POWERSHELL_VALUED.test(word)) at++;
  }
  return unidentified("local");
}

/**
 * Windows shells and `wsl` take the rest of the command line as their script, however it was split into arguments.
 * A client quotes no argument that has no space, so `chains` finds one in which the shell sees a further command.
 */
export function readJoined(words: string[], env: Variables, chains = /^[^\s?]*(?:[&|]|\$\(|;(?![\w ]+=|$))\S*$/): Step {
  const isScript = (word: string, at: number): boolean =>
    /^(?:&&?|\|\|?|;)$/.test(word) || (at === 0 && (words.length === 1 || !isAbsolutePath(word)));
  const line = words.map((word, at) => (isScript(word, at) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
  // `cmd /s /c "npx x"` wraps the whole script in one more pair of quotes.
  const step = readScript(line.replace(/^"([^"\\/]+\s[^"]*|".*)"$/s, "$1"), env);
  const runsOtherCommands = words.some((word, at) => !isScript(word, at) && chains.test(word));
  return { ...step, facts: addFacts({ runsOtherCommands }, step.facts) };
}
