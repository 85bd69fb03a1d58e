import { isHousekeeping } from "./files.ts";
import { effectOf, type Unplaced, worstAccess } from "./occurrence.ts";
import {
  accessOfProgram,
  HAS_SUBCOMMANDS,
  introducesCode,
  isInterpreter,
  isShell,
  LAUNCHERS,
  NAMES_OUTPUT,
  programName,
  RUNS_COMMAND,
  SSH_TAKES_VALUE,
  TAKES_VALUE,
  WRITES_LAST_WORD,
} from "./programs.ts";
import { fixedText, HOLE, hasFreeInput, hasInput, namesIn, sketchOf, splitText, subjectOf, type Text } from "./text.ts";

const PLAIN_WORD = /^[\w.+-]{1,40}$/;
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

function commandEffect(all: readonly Text[], stdin: Text): Unplaced {
  const [first = [], ...rest] = withoutLaunchers(all.slice(0, MOST_WORDS));
  const program = programName(sketchOf(first));
  const operands = operandsOf(rest);
  const subcommand = HAS_SUBCOMMANDS.has(program) ? plainWord(fixedText(operands[0] ?? [])) : undefined;
  const target = plainWord(program) && [program, subcommand ?? []].flat().join(" ");
  const controlled =
    (hasFreeInput(first) && program.includes(HOLE)) ||
    (HAS_SUBCOMMANDS.has(program) && hasFreeInput(operands[0] ?? [])) ||
    (RUNS_COMMAND.test(target ?? "") && hasFreeInput(commandAfter(target, rest, operands))) ||
    (program === "awk" && hasFreeInput(operands[0] ?? [])) ||
    rest.some((word, index) => hasFreeInput(word) && isCodeOption(program, sketchOf(rest[index - 1] ?? []), index)) ||
    remoteCommand(program, target, rest, operands).some(hasFreeInput) ||
    (isInterpreter(program) && isGivenCode(program, rest, stdin));
  // One file that the code itself names is no sweeping loss.
  const isOneFile =
    program === "rm" && operands.length === 1 && /^[^*]+\.\w{1,5}$/.test(fixedText(operands[0] ?? []) ?? "");
  const access = isOneFile ? "write" : accessOfProgram(program, subcommand ?? "", rest.map(sketchOf));
  const isUpkeep = (word: Text): boolean => isHousekeeping(namesIn(word)) || fixedText(word) === undefined;
  return effectOf("process", [...all, stdin], {
    target,
    controlled,
    access,
    internal: target === "rm" && !operands.some(hasInput) && operands.every(isUpkeep),
    operands: operands.map(subjectOf),
    outputs: outputsOf(program, rest).map(subjectOf),
    programPath: subjectOf(first),
    carriesCode:
      (isInterpreter(program) || program === HOLE) && !rest.some((word) => introducesCode(program, sketchOf(word))),
  });
}

/** A program that a setting names, and that is given `-c` or `-e` first, is a shell or an interpreter. */
function isCodeOption(program: string, option: string, index: number): boolean {
  return program === HOLE
    ? index === 1 && /^(?:-l?c|-e|\/c|--eval)$/.test(option)
    : program === "find" && option === "-exec";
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

function operandsOf(words: readonly Text[]): Text[] {
  const isOption = (word: Text = []): boolean => sketchOf(word).startsWith("-");
  const firstFixed = words.findIndex((word) => !isOption(word) && plainWord(fixedText(word)));
  return words.filter((word, index) => {
    const before = sketchOf(words[index - 1] ?? []);
    // Before a subcommand that the code gives, what follows a long option is that option's value.
    return !isOption(word) && !TAKES_VALUE.test(before) && !(index < firstFixed && /^--[\w-]+$/.test(before));
  });
}

/** The word that names what `docker exec <container>` and its like run, or the script if that is a shell. */
function commandAfter(target: string | undefined, words: readonly Text[], operands: readonly Text[]): Text {
  const script = words.findIndex((word, index) => sketchOf(word) === "-c" && isShell(sketchOf(words[index - 1] ?? [])));
  if (script >= 0) return words[script + 1] ?? [];
  return operands[/^(?:adb|p?npm) /.test(target ?? "") ? 1 : 2] ?? [];
}

/** `ssh` and `adb shell` join their words into one line, which a shell reads on the other side. */
function remoteCommand(program: string, target: string | undefined, words: readonly Text[], operands: Text[]): Text[] {
  if (target === "adb shell") return operands.slice(1);
  if (program !== "ssh") return [];
  const isOption = (word: Text, index: number): boolean =>
    sketchOf(word).startsWith("-") || SSH_TAKES_VALUE.test(sketchOf(words[index - 1] ?? []));
  const host = words.findIndex((word, index) => !isOption(word, index));
  return host < 0 ? [] : words.slice(host + 1);
}

/** The files that a program is told to make. */
function outputsOf(program: string, words: readonly Text[]): Text[] {
  if (WRITES_LAST_WORD.has(program)) return words.filter((word) => !sketchOf(word).startsWith("-")).slice(-1);
  return words.filter((_, index) => NAMES_OUTPUT.test(sketchOf(words[index - 1] ?? [])));
}

/** The caller gives the code after an option, names the script, or writes to an interpreter that has no script. */
function isGivenCode(program: string, words: readonly Text[], stdin: Text): boolean {
  const scripts = words.filter((_, index) => introducesCode(program, sketchOf(words[index - 1] ?? [])));
  if (scripts.length > 0) return scripts.some(hasFreeInput);
  const operands = words.filter((word) => !sketchOf(word).startsWith("-"));
  if (program === "sqlite3") return [...operands.slice(1), stdin].some(hasFreeInput);
  if (/sql|mariadb|duckdb|mongo|clickhouse/.test(program)) return hasFreeInput(stdin);
  // A long option, such as `--stdio`, starts a service whose input is data.
  return hasFreeInput(operands[0] ?? (words.some((word) => sketchOf(word).startsWith("--")) ? [] : stdin));
}

function plainWord(word: string | undefined): string | undefined {
  return word !== undefined && PLAIN_WORD.test(word) ? word : undefined;
}
