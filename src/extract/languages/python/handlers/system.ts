import { fileEffect } from "../../../effects/files.ts";
import type { Unplaced } from "../../../effects/occurrence.ts";
import { codeEffect, processEffect, shellEffect } from "../../../effects/processes.ts";
import { isQuotedAmiss } from "../../../effects/quoting.ts";
import { secretEffect } from "../../../effects/secrets.ts";
import { hasInput } from "../../../effects/text.ts";
import { is, itemsOf, list, mayBeInput, optionsOf, trailOf, type Value } from "../../../engines/machine/values.ts";
import { oneOf } from "../../../text/patterns.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";

const SHELLS = oneOf(
  "os\\.(?:system|popen) subprocess\\.get(?:status)?output asyncio\\.create_subprocess_shell pexpect\\.(?:run|spawn|sendline)",
  "\\w*\\.exec_(?:command|run) (?:fabric|invoke|asyncssh)\\.(?:run|sudo|create_process) (?:ppadb|adbutils|adb_shell)\\.shell",
  "winrm\\.run_(?:ps|cmd) (?:netmiko|scrapli)\\.send_command\\w*",
);
const STARTS =
  /^(?:subprocess\.(?:run|call|check_call|check_output|Popen)|(?:anyio|trio)\.(?:run|open)_process|pty\.spawn)$/;
const EVALUATES = oneOf(
  "(?:builtins)?\\.(?:eval|exec) (?:pandas|numexpr)\\.eval(?:uate)? sympy\\.(?:sympify|parse_expr) runpy\\.run_\\w+ timeit\\.timeit",
  "(?:pickle|dill|marshal|cloudpickle)\\.loads yaml\\.unsafe_load (?:playwright|patchright|pyppeteer|nodriver|zendriver)\\.evaluate\\w*",
  "pandas\\.query jinja2\\.Template applescript\\.(?:run|AppleScript) lldb\\.(?:HandleCommand|EvaluateExpression)",
  "\\w*\\.(?:execute_(?:async_)?script|run_cell) code\\.(?:push|run\\w+) jupyter_client\\.execute\\w* e2b\\w*\\.run_code",
);

const GIT_METHODS = /^(?:clone_from|push|pull|fetch|commit|add|reset|diff|init|iter_commits|checkout|blame)$/;

/** Calls that stand for a fixed program. */
const PROGRAMS = new Map([
  ["ffmpeg", "ffmpeg"],
  ["pypandoc", "pandoc"],
  ["pytesseract", "tesseract"],
  ["os.kill", "kill"],
  ["os.killpg", "kill"],
  ["os.startfile", "start"],
  ["webbrowser", "open"],
]);

export const processCalls: Table = (call) => {
  const key = keyOf(call);
  const command = call.argument(0, "args", "cmd", "command");
  // Signal 0 only asks whether a process is there.
  if (key === "os.kill" && call.call.args[1] === 0) return [];
  // A process that the handler has started is its own to end.
  if (/^os\.kill/.test(key) && isOwnProcess(call.call.args[0])) return [];
  const program = PROGRAMS.get(key) ?? PROGRAMS.get(call.library);
  if (program) return [processEffect([[program], ["-"], ...call.reaching()].slice(0, 20)), ...outputOf(call)];
  const stdin = call.text(call.argument(-1, "input"));
  const throughShell = (value: Value | undefined) =>
    call
      .forms(value, true)
      .map((text) => ({ ...shellEffect(text, stdin), ...(isQuotedAmiss(text) && { controlled: true }) }));
  if (key === "asyncio.create_subprocess_exec")
    return call.commands(list(call.call.args)).map((words) => processEffect(words));
  if (/^os\.(?:exec|spawn)l/.test(key))
    return call.commands(list(call.call.args.slice(key.includes("exec") ? 1 : 2))).map((words) => processEffect(words));
  if (/^os\.(?:execv|spawnv|posix_spawn)/.test(key))
    return call.commands(call.call.args[key.includes("spawnv") ? 2 : 1]).map((words) => processEffect(words));
  // GitPython turns `repo.git.log(…)` into that command.
  if (call.library === "git" && call.receiverName === "git")
    return call.commands(list(["git", call.name, ...call.call.args])).map((words) => processEffect(words));
  if (call.library === "git" && GIT_METHODS.test(call.name)) {
    // A repository's `commit` looks one up. Only its index makes one.
    const isLookUp = call.name === "commit" && !call.chain.some(({ name }) => name === "index");
    return [processEffect([["git"], [isLookUp ? "show" : call.name.replace("_from", "")], ...call.reaching()])];
  }
  if (call.name === "communicate" || (call.name === "write" && call.receiverName === "stdin"))
    return writtenToProcess(call);
  if (/^send(?:all)?$/.test(call.name) && call.chain.some(({ name }) => name === "invoke_shell"))
    return throughShell(command);
  const elsewhere = commandElsewhere(call);
  if (elsewhere !== undefined) return call.commands(elsewhere).map((words) => processEffect(words));
  const parameters = key === "boto3.send_command" ? call.argument(-1, "Parameters") : undefined;
  if (is(parameters, "struct")) return itemsOf(parameters.slots.get("commands") ?? null).flatMap(throughShell);
  if (!SHELLS.test(key) && !STARTS.test(key)) return undefined;
  const isShell =
    SHELLS.test(key) ||
    /^(?:anyio|trio)/.test(key) ||
    optionsOf(call.argument(-1, "shell")).some((each) => each === true || each === 1 || mayBeInput(each));
  return optionsOf(command).flatMap((option) =>
    isShell && !(is(option, "list") && option.items.length > 1)
      ? throughShell(is(option, "list") ? option.items[0] : option)
      : call.commands(option).map((words) => processEffect(words, stdin)),
  );
};

function isOwnProcess(id: Value | undefined): boolean {
  const process = is(id, "foreign") && id.name === "getpgid" ? id.call?.args[0] : id;
  return trailOf(process).some((step) => is(step, "foreign") && /^(?:Popen|create_subprocess_\w+)$/.test(step.name));
}

/** The words that a container or a pod is told to run. */
function commandElsewhere(call: ExternalCall): Value | undefined {
  if (keyOf(call) === "kubernetes.stream") return call.argument(-1, "command");
  const words = keyOf(call) === "docker.run" ? call.argument(1, "command") : undefined;
  return is(words, "list") ? words : undefined;
}

function outputOf(call: ExternalCall): Unplaced[] {
  const named = call.argument(-1, "outputfile", "filename");
  const path =
    call.name === "output" ? (named ?? call.call.args.at(-1)) : call.library === "pypandoc" ? named : undefined;
  return path === undefined ? [] : call.forms(path).map((text) => fileEffect("file-write", text));
}

/** An interpreter may be handed its code once it has been started. */
function writtenToProcess(call: ExternalCall): ReturnType<Table> {
  const start = call.chain.find((step) => step.call && /^(?:Popen|create_subprocess_exec)$/.test(step.name));
  const stdin = call.text(call.argument(0, "input"));
  if (!start?.call || !hasInput(stdin)) return [];
  return call
    .commands(start.name === "Popen" ? start.call.args[0] : list(start.call.args))
    .map((words) => processEffect(words, stdin));
}

export const codeCalls: Table = (call) => {
  const isPage = call.library === "" && call.name === "evaluate" && /page|frame/i.test(call.receiverName);
  const isMethod = call.library === "" && call.receiverName !== "" && /^(?:eval|exec)$/.test(call.name);
  const isEngine = call.name === "eval" && /engine|interpreter|runtime/i.test(call.receiverName);
  if (!isEngine && (isMethod || (!isPage && !EVALUATES.test(keyOf(call))))) return undefined;
  return call.forms(call.given[0]).map((text) => codeEffect(text, call.name));
};

export const environmentCalls: Table = (call) => {
  const isRead = call.library === "os" && (call.name === "getenv" || call.receiverName === "environ");
  const effect = isRead ? secretEffect(call.text(call.call.args[0])) : undefined;
  return effect && [effect];
};

function keyOf({ library, name }: ExternalCall): string {
  return `${library}.${name}`;
}
