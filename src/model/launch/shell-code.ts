import { type LaunchFacts, wordSet } from "./launch.ts";
import { programName } from "./program-name.ts";
import { type ShellCommand, splitShellLine } from "./shell-words.ts";

/** Programs that a substitution runs to read a key, a path or a version manager's settings. */
const READERS = wordSet(`cat echo printf pwd which command type dirname basename realpath readlink id whoami hostname
  date uname printenv head tail tr cut grep xargs jq yq base64 tee cd wslpath cygpath pass gopass op bw security
  secret-tool keyring vault doppler infisical sops gpg gh glab aws az gcloud git brew fnm mise pyenv rbenv nodenv conda
  asdf true logger sed`);
const PRINTS_A_PATH = /^npm (?:root|prefix|bin|config get)\b/;
const SUBSTITUTION = /[$<>]\(([^()]*)\)|`([^`]*)`/;
const DEEPEST = 50;
const ENV_FILE = /(?:^|[\\/.])env(?:\.(?!sh$)[\w.-]+)?$/;
/** The user's own start-up files, and those of version managers, in their usual places. */
const USERS_SCRIPT =
  /^(?:~|\$\{?(?:HOME|NVM_DIR)\}?|\/(?:home|Users)\/[^/]+|\/root|\/etc|\/usr|\/opt|\$\(brew [^)]*\))\/(?:.*\/)?(?:\.\w*(?:rc|profile|shenv)|profile|(?:nvm|asdf|conda|sdkman-init)\.sh|\.cargo\/env)$/;
const USERS_SETTINGS = /^(?:~|\$\{?HOME\}?)\/\.[\w-]+$/;
const LOG = /^\/dev\/(?:null|std\w+)$|^nul$|\$null|log|\.(?:txt|out|err|jsonl)$|^[<>]\(/i;
const VIRTUAL_ENVIRONMENT = /[\\/](?:bin|Scripts)[\\/]activate(?:\.\w+)?$/;

/** What a command that only prepares for the server does to it. */
export function preparationFacts([program = "", ...args]: string[]): LaunchFacts {
  const name = programName(program);
  const [first = ""] = args.filter((word) => !/^(?:-|\/d$)/i.test(word));
  if (["cd", "pushd", "set-location"].includes(name)) return { folders: [first || "~"] };
  if (name === "source" || name === ".") return sourcedFacts(first);
  const runsText =
    (name === "eval" && args.join(" ").replace(SUBSTITUTION, "").trim() !== "") ||
    (name === "eval" && /\b(?:cat|base64|echo|printf|gpg)\b/.test(args.join(" "))) ||
    (name === "trap" && !/^(?:(?:kill|exit|(?:docker|podman) (?:rm|stop|kill))\b[^;&|]*)?$/.test(first)) ||
    // In a pipe they can rewrite what the server says.
    ["awk", "sed", "jq"].includes(name);
  return runsText ? { runsOtherCommands: true } : {};
}

function sourcedFacts(file: string): LaunchFacts {
  if (USERS_SCRIPT.test(file) && !file.includes("..")) return {};
  if (ENV_FILE.test(file) || USERS_SETTINGS.test(file)) return { envFiles: [file], sourcesEnvFile: true };
  const via = "a script that its shell reads first";
  return VIRTUAL_ENVIRONMENT.test(file) ? { codePaths: [{ path: file, via }] } : { sideCode: [via] };
}

/** What a command's `$(…)` run and the env files that they read, and whether it writes to more than a log. */
export function substitutionFacts({ words, redirections = [] }: ShellCommand): LaunchFacts {
  const commands = [...words, ...redirections.map(({ word }) => word)].flatMap(substituted);
  return {
    runsOtherCommands:
      commands.some((command) => !isReader(command)) ||
      redirections.some(
        ({ operator, word }) => word.startsWith("/dev/tcp") || (operator.includes(">") && !LOG.test(word)),
      ) ||
      (words[0] === "tee" && words.slice(1).some((word) => !word.startsWith("-") && !LOG.test(word))),
    envFiles: words[0] === "export" || words[0] === "env" ? commands.flat().filter((word) => ENV_FILE.test(word)) : [],
  };
}

/** The commands in a word's substitutions, innermost first. */
function substituted(word: string): string[][] {
  const commands: string[][] = [];
  let rest = word;
  for (let match = SUBSTITUTION.exec(rest); match; match = SUBSTITUTION.exec(rest)) {
    if (commands.length > DEEPEST) return [["unread"]];
    commands.push(...splitShellLine(match[1] ?? match[2] ?? "").map(({ words }) => words), []);
    rest = rest.replace(SUBSTITUTION, "_");
  }
  // What is left has brackets of its own, as a program's code does.
  return /\$\((?!\()/.test(rest) ? [["unread"]] : commands.filter((words) => words.length > 0);
}

function isReader(words: string[]): boolean {
  const [program = "", ...args] = words;
  const runsMore = program === "xargs" && args.some((word) => /^[a-z./]/i.test(word) && word !== "echo");
  const isSystems = !/[\\/]/.test(program) || /^\/(?:usr|bin|opt)\//.test(program);
  return (isSystems && READERS.has(programName(program)) && !runsMore) || PRINTS_A_PATH.test(words.join(" "));
}
