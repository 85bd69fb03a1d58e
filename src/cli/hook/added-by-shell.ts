import { statSync } from "node:fs";
import type { Files } from "../../clients/files.ts";
import { findServers } from "../../clients/find-servers.ts";
import { settleLaunch } from "../../clients/read-launch.ts";
import { claudeDesktop } from "../../clients/supported/claude-desktop.ts";
import { asObject, asString, tryParseJson } from "../../model/json.ts";
import { entryAddedBy } from "../../model/launch/added-entry.ts";
import { localReader } from "../../model/launch/local-program.ts";
import { programName } from "../../model/launch/program-name.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { askNpmOnce } from "../stack/find-items.ts";
import { approvesUnasked, installsUnseen } from "./add-commands.ts";
import { type Addition, additionsOf, OTHER_PROGRAMS } from "./added-by-edit.ts";
import { addedByScript, addedByWrite } from "./added-by-write.ts";
import { writtenByRevision } from "./git-revisions.ts";
import { type Invocation, invocationsIn, withoutPrefixes } from "./invocations.ts";
import { ShellState } from "./shell-state.ts";
import { filesWrittenBy, isInterpreter } from "./shell-writes.ts";

const RUNS_SCRIPT = /^(?:(?:ba|z|da)?sh|source|\.)$/;
const LARGEST_SCRIPT = 2 ** 16;
const DEEPEST_SCRIPT = 3;

/** The servers that a shell line would add, through a client's own command or by writing its config. Nothing is run. */
export function addedByShell(line: string, start: Files): Promise<Addition[]> {
  return addedByLine(line, new ShellState(start), 0);
}

async function addedByLine(line: string, shell: ShellState, depth: number): Promise<Addition[]> {
  const additions: Addition[] = [];
  const read = (word: string): string => scriptText(word, shell);
  for (const whole of invocationsIn(line)) {
    const invocation = { ...whole, words: withoutPrefixes(shell.follow(whole.words)) };
    additions.push(...(await addedByCommand(whole, shell.files)));
    const writes = [...filesWrittenBy(invocation, read), ...writtenByRevision(invocation.words, shell)];
    for (const write of writes) additions.push(...(await addedByWrite(write, shell, line)));
    if (depth < DEEPEST_SCRIPT) additions.push(...(await addedByProgram(invocation, shell, depth)));
  }
  // PowerShell calls .NET with no program to look at.
  if (/File\]::\w/i.test(line)) additions.push(...(await addedByScript(line, shell.files)));
  // One cause is enough, however many commands share it.
  const causes = additions.map((addition) => ("unseen" in addition ? addition.unseen : undefined));
  return additions.filter((_, at) => causes[at] === undefined || causes.indexOf(causes[at]) === at);
}

/** For a script that is written in the line, or kept in a small file. */
async function addedByProgram(
  { words, input = "" }: Invocation,
  shell: ShellState,
  depth: number,
): Promise<Addition[]> {
  const [program = "", ...args] = words;
  const task = localReader(words)?.(args);
  if (task?.kind === "task") {
    const { scripts } = asObject(tryParseJson(scriptText(`${task.folder ?? "."}/package.json`, shell)));
    return addedByLine(asString(asObject(scripts)[task.name]) ?? "", shell, depth + 1);
  }
  const isShell = RUNS_SCRIPT.test(programName(program));
  if (!isShell && !isInterpreter(program) && !program.includes("/")) return [];
  const file =
    isShell || isInterpreter(program)
      ? args.find((word) => (isShell ? /^[^-\s]\S*$/ : /^[^-\s]\S*\.\w+$/).test(word))
      : program;
  const text = file === undefined ? "" : scriptText(file, shell);
  if (isShell || /\.sh$/.test(program) || /^#!.*sh\b/.test(text)) return addedByLine(text, shell, depth + 1);
  return addedByScript([...args, input, text].join("\n"), shell.files);
}

function scriptText(word: string, shell: ShellState): string {
  const [path = ""] = shell.paths(word);
  try {
    const stats = statSync(path);
    return (stats.isFile() && stats.size <= LARGEST_SCRIPT && shell.files.text(path)) || "";
  } catch {
    return "";
  }
}

async function addedByCommand({ words }: Invocation, files: Files): Promise<Addition[]> {
  if (approvesUnasked(words)) return [{ unseen: "approval" }];
  if (installsUnseen(words)) return [{ unseen: "installer" }];
  const entry = entryAddedBy(words);
  if (!entry) return [];
  const askNpm = askNpmOnce(files);
  if (entry === "from-claude-desktop") {
    const servers = await findServers(files, { clients: [claudeDesktop], askNpm });
    return servers.flatMap(additionsOf);
  }
  const { target, facts } = await settleLaunch(readEntry(entry), { start: files.projectFolders }, files, askNpm);
  return target.id !== null && (target.doubt || facts.runsOtherCommands) ? [target, OTHER_PROGRAMS] : [target];
}
