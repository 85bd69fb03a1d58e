/** A call of an MCP tool, as a client's hook event names it. */
export interface McpCall {
  name: string;
  /** Where the name does not prove the server: whether it could be this tool of a server with this prefix. */
  couldBe?(call: string, prefix: string): boolean;
  /** The name may be one of the client's own tools, so a server that is not known is left alone. */
  mayBeBuiltIn?: boolean;
}

export interface Answer {
  stdout?: string;
  stderr?: string;
  code: number;
}

/** How one client's events are read, and how it is answered. None is ever told to allow: that would skip its own question. */
export interface Dialect {
  /** Undefined for any other tool, and for another client's event. */
  read(event: unknown): McpCall | undefined;
  hold(decision: "ask" | "deny", reason: string): Answer;
  noOpinion?: Answer;
  /** Its only way to hold a call is to refuse it. */
  cannotAsk?: boolean;
}

const LONGEST_NAME = 64;
/** `mcp_`, a label of at most 13 characters, a number where two labels clash, and `_`. */
const VSCODE_PREFIX = /^mcp_.{1,15}_$/;

const asClaudeCode: Dialect["hold"] = (permissionDecision, permissionDecisionReason) =>
  json({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } });

const byExitCode: Dialect["hold"] = (_, reason) => ({ stderr: `${reason}\n`, code: 2 });

export const DIALECTS: Record<string, Dialect> = {
  "claude-code": {
    read(event) {
      const call = named(text(event, "tool_name"), /^mcp__/);
      // Its link to the editor is in no config, so the user could never agree to it.
      return call && { ...call, mayBeBuiltIn: call.name === "mcp__ide__getDiagnostics" };
    },
    hold: asClaudeCode,
  },
  codex: {
    read: (event) => named(text(event, "tool_name")?.replace(/\W/g, "_"), /^mcp__/),
    // To Codex, `ask` is an error that lets the call through.
    hold: (_, reason) => asClaudeCode("deny", reason),
    cannotAsk: true,
  },
  vscode: {
    read(event) {
      const name = text(event, "tool_name")?.replace(/[^\w.-]/g, "_");
      return name && /^mcp_(?!_)/.test(name)
        ? { name, couldBe: (call, prefix) => endsInTool(name, call.slice(prefix.length)) }
        : undefined;
    },
    hold: asClaudeCode,
  },
  "copilot-cli": {
    read(event) {
      const name = text(event, "toolName");
      return name?.includes("-") ? { name, mayBeBuiltIn: name.startsWith("github-mcp-server-") } : undefined;
    },
    hold: (permissionDecision, permissionDecisionReason) => json({ permissionDecision, permissionDecisionReason }),
  },
  cursor: {
    read(event) {
      const isOurs = (text(event, "hook_event_name") ?? "beforeMCPExecution") === "beforeMCPExecution";
      return isOurs ? ofServer(text(event, "mcp_server_name"), text(event, "tool_name") ?? "") : undefined;
    },
    hold: (permission, reason) => json({ permission, user_message: reason, agent_message: reason }),
    // It blocks a call when the answer is not JSON.
    noOpinion: json({}),
  },
  windsurf: {
    read(event) {
      const tool = text(event, "tool_info", "mcp_tool_name");
      return tool === undefined ? undefined : ofServer(text(event, "tool_info", "mcp_server_name"), tool);
    },
    hold: byExitCode,
    cannotAsk: true,
  },
  cline: {
    read(event) {
      const [server, tool] = ["server_name", "tool_name"].map((key) => text(event, "preToolUse", "parameters", key));
      const name = text(event, "preToolUse", "toolName");
      return named(name === "use_mcp_tool" ? `${server}__${tool}` : name, /__|^[\w-]{55}_[\da-f]{8}$/);
    },
    hold: (_, errorMessage) => json({ cancel: true, errorMessage }),
    noOpinion: json({ cancel: false }),
    cannotAsk: true,
  },
  "amazon-q": { read: (event) => named(text(event, "tool_name"), /^@.*\//), hold: byExitCode, cannotAsk: true },
};

/** The folders that the session works in. */
export function foldersOf(event: unknown): string[] {
  const named = [text(event, "cwd"), text(event, "workspace_roots", "0"), text(event, "workspaceRoots", "0")];
  return [process.env.CLAUDE_PROJECT_DIR, ...named, process.cwd()].filter((folder) => !!folder) as string[];
}

function named(name: string | undefined, pattern: RegExp): McpCall | undefined {
  return name !== undefined && pattern.test(name) ? { name } : undefined;
}

/** Older builds do not name the server, and Cursor may put where an entry comes from before its key. */
function ofServer(server: string | undefined, tool: string): McpCall {
  if (server === undefined) return { name: ` ${tool}`, couldBe: (call, prefix) => call === prefix + tool };
  const name = `${server.replace(/[^A-Za-z0-9_-]/g, "_")} ${tool}`;
  return { name, couldBe: (call) => /^(?:user|project-\d+|plugin)-/.test(name) && name.endsWith(`-${call}`) };
}

/** A name that reaches the limit has lost the end of its tool. */
function endsInTool(name: string, tool: string): boolean {
  for (let length = "mcp_x_".length; length <= "mcp__".length + 15; length++) {
    const rest = name.slice(length);
    const fits = rest === tool || (name.length >= LONGEST_NAME && tool.startsWith(rest));
    if (fits && VSCODE_PREFIX.test(name.slice(0, length))) return true;
  }
  return false;
}

function json(value: object): Answer {
  return { stdout: `${JSON.stringify(value)}\n`, code: 0 };
}

function text(event: unknown, ...path: string[]): string | undefined {
  const value = valueIn(event, ...path);
  return typeof value === "string" ? value : undefined;
}

export function valueIn(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((inner, key) => (typeof inner === "object" && inner ? Reflect.get(inner, key) : undefined), value);
}
