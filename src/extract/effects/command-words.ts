import { introducesCode, isInterpreter } from "./programs.ts";
import { fixedText, HOLE, hasFreeInput, sketchOf, type Text } from "./text.ts";

const PLAIN_WORD = /^[\w.+-]{1,40}$/;
/** Options that take a value, which is then not the subcommand. */
const TAKES_VALUE = /^(?:-[CcnsHR]|--(?:git-dir|work-tree|namespace|context|kubeconfig|prefix|profile|region|repo))$/;
const EXEC_TAKES_VALUE = /^(?:-[cenuw]|--(?:container|env|namespace|user|workdir))$/;
const SSH_TAKES_VALUE = /^-[BbcDEeFIiJLlmOopQRSWw]$/;
const INTERPRETER_TAKES_VALUE = /^(?:-[lWX]|-(?:ExecutionPolicy|WindowStyle|OutputFormat))$/;
/** Whatever the program, code follows the first of these, and a file of code the second. */
const NAMES_CODE = /^--(?:eval|python-expr)$/;
const NAMES_SCRIPT = /^(?:--script|--python|-File)$/;
const CHECKS_SYNTAX =
  /^(?:ruby -w?c|node (?:-c|--check)|(?:ba|z)?sh -n|php -l|deno (?:check|fmt|lint|info|doc)|swift package)$/;
const NAMES_OUTPUT = /^(?:-[oO]|--?out(?:put)?(?:-?(?:file|dir))?|>)$/;
const WRITES_LAST_WORD = /^(?:ffmpeg|convert|magick|sox|screencapture|pdftotext)$/;

/** The words that are neither options nor their values. */
export function operandsOf(words: readonly Text[]): Text[] {
  const firstFixed = words.findIndex((word) => !isOption(word) && plainWord(fixedText(word)));
  return words.filter((word, index) => {
    const before = sketchOf(words[index - 1] ?? []);
    // Before a subcommand that the code gives, what follows a long option is that option's value.
    return !isOption(word) && !TAKES_VALUE.test(before) && !(index < firstFixed && /^--[\w-]+$/.test(before));
  });
}

/** The words that a program takes as code, or as the name of another program. */
export function codeAmong(program: string, target: string | undefined, words: readonly Text[]): Text[] {
  // These two join their words into one line, which a shell reads on the other side.
  if (target === "adb shell") return after(words, "shell");
  if (program === "ssh") return words.slice(words.indexOf(without(words, SSH_TAKES_VALUE)[0] ?? []) + 1 || Infinity);
  if (/^(?:docker|podman|kubectl|oc) exec$/.test(target ?? "")) {
    const marked = after(words, "--");
    return (marked.length > 0 ? marked : without(after(words, "exec"), EXEC_TAKES_VALUE).slice(1)).slice(0, 1);
  }
  if (target === "tmux send-keys") return operandsOf(words).slice(2, 3);
  if (/^p?npm exec$/.test(target ?? "")) return operandsOf(words).slice(1, 2);
  if (program === "find") return valuesOf(words, /^-exec$/);
  if (/^(?:su|runuser|script|flock)$/.test(program)) return valuesOf(words, /^-c$/);
  // A program that a setting names, and that is given `-c` or `-e` first, is a shell or an interpreter.
  const first = program === HOLE ? valuesOf(words.slice(0, 2), /^(?:-l?c|-e|\/c)$/) : [];
  return [...first, ...valuesOf(words, NAMES_CODE)];
}

/** The caller gives the code after an option, names the script, or writes to an interpreter that has no script. */
export function isGivenCode(program: string, words: readonly Text[], stdin: Text): boolean {
  if (CHECKS_SYNTAX.test(`${program} ${sketchOf(words[0] ?? [])}`)) return false;
  const scripts = words.filter((_, index) => introducesCode(program, sketchOf(words[index - 1] ?? [])));
  if (scripts.length > 0) return scripts.some(hasFreeInput);
  const operands = without(words, INTERPRETER_TAKES_VALUE);
  if (program === "sqlite3") return [...operands.slice(1), stdin].some(hasFreeInput);
  if (/sql|mariadb|duckdb|mongo|clickhouse/.test(program)) return hasFreeInput(stdin);
  // A long option, such as `--stdio`, starts a service whose input is data.
  return hasFreeInput(operands[0] ?? (words.some((word) => sketchOf(word).startsWith("--")) ? [] : stdin));
}

/** The file that a program runs. It is empty for an interpreter that is given none. */
export function scriptAmong(program: string, words: readonly Text[]): Text | undefined {
  if (CHECKS_SYNTAX.test(`${program} ${sketchOf(words[0] ?? [])}`)) return undefined;
  const [named] = valuesOf(words, program === "psql" ? /^(?:-f|--file)$/ : NAMES_SCRIPT);
  if (named || !(isInterpreter(program) || program === HOLE)) return named;
  if (words.some((word) => introducesCode(program, sketchOf(word)))) return undefined;
  // What a setting names is as likely to be a linter, which is given a subcommand or long options.
  if (program === HOLE && words.some((word) => sketchOf(word).startsWith("--"))) return undefined;
  return operandsOf(without(words, INTERPRETER_TAKES_VALUE))[0] ?? [];
}

/** The files that a program is told to make. */
export function outputsOf(program: string, words: readonly Text[]): Text[] {
  return WRITES_LAST_WORD.test(program)
    ? words.filter((word) => !/^-./.test(sketchOf(word))).slice(-1)
    : valuesOf(words, NAMES_OUTPUT);
}

/** The files that a program changes, if that is all that it does. */
export function changedBy(program: string, operands: readonly Text[]): readonly Text[] | undefined {
  if (/^(?:rm|mkdir|touch|tee)$/.test(program)) return operands;
  return /^(?:cp|scp|rsync|chmod)$/.test(program) && operands.length > 1 ? operands.slice(-1) : undefined;
}

export function plainWord(word: string | undefined): string | undefined {
  return word !== undefined && PLAIN_WORD.test(word) ? word : undefined;
}

function isOption(word: Text): boolean {
  return sketchOf(word).startsWith("-");
}

function valuesOf(words: readonly Text[], option: RegExp): Text[] {
  return words.filter((_, index) => option.test(sketchOf(words[index - 1] ?? [])));
}

/** Leaves out every option, and the values of some. */
function without(words: readonly Text[], takesValue: RegExp): Text[] {
  return words.filter((word, index) => !isOption(word) && !takesValue.test(sketchOf(words[index - 1] ?? [])));
}

function after(words: readonly Text[], marker: string): Text[] {
  const at = words.findIndex((word) => fixedText(word) === marker);
  return at < 0 ? [] : words.slice(at + 1);
}
