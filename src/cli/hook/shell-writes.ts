import { wordSet } from "../../model/launch/launch.ts";
import { programName } from "../../model/launch/program-name.ts";
import type { Invocation } from "./invocations.ts";

export const CONFIG_ENDING = /\.(?:json[c5]?|toml|ya?ml|code-workspace)$|[\\/]agents[\\/].+\.md$/i;

export interface ShellWrite {
  path: string;
  /** Undefined when only running the command would tell. */
  text?: string;
  appends?: boolean;
  /** The file or folder that is copied to the path, or into it. */
  source?: string;
  /** The program is not known to write at all. */
  isGuess?: boolean;
  /** The path is a folder that is filled with files of any name. */
  fillsFolder?: boolean;
}

/** They change no file that they are given. Any other program that is handed a config may. */
const READERS = wordSet(`cat bat less more head tail grep egrep fgrep rg ag jq ls tree find fd stat file wc du diff cmp
  echo printf test [ [[ cd pushd for case which type realpath readlink dirname basename nl cut tr od xxd strings base64
  md5sum shasum sha256sum chmod chown touch mkdir open code cursor prettier biome eslint jsonlint policylayer claude gh
  uniq column comm pbcopy xclip zip mcp-scan inspector policylayer-registry
  get-content gc test-path get-item get-childitem select-string write-output write-host set-location push-location`);
/** They write to their last operand, or into it if it is a folder. */
const COPIERS = wordSet("cp mv install ln rsync scp ditto copy move copy-item move-item");
const DELETERS = wordSet("rm unlink del remove-item");
const ONLY_LOOKS = wordSet("check --check lint validate inspect scan json.tool");
/** Of awk and sed. */
const WRITE_IN_SCRIPT = />>? *"([^"]+)"|(?:^|[;/\s])w +(\S+)$/;
const SHELLS = wordSet("sh bash zsh dash eval");
const STREAM_EDITORS = wordSet("sed gsed awk gawk yq");
const IN_PLACE = /^(?:-[a-zA-Z]{0,3}i|--in-?place)/;
const INTERPRETER = /^(?:python[\d.]*|py|node|bun|deno|tsx|ruby|perl|php|uv)$/;
const GIT_WRITES = wordSet("checkout restore");
const PATCHED_FILE = /^(?:\+\+\+ (?:b\/)?|rename to |\*\*\* (?:Add|Update) File: )([^\t\n]+)/gm;

/** `read` gives the text of a file that the line names. */
export function filesWrittenBy(invocation: Invocation, read: (path: string) => string): ShellWrite[] {
  const { words, input, output, redirections } = invocation;
  const redirected = redirections
    .filter(({ operator }) => /^[\d&]?>[>|]?$/.test(operator))
    .map(({ operator, word }) => ({ path: word, text: output, appends: operator.endsWith(">>") }));
  const [program, args] = [programName(words[0] ?? "").replace(/@.*/, ""), words.slice(1)];
  if (program === "patch" || program === "apply_patch" || (program === "git" && /^(?:apply|am)$/.test(args[0] ?? ""))) {
    const named = [
      ...operandsIn(args),
      ...redirections.flatMap(({ operator, word }) => (operator === "<" ? word : [])),
    ];
    const patched = [...[input ?? "", ...named.map(read)].join("\n").matchAll(PATCHED_FILE)];
    return [...redirected, ...unseen([...operandsIn(args), ...patched.map(([, path = ""]) => path)])];
  }
  return [...redirected, ...writtenByProgram(program, args, input)];
}

export function isInterpreter(program: string): boolean {
  return INTERPRETER.test(programName(program));
}

function writtenByProgram(program: string, args: string[], input: string | undefined): ShellWrite[] {
  const operands = operandsIn(args);
  const appends = args.includes("-a") || args.includes("--append");
  const isInPlace = args.some((word) => IN_PLACE.test(word));
  if (READERS.has(program) || SHELLS.has(program)) return [];
  if (program === "tee") return operands.map((path) => ({ path, text: input, appends }));
  // Deleting a file of switches can switch a server on.
  if (DELETERS.has(program)) return operands.map((path) => ({ path, text: "" }));
  if (COPIERS.has(program)) return copies(args);
  if (STREAM_EDITORS.has(program) || program === "perl")
    return unseen(
      isInPlace ? operands : operands.flatMap((word) => WRITE_IN_SCRIPT.exec(word)?.slice(1).join("") ?? []),
    );
  if (program === "curl" || program === "wget") return downloads(program, args);
  if (program === "git") return writtenByGit(args);
  if (program === "tar" || program === "unzip") return unpacked(program, args);
  if (program === "sort") return unseen(valuesAfter(args, /^(?:-o|--output)$/));
  if (/^(?:gunzip|unxz|bunzip2)$/.test(program)) return unseen(operands.map((path) => path.replace(/\.\w+$/, "")));
  if (program === "dd") return unseen(args.flatMap((word) => /^of=(.*)/.exec(word)?.[1] ?? []));
  if (args.some((word) => ONLY_LOOKS.has(word))) return [];
  const paths = args.map((word) => word.replace(/^-[\w-]+[=:]/, "")).filter((word) => !word.startsWith("-"));
  return paths.filter((path) => /\.\w+$|^\$/.test(path)).map((path) => ({ path, isGuess: true }));
}

function copies(args: string[]): ShellWrite[] {
  const [folder] = valuesAfter(args, /^(?:-t|--target-directory|-Destination)$/i);
  const operands = operandsIn(args).filter((word) => word !== folder);
  const path = folder ?? operands.pop();
  return path === undefined ? [] : operands.map((source) => ({ path, source }));
}

function downloads(program: string, args: string[]): ShellWrite[] {
  const named = valuesAfter(
    args,
    program === "curl" ? /^(?:-[a-zA-Z]*o|--output)$/ : /^(?:-[a-z]*O|--output-document)$/,
  );
  const keepsName =
    program === "wget" ? named.length === 0 : args.some((word) => /^-[a-zA-Z]*O|^--remote-name/.test(word));
  const [folder = "."] = valuesAfter(args, /^(?:-P|--directory-prefix|--output-dir)$/);
  const names = args.flatMap((word) => /^\w+:\/\/[^?#]*\/([^/?#]+)/.exec(word)?.[1] ?? []);
  return unseen([...named, ...(keepsName ? names.map((name) => `${folder}/${name}`) : [])]);
}

function writtenByGit(args: string[]): ShellWrite[] {
  const [folder] = valuesAfter(args, /^-C$/);
  const [verb = "", ...operands] = operandsIn(args).filter((word) => word !== folder);
  const paths = operands.map((path) => (folder ? `${folder}/${path}` : path));
  if (verb === "mv") return copies(paths);
  if (verb === "clone" && paths.length > 1) return [{ path: paths.at(-1) ?? "", fillsFolder: true }];
  return GIT_WRITES.has(verb) && !args.includes("--staged")
    ? paths.flatMap((path) => [{ path }, { path, fillsFolder: true }])
    : [];
}

function unpacked(program: string, args: string[]): ShellWrite[] {
  const extracts = args.some(
    (word, at) => /^-[a-zA-Z]*x|^--extract/.test(word) || (at === 0 && /^[a-zA-Z]*x/.test(word)),
  );
  const [path = "."] = valuesAfter(args, /^(?:-C|--directory|-d)$/);
  if (program === "tar" ? !extracts : /^-[lpt]/.test(args[0] ?? "")) return [];
  return [{ path, fillsFolder: true }, ...unseen(operandsIn(args).map((member) => `${path}/${member}`))];
}

function valuesAfter(args: string[], option: RegExp): string[] {
  const words = args.flatMap(
    (word) => /^(--[\w-]+)=(.*)|^(-[oO])([.~/$].*)/.exec(word)?.slice(1).filter(Boolean) ?? word,
  );
  return words.filter((_, at) => option.test(words[at - 1] ?? ""));
}

function unseen(paths: string[]): ShellWrite[] {
  return paths.map((path) => ({ path }));
}

function operandsIn(args: string[]): string[] {
  return args.filter((word) => !word.startsWith("-"));
}
