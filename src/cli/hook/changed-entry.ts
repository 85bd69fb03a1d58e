import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { valueIn } from "./call-events.ts";
import type { TableServer } from "./call-table.ts";

// This runs before every call of an MCP tool, so it loads no parser. A config that is not strict JSON is searched as text.

/** Whether a key may now start something other than what was agreed to, here or through a project's own entry. */
export function startsOther({ name, project, launch }: TableServer, projectFiles: string[], cwd: string): boolean {
  if (!launch) return false;
  const config = read(launch.file);
  const entry = typeof config === "string" || !launch.path ? config : valueIn(config, ...launch.path);
  if (!entry || !hasWord(typeof entry === "string" ? entry : JSON.stringify(entry), launch.text)) return true;
  if (project) return false;
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    // Claude Code keeps one project's servers beside the user's.
    if (valueIn(config, "projects", folder, "mcpServers", name)) return true;
    const others = projectFiles.map((file) => join(folder, file)).filter((file) => file !== launch.file);
    if (others.some((file) => defines(read(file), name))) return true;
  }
  return false;
}

/** `notes@1.2.3` is not in `notes@1.2.30`, nor in another scope, nor a host in a longer one. */
export function hasWord(text: string, word: string): boolean {
  return word === "" || new RegExp(`(?<![\\w.-]|@[\\w.-]+/)${word.replace(/\W/g, "\\$&")}(?![\\w.-])`).test(text);
}

function defines(config: unknown, name: string): boolean {
  if (typeof config === "string") return config.replace(/"\s+:/g, '":').includes(`${JSON.stringify(name)}:`);
  return !!(valueIn(config, "mcpServers", name) ?? valueIn(config, "servers", name) ?? valueIn(config, name));
}

function read(file: string): unknown {
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, "utf8");
  try {
    return JSON.parse(text);
  } catch {
    // Dropping zeros makes UTF-16 searchable.
    return text.replaceAll("\0", "").replace(/^\s*(?:\/\/|#).*/gm, "");
  }
}
