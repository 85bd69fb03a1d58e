import { splitId } from "../../model/identifier.ts";
import type { Report } from "../../model/report.ts";
import type { DenyRules } from "../../model/result.ts";
import { normaliseName } from "./format-rule.ts";

const FILLER = new Set(["mcp", "server", "servers", "www", "api"]);

/** Rules for every flagged tool, bound to the key under which the server is configured. */
export function denyRules({ flaggedToolNames }: Report, key: string): DenyRules | undefined {
  if (flaggedToolNames.length === 0) return undefined;
  const deny = [...new Set(flaggedToolNames.map((tool) => claudeToolName(key, tool)))];
  return { claudeCode: { permissions: { deny } }, codex: { disabled_tools: flaggedToolNames } };
}

/** Claude Code turns any other character into `_`, which also keeps a hostile name from becoming a wildcard. */
export function claudeToolName(key: string, tool: string): string {
  return normaliseName(`mcp__${key}__${tool}`);
}

/** The key that people most likely use for a server: its name, less the words that every server has. */
export function guessKey(id: string): string {
  const { source, name } = splitId(id);
  const candidates = source === "remote" ? hostLabels(name) : name.split("/").reverse();
  const keys = candidates.map((part) =>
    (part.toLowerCase().match(/[a-z0-9]+/g) ?? []).filter((word) => !FILLER.has(word)),
  );
  return keys.find((words) => words.length > 0)?.join("-") ?? "server";
}

function hostLabels(endpoint: string): string[] {
  const host = endpoint.replace(/[:/].*/, "");
  return /^[\d.]+$/.test(host) ? [] : host.split(".").slice(0, -1).reverse();
}
