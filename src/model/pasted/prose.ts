import { SOURCES } from "../identifier.ts";
import { namesInCommand } from "./commands.ts";
import { isConfigLine } from "./config.ts";
import { looksLikeKey } from "./names.ts";

// Words to search for go into an address. Whatever could be a command, a setting or a key is not taken for words.

const LONGEST_WORDS = 500;

const OPTION = /^(?:--?|[–—])[A-Za-z]/;
const ASSIGNMENT = /^(?:\$env:)?[\w.-]+=/;
const PATH = /^["']?(?:\.{0,2}\/\w|~\/|[A-Za-z]:\\)/;
const SETTING =
  /(?:^| )(?:command|cmd|args|env|url|uri|headers|[\w-]{0,40}(?:token|key|secret|password|authorization)) ?[:=]/i;
const RUNS_LOCALLY = new RegExp(
  String.raw`^(?:(?:node|python[\d.]*|deno|bun|tsx|ruby|php|bash|sh|java|dotnet) \S+\.\w{1,4}(?: |$)|` +
    "(?:uv|npm|pnpm|yarn|bun|deno|go|cargo|dotnet|docker|podman|poetry|pipx) (?:run|exec) |" +
    String.raw`(?:\$?(?:npx|uvx|bunx)|sudo) |\S+ mcp add)`,
);
const NAMES_ONE = new RegExp(
  `^(?:${SOURCES.join("|")}):|^git@|^(?:www\\.)?[\\w-]+(?:\\.[\\w-]+)+(?::\\d+)?/|://|.@[\\w^~]`,
  "i",
);

export function isCommandLine(line: string): boolean {
  const words = line.split(" ");
  if (words.some((word) => OPTION.test(word) || ASSIGNMENT.test(word) || PATH.test(word))) return true;
  if (SETTING.test(line) || RUNS_LOCALLY.test(line) || /^Bearer \S+$/.test(line)) return true;
  return words.length > 1 && namesInCommand(line).some((name) => name !== null);
}

export function isWords(line: string): boolean {
  if (line.length > LONGEST_WORDS || /^[$%>❯➜] /.test(line) || isConfigLine(line) || isCommandLine(line)) return false;
  return !line.split(" ").some((word) => NAMES_ONE.test(word) || looksLikeKey(word));
}
