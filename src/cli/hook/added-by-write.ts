import type { Files } from "../../clients/files.ts";
import { type Addition, addedByText } from "./added-by-edit.ts";
import { configFiles, withText } from "./config-files.ts";
import type { ShellState } from "./shell-state.ts";
import type { ShellWrite } from "./shell-writes.ts";
import { CONFIG_ENDING } from "./shell-writes.ts";

const UNSEEN: Addition[] = [{ unseen: "unseen-edit" }];
/** A part of a path that only the shell can fill in. */
const OPEN_PART = /\$\([^)]*\)|`[^`]*`|\$\{[^}]*\}|\$(?:env:)?\w+|%\w+%|[*?]/;
const SERVER_TABLE = /mcp_?servers|context_servers/i;
/** Many programs have a file of such a name, so it points to a client only together with its folder. */
const COMMON_NAME = /^(?:settings|config|manifest|plugin|package)\.\w+$/;
const WRITING_CALL =
  /write|dump\(|\bcopy|\.replace\(|rename|\bmove\(|put_contents|appendFile|\bsave|open\([^)]{0,200},\s*(?:mode\s*=\s*)?["'](?:[wax>]|r\+)/i;

/** The servers that one write of a shell line may add. `line` is the whole line, for what a path leaves open. */
export async function addedByWrite(write: ShellWrite, shell: ShellState, line: string): Promise<Addition[]> {
  for (const path of shell.paths(write.path)) {
    const additions = await addedAt(path, write, shell, line);
    if (additions?.length) return additions;
  }
  return [];
}

/** Agents often edit a config with a few lines of Python. Which of its files a script writes cannot be told. */
export async function addedByScript(script: string, files: Files): Promise<Addition[]> {
  if (!WRITING_CALL.test(script.replace(/std(?:out|err)\.write/g, ""))) return [];
  return (await configFiles(files.machine)).some((config) => isNamedIn(script, config, files)) ? UNSEEN : [];
}

async function addedAt(
  path: string,
  write: ShellWrite,
  shell: ShellState,
  line: string,
): Promise<Addition[] | undefined> {
  const { files } = shell;
  if (OPEN_PART.test(path)) return (await mayBeConfig(path, write, files, line)) ? UNSEEN : [];
  if (write.fillsFolder) return (await configsUnder(path, files)).length > 0 && !isGeneral(path, files) ? UNSEEN : [];
  if (write.source !== undefined) return addedByCopy(path, write.source, /[\\/]$/.test(write.path), shell);
  if (!CONFIG_ENDING.test(path)) return undefined;
  const kept = (write.appends && files.text(path)) || "";
  return addedByText(path, write.text === undefined ? undefined : kept + write.text, files);
}

async function addedByCopy(
  path: string,
  written: string,
  isIntoFolder: boolean,
  shell: ShellState,
): Promise<Addition[] | undefined> {
  const { files } = shell;
  const { basename, join, relative } = files.path;
  const [source = written] = shell.paths(written);
  if (CONFIG_ENDING.test(path)) return addedByText(path, undefined, files);
  if (CONFIG_ENDING.test(join(path, basename(source)))) {
    // A copy into another folder is a backup, unless this project's clients or the user's read it there.
    const configs = await configsUnder(path, files, basename(source));
    return configs.some((config) => patternOf(join(path, basename(source))).test(config)) ? UNSEEN : [];
  }
  const isContent = /[\\/][.*]?$/.test(written);
  const folder = isContent ? source.replace(/\*$/, "") : source;
  const targets = [
    ...(isContent || !(isIntoFolder || files.resolve(path)) ? [path] : []),
    join(path, basename(source)),
  ];
  for (const target of targets) {
    const brings = (config: string): boolean => !!files.resolve(join(folder, relative(target, config)));
    const isUnknown = !files.resolve(folder) && !isGeneral(target, files) && !/.\.\w+$/.test(basename(source));
    if ((await configsUnder(target, files)).some((config) => isUnknown || brings(config))) return UNSEEN;
  }
  return [];
}

/** A folder that is not there yet is made to exist, since clients list their plugins' folders. */
async function configsUnder(folder: string, files: Files, newFile = "new"): Promise<string[]> {
  const added = files.path.join(folder, newFile);
  const configs = await configFiles(withText(files.machine, added, files.text(added) ?? ""));
  return configs.filter((config) => files.isInside(folder, config));
}

/** It holds clients' files among all else. */
function isGeneral(folder: string, files: Files): boolean {
  const isOwn = /^\./.test(files.path.basename(files.machine.cwd)) && folder === files.machine.cwd;
  return !isOwn && [files.machine.cwd, files.xdg(), files.app()].some((wide) => files.isInside(folder, wide));
}

async function mayBeConfig(
  path: string,
  { text, source, isGuess, fillsFolder }: ShellWrite,
  files: Files,
  line: string,
): Promise<boolean> {
  if (text === "") return false;
  if (SERVER_TABLE.test(text ?? "")) return true;
  const configs = await configFiles(files.machine);
  const full = source && !CONFIG_ENDING.test(path) ? `${path}/${files.path.basename(source)}` : path;
  const fitting = configs.filter((config) => [path, full].some((each) => patternOf(each).test(config)));
  // A glob names files that are there, and a variable names any: then the line must say which one is meant.
  if (!/[$`%]/.test(path)) return fitting.some((config) => files.resolve(config));
  const isBare = !/\.\w+$/.test(path);
  if (isBare && (isGuess || fillsFolder)) return false;
  // A config that the line only reads or copies says nothing of where it writes.
  const rest = isBare ? line.replace(/\b(?:cat|jq)\s[^;&\n]*>/g, "").replace(source ?? "", "") : line;
  const isIntoClient = isBare && full !== path && path.includes("/");
  return fitting.some((config) => isNamedIn(isIntoClient ? line : rest, config, files));
}

function isNamedIn(text: string, config: string, { path }: Files): boolean {
  const has = (name: string): boolean =>
    new RegExp(`(?<![\\w.-])${name.replace(/\W/g, "\\$&")}(?![\\w.-])`, "i").test(text);
  const name = path.basename(config);
  // `$CODEX_HOME` names `.codex` as well.
  const folder = path.basename(path.dirname(config)).replace(/\W/g, "");
  const namesFolder = new RegExp(`(?<![a-z])${folder}(?![a-z])`, "i").test(text);
  return has(name) && (!COMMON_NAME.test(name) || namesFolder || SERVER_TABLE.test(text));
}

function patternOf(path: string): RegExp {
  const fixed = path.split(new RegExp(OPEN_PART, "g")).slice(0, 6);
  const gap = /[$`%]/.test(path) ? ".*" : "[^\\\\/]*";
  return new RegExp(`^${fixed.map((part) => part.replace(/\W/g, "\\$&")).join(gap)}$`);
}
