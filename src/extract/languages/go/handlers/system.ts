import { fileEffect } from "../../../effects/files.ts";
import { codeEffect, processEffect, shellEffect } from "../../../effects/processes.ts";
import { secretEffect } from "../../../effects/secrets.ts";
import { hasInput } from "../../../effects/text.ts";
import { is, itemsOf, list, mapOptions, optionsOf, trailOf, type Value } from "../../../engines/machine/values.ts";
import type { Table } from "../../common/handlers/external-call.ts";
import { MAKES_TEMPORARY } from "../../common/handlers/texts.ts";

const RUNS = /^(?:Run|Start|Output|CombinedOutput)$/;
const INTERPRETERS = /goja|otto|v8go|yaegi|gopher-lua|starlark|tengo|chromedp|go-rod|playwright/;
const EVALUATES = /^(?:Run(?:String|Script)|(?:Must)?Eval(?:uate)?(?:AsDevTools)?|DoString|ExecFile)$/;
const FILES = new Map<string, [kind: Parameters<typeof fileEffect>[0], path: number]>([
  ["ReadFile", ["file-read", 0]],
  ["Open", ["file-read", 0]],
  ["WriteFile", ["file-write", 0]],
  ["Create", ["file-write", 0]],
  ["Truncate", ["file-write", 0]],
  ["Chmod", ["file-write", 0]],
  ["Rename", ["file-write", 1]],
  ["Symlink", ["file-write", 1]],
  ["Remove", ["file-delete", 0]],
  ["RemoveAll", ["file-delete", 0]],
]);

export const processCalls: Table = (call) => {
  const {
    name,
    library,
    call: { args, receiver },
  } = call;
  if (library.endsWith("/ssh") && RUNS.test(name)) return call.forms(args[0], true).map((text) => shellEffect(text));
  if (name === "StartProcess" || (library === "syscall" && /Exec$/.test(name)))
    return call.commands(args[1]).map((words) => processEffect(words));
  const inContainer =
    name === "ContainerExecCreate" ? optionsOf(args[2]).find((each) => is(each, "struct")) : undefined;
  if (inContainer) return call.commands(inContainer.slots.get("Cmd")).map((words) => processEffect(words));
  if (library !== "os/exec") return undefined;
  // A command may be written out, or given more arguments once it is made.
  const listed =
    RUNS.test(name) && (is(receiver, "struct") || is(receiver, "foreign")) ? receiver.slots?.get("Args") : undefined;
  if (listed !== undefined) return call.commands(withOriginal(listed)).map((words) => processEffect(words));
  if (name.startsWith("Command"))
    return call.commands(list(args.slice(name === "Command" ? 0 : 1))).map((words) => processEffect(words));
  // An interpreter may be handed its code on standard input.
  const command = RUNS.test(name) && is(receiver, "foreign") ? receiver : undefined;
  const stdin = call.text(command?.slots?.get("Stdin"));
  const words = command?.call?.args.slice(command.name === "Command" ? 0 : 1);
  return words && hasInput(stdin) ? call.commands(list(words)).map((each) => processEffect(each, stdin)) : undefined;
};

/** `append(command.Args, …)` opens with the words that the command was made with. */
function withOriginal(words: Value): Value {
  return mapOptions(words, (option) => {
    const [first, ...rest] = itemsOf(option);
    const made = trailOf(first).find((step) => is(step, "foreign") && step.call && step.name.startsWith("Command"));
    return is(made, "foreign") && made.call
      ? list([...made.call.args.slice(Number(made.name !== "Command")), ...rest])
      : option;
  });
}

export const codeCalls: Table = (call) =>
  INTERPRETERS.test(call.library) && EVALUATES.test(call.name)
    ? call.forms(call.call.args[0]).map((text) => codeEffect(text, call.name))
    : undefined;

export const fileCalls: Table = (call) => {
  const {
    name,
    library,
    chain,
    call: { args },
  } = call;
  // A temporary file is the handler's own, in whichever folder it is made.
  if (MAKES_TEMPORARY.test(name)) return [];
  const opened = name.startsWith("Write")
    ? chain.find((step) => step.call && /^(?:Create(?:Temp)?|OpenFile|TempFile)$/.test(step.name))
    : undefined;
  // An archive's entry is made by a method of the same name.
  if (opened?.origin.startsWith("archive/")) return [];
  if (opened)
    return [
      fileEffect(
        "file-write",
        call.text(MAKES_TEMPORARY.test(opened.name) ? opened : opened.call?.args[0]),
        call.text(args[0]),
      ),
    ];
  if (
    !/^(?:os|io\/ioutil)$|afero/.test(library) ||
    chain.some((step) => step.call && step.name !== "OpenRoot" && library === "os")
  )
    return undefined;
  const isWritten = optionsOf(args[1]).some(
    (flag) => is(flag, "foreign") && /^O_(?:WRONLY|RDWR|CREATE|APPEND)$/.test(flag.name),
  );
  if (/^(?:Getenv|LookupEnv)$/.test(name)) {
    const effect = secretEffect(call.text(args[0]));
    return effect && [effect];
  }
  if (name.startsWith("Mkdir") && name !== "MkdirTemp") return call.makingFolder(args[0]);
  const [kind, position = 0] =
    name === "OpenFile" ? ([isWritten ? "file-write" : "file-read"] as const) : (FILES.get(name) ?? []);
  return (
    kind &&
    call.forms(args[position]).map((path) => fileEffect(kind, path, name === "WriteFile" ? call.text(args[1]) : []))
  );
};
