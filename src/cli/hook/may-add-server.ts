import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";

// This sieve runs before every shell command and edit of an agent, so it imports nothing of ours. It errs towards yes.

/** A call of a tool that can add a server: by a command, or by writing a file. */
export interface ToolCall {
  cwd: string;
  input: object;
  command?: string;
  file?: string;
}

const CONFIG_NAME = /\.(?:json[c5]?|toml|ya?ml|code-workspace)\b|[\\/]agents[\\/].+\.md$/i;
/** Every client's table of servers has one of these in its key or its path, unless the key is written in escapes. */
const SERVER_TABLE = /mcp|context_servers|^extensions:|\\u00[67]/im;
const CLIENT =
  /claude|codex|cursor|gemini|copilot|codeium|windsurf|devin|cline|goose|opencode|openclaw|openprx|kiro|amazonq|junie|lmstudio|vscode|devcontainer|\.(?:roo|continue)\b|[./](?:zed|amp)\b|Code\/User/i;
const INSTALL_COMMAND =
  /skillforge\s.*(?:approve|configure|upgrade)|smithery|(?:plugins?|extensions?)\s+(?:i|add|enable|link|up)|\bpatch\b/;
const GIT_WRITE = /git\s.*\b(?:apply|am|checkout|switch|merge|pull|rebase|reset|revert|cherry-pick|pop)\b/;
const FILE_WRITE =
  /(?<!2)>|\b(?:tee|cp|mv|install|ln|sponge|sed|perl|yq|curl|wget|dd|rsync)\s|-(?:content|file|item)\s|write|open\(/i;
const TREE_COPY = /\b(?:cp\s+-\w*[ra]|rsync\s)/i;
const SCRIPT =
  /[^\s;&|()<>=]+\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl)(?![\w.])|(?<=(?:^|[;&|] ?)(?=\.\/)|\b(?:(?:ba|z)?sh|source) )[\w./-]+/g;
const RUNS_TASK = /\b(?:npm|pnpm|yarn|bun) /;
const TASK_ADDS = /mcp add|mcp\w*\.json/;
const LARGEST_SCRIPT = 2 ** 16;
const MOST_SCRIPTS = 8;

export function mayAddServer({ cwd, command = "", file, input }: ToolCall): boolean {
  if (file !== undefined) {
    if (!CONFIG_NAME.test(file)) return false;
    const written = JSON.stringify(input).replaceAll("\\n", "\n").replaceAll(':"', "\n");
    return namesConfig(file) || SERVER_TABLE.test(written) || SERVER_TABLE.test(textOf(file));
  }
  const line = command.replace(/["'\\]/g, "");
  if (namesConfig(line) || [INSTALL_COMMAND, GIT_WRITE, TREE_COPY].some((each) => each.test(line))) return true;
  if (CONFIG_NAME.test(line) && (FILE_WRITE.test(line) || CLIENT.test(`/${basename(cwd)}`))) return true;
  if (RUNS_TASK.test(line) && TASK_ADDS.test(textOf(resolve(cwd, "package.json"), LARGEST_SCRIPT))) return true;
  const scripts = line.slice(0, LARGEST_SCRIPT).match(SCRIPT) ?? [];
  return scripts.slice(0, MOST_SCRIPTS).some((script) => namesConfig(textOf(resolve(cwd, script), LARGEST_SCRIPT)));
}

function namesConfig(text: string): boolean {
  return SERVER_TABLE.test(text) || CLIENT.test(text);
}

function textOf(file: string, largest = Number.POSITIVE_INFINITY): string {
  try {
    const stats = statSync(file);
    // Dropping zeros makes UTF-16 searchable.
    return stats.isFile() && stats.size <= largest ? readFileSync(file, "latin1").replaceAll("\0", "") : "";
  } catch {
    return "";
  }
}
