import { codeEffect, processEffect, shellEffect } from "../../../effects/processes.ts";
import { secretEffect } from "../../../effects/secrets.ts";
import { hasInput } from "../../../effects/text.ts";
import { is, list, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";

const SHELLS =
  /^(?:os\.(?:system|popen)|subprocess\.get(?:status)?output|asyncio\.create_subprocess_shell|pexpect\.(?:run|spawn)|\w*\.exec_command|(?:fabric|invoke|asyncssh)\.(?:run|sudo|create_process)|\w*\.exec_run)$/;
const STARTS =
  /^(?:subprocess\.(?:run|call|check_call|check_output|Popen)|(?:anyio|trio)\.(?:run|open)_process|pty\.spawn)$/;
const EVALUATES =
  /^(?:\.(?:eval|exec)|builtins\.(?:eval|exec)|(?:pandas|numexpr)\.eval(?:uate)?|sympy\.(?:sympify|parse_expr)|runpy\.run_\w+|(?:pickle|dill|marshal)\.loads|yaml\.unsafe_load|(?:playwright|patchright|pyppeteer)\.evaluate\w*|\w*\.(?:execute_(?:async_)?script|run_cell)|code\.(?:push|run\w+)|jupyter_client\.execute\w*)$/;

export const processCalls: Table = (call) => {
  const key = keyOf(call);
  const command = call.argument(0, "args", "cmd", "command");
  const stdin = call.text(call.argument(-1, "input"));
  const throughShell = (value: Value | undefined) => call.forms(value, true).map((text) => shellEffect(text, stdin));
  if (key === "asyncio.create_subprocess_exec")
    return call.commands(list(call.call.args)).map((words) => processEffect(words));
  if (/^os\.(?:exec|spawn)v/.test(key))
    return call.commands(call.call.args.at(-1)).map((words) => processEffect(words));
  // GitPython turns `repo.git.log(…)` into that command.
  if (call.library === "git" && call.receiverName === "git")
    return call.commands(list(["git", call.name, ...call.call.args])).map((words) => processEffect(words));
  if (call.name === "communicate") return writtenToProcess(call);
  if (!SHELLS.test(key) && !STARTS.test(key)) return undefined;
  const isShell =
    SHELLS.test(key) || /^(?:anyio|trio)/.test(key) || optionsOf(call.argument(-1, "shell")).includes(true);
  return optionsOf(command).flatMap((option) =>
    isShell && !is(option, "list")
      ? throughShell(option)
      : call.commands(option).map((words) => processEffect(words, stdin)),
  );
};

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
  const variable = call.text(call.call.args[0]);
  const isRead = call.library === "os" && (call.name === "getenv" || call.receiverName === "environ");
  const effect = isRead ? secretEffect(variable) : undefined;
  return effect && [effect];
};

function keyOf({ library, name }: ExternalCall): string {
  return `${library}.${name}`;
}
