import { changedBy, codeAmong, isGivenCode, operandsOf, outputsOf, plainWord, scriptAmong } from "./command-words.ts";
import { isHousekeeping } from "./files.ts";
import { effectOf, type Unplaced, worstAccess } from "./occurrence.ts";
import {
  accessOfProgram,
  HAS_SUBCOMMANDS,
  introducesCode,
  isInterpreter,
  isShell,
  LAUNCHERS,
  programName,
} from "./programs.ts";
import type { Field } from "./requests.ts";
import { fixedText, HOLE, hasFreeInput, hasInput, namesIn, sketchOf, splitText, subjectOf, type Text } from "./text.ts";

const MOST_WORDS = 60;

/** A command line that a shell reads, so that any free input in it can start another command. */
export function shellEffect(command: Text, stdin: Text = []): Unplaced {
  const commands = splitText(command, /&&|\|\|?|[;\n]/)
    .slice(0, MOST_WORDS)
    .map((line) => commandEffect(splitText(line, /[\s"']+/), stdin))
    .filter(({ target }) => target !== "cd");
  const access = worstAccess(commands.map((each) => each.access));
  return effectOf("process", [command, stdin], {
    target: (commands.find((each) => each.access === access) ?? commands[0])?.target,
    controlled: hasFreeInput(command) || commands.some(({ controlled }) => controlled),
    access,
    internal: !hasInput(command) && commands.length > 0 && commands.every(({ internal }) => internal),
    operands: commands.flatMap(({ operands = [] }) => operands),
    outputs: commands.flatMap(({ outputs = [] }) => outputs),
    carriesCode: commands[0]?.carriesCode,
    programPath: commands.at(-1)?.programPath,
  });
}

/** A program that is started with a list of arguments and no shell. The first word is the program. */
export function processEffect(words: readonly Text[], stdin: Text = []): Unplaced {
  const program = programName(sketchOf(words[0] ?? []));
  const option = words.findIndex((word) => introducesCode(program, sketchOf(word)));
  if (!isShell(program) || option < 0) return commandEffect(words, stdin);
  // A POSIX shell gives the words after its script to that script, as data. Windows joins them all.
  const script = words.slice(option + 1, /^(?:cmd|p)/.test(program) ? undefined : option + 2);
  const { target = program, controlled, access } = shellEffect(script.flatMap((word) => [...word, " "]));
  return effectOf("process", [...words, stdin], { target, controlled, access });
}

/** Text that the language itself runs: `eval`, a new function, a script in a browser's page. */
export function codeEffect(code: Text, target?: string): Unplaced {
  return effectOf("code", [code], { target, controlled: hasFreeInput(code) });
}

/** What a message in a browser's debugging protocol has the page run. */
export function scriptsIn(fields: readonly Field[]): Unplaced[] {
  if (!fields.some(({ text }) => text[0] === "Runtime.evaluate")) return [];
  return fields.filter(({ key }) => key === "expression").map(({ text }) => codeEffect(text, "a page's script"));
}

function commandEffect(all: readonly Text[], stdin: Text): Unplaced {
  const [first = [], ...rest] = withoutLaunchers(all.slice(0, MOST_WORDS));
  const program = programName(sketchOf(first));
  const operands = operandsOf(rest);
  const subcommand = HAS_SUBCOMMANDS.has(program) ? plainWord(fixedText(operands[0] ?? [])) : undefined;
  const target = plainWord(program) && [program, subcommand ?? []].flat().join(" ");
  const controlled =
    (hasFreeInput(first) && program.includes(HOLE)) ||
    ((HAS_SUBCOMMANDS.has(program) || program === "awk") && hasFreeInput(operands[0] ?? [])) ||
    codeAmong(program, target, rest).some(hasFreeInput) ||
    (isInterpreter(program) ? isGivenCode(program, rest, stdin) : startsInterpreter(rest));
  const script = scriptAmong(program, rest);
  // One file that the code itself names is no sweeping loss.
  const isOneFile =
    program === "rm" && operands.length === 1 && /^[^*]+\.\w{1,5}$/.test(fixedText(operands[0] ?? []) ?? "");
  const access = isOneFile ? "write" : accessOfProgram(program, subcommand ?? "", rest.map(sketchOf));
  const isOwn = (word: Text): boolean =>
    !hasInput(word) && (isHousekeeping(namesIn(word)) || (program === "rm" && fixedText(word) === undefined));
  return effectOf("process", [...all, stdin], {
    target,
    controlled,
    access,
    internal: changedBy(program, operands)?.every(isOwn),
    operands: [...(script ? [script] : []), ...operands].map(subjectOf),
    outputs: outputsOf(program, rest).map(subjectOf),
    programPath: subjectOf(first),
    carriesCode: script !== undefined,
  });
}

/** `docker exec db psql -c …` and `uv run python -c …` hand their last words to an interpreter. */
function startsInterpreter(words: readonly Text[]): boolean {
  const start = words.findLastIndex((word) => isInterpreter(programName(fixedText(word) ?? "")));
  const inner = start < 0 ? [] : words.slice(start);
  const program = programName(sketchOf(inner[0] ?? []));
  return inner.some((word) => introducesCode(program, sketchOf(word))) && Boolean(processEffect(inner).controlled);
}

/** `sudo -n timeout 5 git status` runs git. */
function withoutLaunchers(words: readonly Text[]): readonly Text[] {
  const isPrefix = (word: Text): boolean => {
    const sketch = sketchOf(word);
    return LAUNCHERS.has(programName(sketch)) || /^(?:-|\d+s?$|[A-Z_]+=)/.test(sketch);
  };
  const start = words.findIndex((word) => !isPrefix(word));
  return start > 0 ? words.slice(start) : words;
}
