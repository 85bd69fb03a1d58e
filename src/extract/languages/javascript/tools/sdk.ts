import { chainOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import { Computed, List, ObjectValue, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";

/** The public names of MCP's SDKs and frameworks. */

export const REGISTERS_TOOL = new Set(["tool", "registerTool", "registerToolTask", "addTool"]);
export const LIST_METHOD = "tools/list";
export const CALL_METHOD = "tools/call";
export const TOOL_DECORATOR = /^(?:mcp_?)?tool$/i;

/** Packages whose calls are recognised, so that there is no need to open them. */
const FRAMEWORKS = [
  "@modelcontextprotocol/(?:sdk|server|client|core|node|express|hono|fastify|ext-apps)",
  "fastmcp|litemcp|mcp-framework|xmcp|mcp-handler|@vercel/mcp-adapter|agents|@rekog/mcp-nest|@mastra/mcp",
  "tmcp|@tmcp/[\\w-]+|mcp-lite|mcp-use|@hono/mcp|@smithery/sdk|mcp-proxy|@nuxtjs/mcp-toolkit|@effect/ai|effect/unstable/ai",
];
export const FRAMEWORK = new RegExp(`^(?:${FRAMEWORKS.join("|")})(?:$|/)`);
/** What comes out of these is input or a download, and opening them would show no tools. */
export const GENERAL_LIBRARY =
  /^(?:zod|axios|node-fetch|undici|got|ky|express|hono|commander|yargs|minimist|dotenv|(?:js-)?yaml|lodash|glob)$/;
export const MENTIONS_MCP = /mcp|model.?context.?protocol/i;
/** Calls that are given a server only to watch it. */
export const OBSERVES = /^(?:wrap|instrument|track|trace|monitor)/;

const CREATES_SERVER =
  /^(?:Server|McpServer|MCPServer|FastMCP|LiteMCP|McpAgent|createMcpHandler|createPaidMcpHandler|createMCPServer|forRoot)$/;
const SERVES = /ServerTransport$|^serveStdio$/;
const CONNECTS = /ClientTransport$|^Client$/;
const OTHER_METHOD =
  /^(?:tools|prompts|resources|logging|completion|tasks|roots|sampling|elicitation)\/|^(?:initialize|ping)$/;

export function createsServer({ origin = "", name = "" }: Unknown): boolean {
  return FRAMEWORK.test(origin) && CREATES_SERVER.test(name);
}

export function opensTransport({ origin = "", name = "" }: Unknown): boolean {
  return FRAMEWORK.test(origin) && SERVES.test(name);
}

export function connectsAsClient({ origin = "", name = "" }: Unknown): boolean {
  return FRAMEWORK.test(origin) && CONNECTS.test(name);
}

export function isServer(value: Value): boolean {
  if (value instanceof Unknown) {
    const [watched] = OBSERVES.test(value.name ?? "") ? (value.args ?? []) : [];
    return [value, watched].some((made) => made instanceof Unknown && made.args !== undefined && createsServer(made));
  }
  let holder: Value = value;
  for (let depth = 0; holder instanceof ObjectValue && depth < 8; depth++) holder = holder.prototype;
  return holder instanceof Unknown && createsServer(holder);
}

/** A handler that wraps the SDK's own lists what was registered, and that is already known. */
export function comesFromSdk(value: Value): boolean {
  return (
    value instanceof Unknown &&
    chainOf(value).some((link) => link.name === "_requestHandlers" || link.name === "_registeredTools")
  );
}

/** The request that a handler is set for. In a bundle the schema has lost its name, but still holds the method. */
export function requestMethodOf(schema: Value): string | undefined {
  const pending = [schema];
  for (const value of pending) {
    if (typeof value === "string" && OTHER_METHOD.test(value)) return value;
    if (pending.length > 200) continue;
    if (value instanceof Unknown) {
      if (value.name?.endsWith("RequestSchema")) return value.name.startsWith("ListTools") ? LIST_METHOD : value.name;
      pending.push(...(value.args ?? []).slice(0, 4));
    } else if (value instanceof ObjectValue) {
      const inner = ["method", "value", "values", "shape"].map((key) => value.slots?.get(key));
      for (const slot of inner) if (!(slot instanceof Computed)) pending.push(slot);
      if (value instanceof List) pending.push(value.items[0]);
    }
  }
  return undefined;
}
