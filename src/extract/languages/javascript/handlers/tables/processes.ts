import { fileEffect } from "../../../../effects/files.ts";
import type { Unplaced } from "../../../../effects/occurrence.ts";
import { processEffect, shellEffect } from "../../../../effects/processes.ts";
import { isQuotedAmiss } from "../../../../effects/quoting.ts";
import { splitText, type Text } from "../../../../effects/text.ts";
import { chainOf } from "../../../../engines/javascript/evaluate/schema-shape.ts";
import {
  Closure,
  Joined,
  oneOf,
  presentOptions,
  Unknown,
  type Value,
} from "../../../../engines/javascript/evaluate/values.ts";
import { oneOf as oneOfNames } from "../../../../text/patterns.ts";
import { textOf, textsOf, wordListsOf } from "../texts.ts";
import { type ExternalCall, isOptions, optionOf, type Table } from "./table.ts";

type Form = "shell" | "words" | "line" | "list" | "script";

/** How each function takes its command: as a shell's line, a program and its words, a line without a shell, or one list. */
const STARTERS: [library: RegExp, name: RegExp, form: Form][] = [
  [/^(?:child_process|shelljs|ssh2|simple-ssh|child-process-promise|sudo-prompt)$/, /^exec(?:Sync)?$/, "shell"],
  [/^node-ssh$/, /^exec(?:Command)?$/, "shell"],
  [/^(?:e2b|@e2b\/.*)$/, /^run$/, "shell"],
  [/^(?:child_process|child-process-promise|node-pty)$/, /^(?:execFile|spawn)(?:Sync)?$/, "words"],
  [/^child_process$/, /^fork$/, "script"],
  [/^execa$/, /^(?:execaC|c)ommand(?:Sync)?$/, "line"],
  [
    /^(?:execa|cross-spawn|nano-spawn|tinyexec|spawn-rx)$/,
    /^(?:|default|execa(?:Sync)?|sync|spawn(?:Promise)?|x|exec)$/,
    "words",
  ],
  [/^(?:Bun|bun)$/, /^spawn(?:Sync)?$/, "list"],
  [/^Deno$/, /^Command$/, "words"],
];
const APPLE_SCRIPTS = /^(?:run-applescript|run-jxa|applescript|node-osascript)$/;
const GIT_COMMANDS = oneOfNames(
  "status log diff show add commit push pull fetch clone merge rebase reset revert clean rm checkout branch stash tag",
  "init branchLocal tags revparse getRemotes stashList diffSummary checkoutLocalBranch",
);

export const processCalls: Table = (call) => {
  const { run, library, name, args, chain } = call;
  if (library === "simple-git") return gitEffects(call);
  if (APPLE_SCRIPTS.test(library) && !name.startsWith("execFile") && !(args[0] instanceof Closure))
    return [processEffect([["osascript"], ["-e"], textOf(run, args[0])])];
  if (library === "process" && name === "kill" && call.hasInput && args[1] !== 0)
    return [processEffect([["kill"], textOf(run, args[0])])];
  if (library === "open" && args.length > 0 && !chain.some((link) => link.args))
    return [processEffect([["open"], textOf(run, args[0])])];
  if (library === "fluent-ffmpeg") return ffmpegEffects(call);
  const inContainer = commandInContainer(call);
  if (inContainer) return wordListsOf(run, inContainer).map((words) => processEffect(words));
  if (library === "@aws-sdk/client-ssm" && name === "SendCommandCommand") {
    const lines = optionOf(call, [optionOf(call, args, "Parameters")], "commands");
    return wordListsOf(run, lines, "shell").flatMap((list) => list.map((line) => shellEffect(line)));
  }
  const form = formOf(library, name);
  if (form) return startEffects(call, form, args, textOf(run, optionOf(call, args, "input")));
  if (/^(?:write|end)$/.test(name)) return stdinEffects(call, chain, textOf(run, args[0], "shell"));
  const sink = /^pipe(?:line)?$/.test(name)
    ? args.find((each) => each instanceof Unknown && each.name === "stdin")
    : undefined;
  if (!(sink instanceof Unknown)) return undefined;
  // A stream carries what it was made from.
  const links = [...chain, ...args.flatMap((each) => (each instanceof Unknown && each !== sink ? chainOf(each) : []))];
  const sources = links.flatMap((link) => link.args ?? []);
  return stdinEffects(
    call,
    chainOf(sink),
    sources.flatMap((source) => wordListsOf(run, source, "shell").flat(2)),
  );
};

/** What is written to a running program counts as its input, even if it was started before this call. */
function stdinEffects(call: ExternalCall, chain: Unknown[], stdin: Text): Unplaced[] | undefined {
  const formOfLink = ({ origin, name }: Unknown): Form | undefined => formOf(origin ?? call.library, name ?? "");
  const started = chain.find((link) => link.args && formOfLink(link));
  const form = started && formOfLink(started);
  return form && startEffects(call, form, started.args ?? [], stdin);
}

function commandInContainer(call: ExternalCall): Value {
  const { library, name, args } = call;
  if (library === "@kubernetes/client-node" && name === "exec") return args[3];
  return library === "dockerode" ? optionOf(call, args, "Cmd") : undefined;
}

function formOf(library: string, name: string): Form | undefined {
  return STARTERS.find(([libraries, names]) => libraries.test(library) && names.test(name))?.[2];
}

function startEffects(call: ExternalCall, form: Form, [first, second, third]: Value[], stdin: Text): Unplaced[] {
  const { run } = call;
  const line = form === "words" && !optionOf(call, [second, third], "shell") ? lineSplitInto(first) : undefined;
  if (line) return startEffects(call, "line", [line], stdin);
  const hasShell =
    form === "shell" ||
    presentOptions(optionOf(call, [second, third], "shell")).some((shell) => shell !== false && !isPlatformTest(shell));
  const reader = hasShell ? "shell" : "other";
  const given = isOptions(second)
    ? optionOf(call, [second], "args")
    : second instanceof Closure || form === "shell"
      ? undefined
      : second;
  const lists =
    form === "list" ? wordListsOf(run, optionOf(call, [first], "cmd") ?? first) : wordListsOf(run, given, reader);
  if (form === "list") return lists.map((words) => processEffect(words, stdin));
  const programs = textsOf(run, first, reader);
  // Which program goes with which arguments is not known, so none is taken to read its input as code.
  const isMixed = programs.length > 2 && lists.length > 1;
  return programs.flatMap((program) =>
    lists.map((words) => {
      if (hasShell) {
        const line = [program, ...words].flatMap((word) => [...word, " "]);
        return { ...shellEffect(line, stdin), ...(isQuotedAmiss(line) && { controlled: true }) };
      }
      const start = form === "line" ? splitText(program, /\s+/) : form === "script" ? [["node"], program] : [program];
      return processEffect([...start, ...words], isMixed ? [] : stdin);
    }),
  );
}

/** The line in `const [program, ...words] = line.split(" ")`. */
function lineSplitInto(program: Value): Value {
  const lines = presentOptions(program).map((word) => {
    const words = word instanceof Unknown && (word.name ?? "0") === "0" && !word.args ? word.parent : undefined;
    return words?.name === "split" && words.args?.[0] === " " ? words.parent : undefined;
  });
  return lines.length > 0 && lines.every((line) => line instanceof Joined) ? oneOf(lines) : undefined;
}

/** A `shell` that is not known is nearly always an option passed through, or a test for Windows and its `.cmd` files. */
function isPlatformTest(shell: Value): boolean {
  return shell instanceof Unknown && !shell.traced && shell.origin !== "process";
}

/** Each link of the chain adds words to one command. */
function ffmpegEffects({ run, name, args }: ExternalCall): Unplaced[] {
  const given = args.filter((each) => !(each instanceof Closure)).map((each) => textOf(run, each));
  const saved = /^(?:save|saveToFile|output|mergeToFile)$/.test(name) ? given.slice(0, 1) : [];
  return [
    processEffect([["ffmpeg"], ["-i"], given.flat(), ...saved]),
    ...saved.map((path) => fileEffect("file-write", path)),
  ];
}

function gitEffects({ run, name, args }: ExternalCall): Unplaced[] | undefined {
  if (/^deleteLocalBranch/.test(name)) return [processEffect([["git"], ["branch"], ["-D"], textOf(run, args[0])])];
  if (name !== "raw" && !GIT_COMMANDS.test(name)) return undefined;
  const words = args.flatMap((argument) =>
    typeof argument === "string" ? [[argument]] : (wordListsOf(run, argument)[0] ?? []),
  );
  return [processEffect([["git"], ...(name === "raw" ? [] : [[name]]), ...words])];
}
