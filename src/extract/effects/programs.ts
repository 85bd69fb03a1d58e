import type { Access } from "../../model/effect.ts";
import { isOthersFile } from "./files.ts";

const words = (list: string): Set<string> => new Set(list.split(" "));

/** Programs that run the text that follows one of these options. */
const CODE_OPTIONS: [programs: RegExp, option: RegExp][] = [
  [/^(?:node|nodejs|bun|tsx|deno)$/, /^(?:-e|-p|--eval|--print|eval)$/],
  [/^(?:python[\d.]*|py|pypy3?)$/, /^-c$/],
  [/^(?:ruby|perl|osascript|lua|rscript|julia|swift)$/, /^-[eE]$/],
  [/^php$/, /^-r$/],
  [
    /^(?:psql|mysql|mariadb|duckdb|sqlcmd|clickhouse(?:-client)?|mongosh?)$/,
    /^(?:-[ceqQ]|--(?:command|execute|eval|query))$/,
  ],
];
const SHELLS = /^(?:(?:ba|z|da|k|fi|a)?sh|cmd|powershell|pwsh)$/;
const SHELL_OPTION = /^(?:-[a-z]{0,3}c|\/[ck]|-command|-encodedcommand)$/i;

/** These start the program that their next word names. */
export const LAUNCHERS = words("sudo doas env nohup nice time timeout xargs npx uvx bunx pipx wsl xcrun");
/** These do whatever their next word says, so a caller who chooses that word can do anything that they can. */
export const HAS_SUBCOMMANDS = words(
  "git gh glab docker podman kubectl oc helm npm pnpm yarn pip pip3 uv cargo go dotnet make terraform aws gcloud az " +
    "adb simctl systemctl launchctl brew apt apt-get tmux redis-cli svn hg",
);

const NOUN_FIRST = words("gh glab aws gcloud az docker podman");
const DELETING_PROGRAMS = words("rm rmdir del erase rd unlink shred remove-item dropdb mkfs");
const WRITING_PROGRAMS = words(
  "mv cp tee touch mkdir chmod chown ln dd truncate kill pkill killall taskkill rsync scp",
);
const DELETING_SUBCOMMANDS = words("rm rmi delete destroy prune uninstall purge clean erase");
const WRITING_SUBCOMMANDS = words(
  "push commit merge rebase reset revert cherry-pick apply create install publish patch scale restart stop kill",
);

/** `/usr/bin/Python3.exe` is `python3`. */
export function programName(path: string): string {
  return (path.split(/[/\\]/).at(-1) ?? "").toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "");
}

export function isShell(program: string): boolean {
  return SHELLS.test(program);
}

export function isInterpreter(program: string): boolean {
  return isShell(program) || program === "sqlite3" || CODE_OPTIONS.some(([programs]) => programs.test(program));
}

/** Whether the word after this option is code for the program. */
export function introducesCode(program: string, option: string): boolean {
  if (isShell(program)) return SHELL_OPTION.test(option);
  return CODE_OPTIONS.some(([programs, options]) => programs.test(program) && options.test(option));
}

export function accessOfProgram(program: string, subcommand: string, options: readonly string[]): Access | undefined {
  if (options.some((option) => isRehearsal(program, subcommand, option))) return undefined;
  if (DELETING_PROGRAMS.has(program) || (program === "find" && options.includes("-delete"))) return "delete";
  if (WRITING_PROGRAMS.has(program)) return "write";
  if (program === "sed" && options.some((option) => /^(?:-i|--in-place)/.test(option))) return "write";
  if (options.some((option, index) => /^>>?$/.test(option) && isOthersFile(options[index + 1] ?? ""))) return "write";
  const method = options.find((_, index) => /^(?:-X|--request|--method)$/.test(options[index - 1] ?? ""));
  if (/^(?:curl|gh|glab)$/.test(program) && method && /^(?:DELETE|PUT|PATCH)$/.test(method))
    return method === "DELETE" ? "delete" : "write";
  const verb = verbAfterNoun(program, options);
  if (verb)
    return DELETING_SUBCOMMANDS.has(verb) || verb === "terminate"
      ? "delete"
      : WRITING_SUBCOMMANDS.has(verb)
        ? "write"
        : undefined;
  if (DELETING_SUBCOMMANDS.has(subcommand)) return "delete";
  if (program === "git" && options.some((option) => option === "--hard" || option === "-D")) return "delete";
  return WRITING_SUBCOMMANDS.has(subcommand) ? "write" : undefined;
}

/** An option by which a program only says what it would do. */
function isRehearsal(program: string, subcommand: string, option: string): boolean {
  if (/^--(?:dry-run(?:=(?!none|false).*)?|help)$/.test(option)) return true;
  if (program === "git" && subcommand === "apply") return /^--(?:check|(?:num)?stat)$/.test(option);
  if (program === "rsync" || (program === "git" && /^(?:clean|rm|prune)$/.test(subcommand)))
    return /^-[a-z]*n[a-z]*$/.test(option);
  return /^p?kill$/.test(program) && option === "-0";
}

/** `gh repo delete`, `docker volume rm` and `aws s3api delete-bucket`. */
function verbAfterNoun(program: string, options: readonly string[]): string | undefined {
  if (!NOUN_FIRST.has(program) || /^(?:exec|run|search|help)$/.test(options[0] ?? "")) return undefined;
  const end = options.findIndex((option) => !/^[a-z][\w-]*$/.test(option));
  const verbs = options.slice(1, end < 0 ? 4 : Math.min(end, 4)).map((option) => option.split("-")[0] ?? "");
  return verbs.find((verb) => DELETING_SUBCOMMANDS.has(verb) || WRITING_SUBCOMMANDS.has(verb) || verb === "terminate");
}
