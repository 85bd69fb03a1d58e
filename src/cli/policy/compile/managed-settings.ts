import { stringify } from "smol-toml";
import type { JsonObject } from "../../../model/json.ts";
import { MANAGED_GUARD } from "../../../model/launch/guard-line.ts";
import { normaliseName } from "../../../rules/deny/format-rule.ts";
import { listNames } from "../../terminal/layout.ts";
import { type Admitted, type Catalogue, toolsGiven } from "./catalogue.ts";

/** The files to push to machines, the main one first, and how they differ from the policy. */
export interface Compiled {
  files: { path: string; text: string }[];
  differences: string[];
}

const HOOK_NEEDS =
  "Tool rules are enforced by the hook, so each machine needs policylayer on its PATH, this policy in the system's folder, and a run of protect. Until then every MCP call is held back.";
const NO_SKILLS = "Rules on skills cannot be expressed in managed settings. Check those with stack --fail-on policy.";
const TIMEOUT_SECONDS = 30;

export const COMPILERS: Record<string, (catalogue: Catalogue) => Compiled> = {
  "claude-code": claudeCode,
  codex,
  gemini,
  vscode,
  "copilot-cli": copilotCli,
};

export function skillsNote(hasSkillRules: boolean): string[] {
  return hasSkillRules ? [NO_SKILLS] : [];
}

function claudeCode(catalogue: Catalogue): Compiled {
  const { servers, limitsServers, judgesTools } = catalogue;
  const rules = (decision: "ask" | "deny"): string[] => [
    ...new Set(
      servers.flatMap((server) =>
        toolsGiven(server, decision).map((tool) => normaliseName(`mcp__${server.key}__${tool}`)),
      ),
    ),
  ];
  const hook = {
    type: "command",
    command: "policylayer hook --client claude-code",
    timeout: TIMEOUT_SECONDS,
    onFailure: "block",
  };
  const settings = {
    // Without this, a user's own allow list would be added to the company's.
    ...(limitsServers ? { allowManagedMcpServersOnly: true, ...serverLists(catalogue, servers) } : {}),
    // Users choose their keys, so the hook, which goes by what was checked, stands behind the lists.
    ...(judgesTools
      ? {
          permissions: { deny: rules("deny"), ask: rules("ask") },
          hooks: { PreToolUse: [{ matcher: "mcp__.*", hooks: [hook] }] },
        }
      : {}),
  };
  return {
    files: [json("/etc/claude-code/managed-settings.json", settings)],
    differences: judgesTools ? [HOOK_NEEDS] : [],
  };
}

function copilotCli(catalogue: Catalogue): Compiled {
  const { servers, limitsServers, judgesTools } = catalogue;
  const line = "policylayer hook --client copilot-cli";
  const hooks = {
    version: 1,
    hooks: { preToolUse: [{ type: "command", bash: line, powershell: line, timeoutSec: TIMEOUT_SECONDS }] },
  };
  return {
    files: [
      json("/etc/github-copilot/managed-settings.json", limitsServers ? serverLists(catalogue, servers) : {}),
      ...(judgesTools ? [json("/etc/github-copilot/policy.d/policylayer.json", hooks)] : []),
    ],
    differences: judgesTools
      ? [HOOK_NEEDS, "VS Code reads the first file and skips the hook. Where it is used, compile for vscode."]
      : [],
  };
}

/** It has no managed rule for a tool, and its local sessions skip managed hooks, so only `guard` can hold one back. */
function vscode(catalogue: Catalogue): Compiled {
  const { limitsServers, judgesTools } = catalogue;
  const isHeld = (server: Admitted): boolean =>
    toolsGiven(server, "ask", "deny").length > 0 ||
    ((!!server.url || server.tools.size === 0) && server.unseen !== "allow");
  const [held, free] = [catalogue.servers.filter(isHeld), catalogue.servers.filter((server) => !isHeld(server))];
  const guarded = held
    .filter(({ lines }) => lines.length > 0)
    .map((server) => ({ ...server, lines: [[...MANAGED_GUARD, ...(server.lines.at(-1) ?? [])]] }));
  const hosts = judgesTools ? { ...catalogue.hosts, allowed: [] } : catalogue.hosts;
  const names = (servers: Admitted[]): string =>
    listNames(
      servers.map(({ key }) => key),
      300,
    );
  const endpoints = held.filter(({ lines }) => lines.length === 0);
  return {
    files: [
      json(
        "/etc/github-copilot/managed-settings.json",
        limitsServers || judgesTools ? serverLists({ ...catalogue, hosts }, [...free, ...guarded]) : {},
      ),
    ],
    differences: [
      guarded.length > 0 &&
        `VS Code has no managed rule for a tool, so these are admitted only as \`${MANAGED_GUARD.join(" ")} <line>\`. ` +
          `protect writes that where policylayer is on the PATH, and until it has run only Read tools pass: ${names(guarded)}.`,
      endpoints.length > 0 &&
        `Nothing can hold back an endpoint's tools there, so these are left out: ${names(endpoints)}.`,
      judgesTools &&
        !limitsServers &&
        "Servers that are not listed are refused, since their tools could not be held back.",
    ].filter((text) => typeof text === "string"),
  };
}

/** A server runs only if its key and its identity both match. */
function codex({ servers, limitsServers, judgesTools }: Catalogue): Compiled {
  const { kept, differences } = onePerKey(
    servers.filter(({ url }) => !url?.endsWith("*")),
    servers,
  );
  const identityOf = ({ lines, url }: Admitted): JsonObject => {
    const [executable, ...args] = lines[0] ?? [];
    return url ? { url } : { command: { executable, args: args.map((value) => ({ match: "exact", value })) } };
  };
  const hook = { type: "command", command: "policylayer hook --client codex", timeout: TIMEOUT_SECONDS };
  const requirements = {
    ...(limitsServers
      ? { mcp_servers: Object.fromEntries(kept.map((server) => [server.key, { identity: identityOf(server) }])) }
      : {}),
    ...(judgesTools
      ? { features: { hooks: true }, hooks: { PreToolUse: [{ matcher: "mcp__.*", hooks: [hook] }] } }
      : {}),
  };
  return {
    files: [{ path: "/etc/codex/requirements.toml", text: stringify(requirements) }],
    differences: [
      ...(limitsServers
        ? [
            "Codex also matches the key, so a server runs only under the key below. It checks neither variables nor the working folder.",
            ...differences,
          ]
        : []),
      ...(judgesTools
        ? [
            HOOK_NEEDS.replace(
              "Until then every MCP call is held back.",
              "Codex lets a call through if the hook cannot start.",
            ),
          ]
        : []),
    ],
  };
}

/** Its lists go by keys, which prove nothing, so each server is also defined here, where the definition wins. */
function gemini({ servers, limitsServers, judgesTools }: Catalogue): Compiled {
  if (!limitsServers && !judgesTools) return { files: [json("/etc/gemini-cli/settings.json", {})], differences: [] };
  // A policy's rule matches no key that has an underscore.
  const usable = servers.filter(
    (server) =>
      /^[A-Za-z0-9.-]+$/.test(server.key) &&
      !server.url?.endsWith("*") &&
      (server.tools.size > 0 || server.unseen === "allow"),
  );
  const { kept, differences } = onePerKey(usable, servers);
  const definitionOf = (server: Admitted): JsonObject => {
    const [command, ...args] = server.lines.at(-1) ?? [];
    const env = Object.fromEntries(server.variables.map((name) => [name, `$${name}`]));
    const tools =
      server.unseen === "allow"
        ? {}
        : { includeTools: toolsGiven(server, "allow", "ask"), excludeTools: toolsGiven(server, "deny") };
    return { ...(server.url ? { httpUrl: server.url } : { command, args, env }), ...tools };
  };
  const allowed = kept.length > 0 ? kept.map(({ key }) => key) : ["policylayer-admits-no-server"];
  const settings = {
    mcp: { allowed },
    mcpServers: Object.fromEntries(kept.map((server) => [server.key, definitionOf(server)])),
  };
  const rule = kept.map(({ key }) => ({
    mcpName: key,
    toolName: "*",
    decision: "ask_user",
    priority: 100,
    modes: ["default", "autoEdit", "yolo"],
  }));
  return {
    files: [
      json("/etc/gemini-cli/settings.json", settings),
      { path: "/etc/gemini-cli/policies/policylayer.toml", text: stringify({ rule }) },
    ],
    differences: [
      "Listing a server approves all its tools in Gemini CLI, so the second file has it ask before each. Variables come from the environment.",
      "It skips a server whose command lies in a folder that anyone but the administrator can write.",
      ...differences,
    ],
  };
}

/** Claude Code and Copilot share this form. A name proves nothing, so none is used. */
function serverLists({ hosts }: Catalogue, servers: Admitted[]): JsonObject {
  const urlOf = (host: string): JsonObject[] =>
    ["https", "http"].map((scheme) => ({ serverUrl: `${scheme}://${host}${host.includes("/") ? "" : "/*"}` }));
  const entries = [
    ...servers.flatMap(({ lines, url }): JsonObject[] =>
      url ? [{ serverUrl: url }] : lines.map((serverCommand) => ({ serverCommand })),
    ),
    ...hosts.allowed.flatMap((host) => urlOf(host).slice(0, 1)),
  ];
  const allowedMcpServers = [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
  return { allowedMcpServers, deniedMcpServers: hosts.denied.flatMap(urlOf) };
}

function onePerKey(usable: Admitted[], all: Admitted[]): { kept: Admitted[]; differences: string[] } {
  const kept = [...new Map(usable.toReversed().map((server) => [server.key, server])).values()].reverse();
  const lost = [...new Set(all.filter((server) => !kept.includes(server)).map(({ key }) => key))];
  return {
    kept,
    differences:
      lost.length > 0
        ? [
            `An entry is left out where its key is taken, or this client cannot name it or limit its tools: ${listNames(lost, 300)}.`,
          ]
        : [],
  };
}

function json(path: string, value: JsonObject): Compiled["files"][number] {
  return { path, text: JSON.stringify(value, null, 2) };
}
