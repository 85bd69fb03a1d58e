import { struct } from "../../engines/machine/scope.ts";
import { dottedName } from "../../engines/machine/syntax.ts";
import {
  argument,
  type Call,
  derived,
  entriesOf,
  type Foreign,
  is,
  itemsOf,
  LOST,
  lineageOf,
  native,
  optionsOf,
  proseOf,
  type Struct,
  textOf,
  trailOf,
  type Value,
} from "../../engines/machine/values.ts";
import { handsOverServer, mayChangeArguments } from "./external-code.ts";
import { draftsFromOpenApi } from "./openapi.ts";
import { callPromptOrResource } from "./prompts-resources.ts";
import { functionAttribute } from "./reflection.ts";
import { isFromSdk } from "./sdk-origin.ts";
import type { Server, Servers } from "./servers.ts";
import { draftOf } from "./tools.ts";
import { addListHooks, addMiddleware, extend, renameTools } from "./transforms.ts";

const SERVER_CLASS = /^(?:\w*FastMCP|MCPServer|McpServer|Server|MCPApp|MCPLambdaHandler)$/;
const TOOL_CLASS = /^(?:Function)?Tool$/;
const GENERATED = /^(?:from_openapi|from_fastapi|FastMCPOpenAPI|OpenAPIProvider|FastApiMCP|add_mcp_server)$/;
const PROXY = /^(?:as_proxy|from_client|create_proxy|FastMCPProxy|ProxyProvider)$/;

/** Recognises a call into an MCP SDK, and records what it does. Undefined for any other call. */
export function callSdk(servers: Servers, callee: Foreign, call: Call): Value | undefined {
  const listed = servers.handlers.answerCall(callee, call);
  if (listed !== undefined) return listed;
  const isSdk = isFromSdk(callee) || isSdkSubclass(callee.of);
  const { name, of: owner } = callee;
  servers.webApps.note(callee, call);
  const made = isSdk && !callee.call ? construct(servers, callee, call) : undefined;
  if (made !== undefined) return made;
  if (handsOverServer(servers, callee, call)) servers.collector.addGap(call.at, "outside-code");
  if (callee.call) return callResult(servers, callee, call);
  if (name === "__init__" && is(owner, "struct")) initialiseSubclass(servers, owner, call);
  if (callee.origin === "gradio" && call.named.get("mcp_server")) serveGradio(servers, callee, call);
  const server = servers.behind(owner);
  if (server) configure(servers, server, callee, call);
  const spelling = [
    call.callee && dottedName(call.callee),
    ...trailOf(owner).map((step) => is(step, "foreign") && step.name),
  ];
  const isCandidate = server !== undefined || isSdk || callee.origin === LOST || /mcp/i.test(spelling.join());
  if (!isCandidate || owner === undefined) return undefined;
  return callPromptOrResource(servers, callee, call) ?? callMethod(servers, server, callee, call);
}

/** A server or a tool, made by a class of the SDK. */
function construct(servers: Servers, callee: Foreign, call: Call): Value | undefined {
  const { name, of: owner } = callee;
  if (SERVER_CLASS.test(name) || GENERATED.test(name) || PROXY.test(name))
    return makeServer(servers, { ...derived(callee, name), call }, name, call);
  if (name === "FastMCPProvider") return call.args[0];
  if (TOOL_CLASS.test(name)) return servers.define(struct(settingsOf(call.named), callee, call.at));
  const isParsed = /^(?:model_validate|parse_obj)$/.test(name) && is(owner, "foreign") && TOOL_CLASS.test(owner.name);
  return isParsed ? servers.define(struct(entriesOf(call.args[0]), owner, call.at)) : undefined;
}

function serveGradio(servers: Servers, launch: Foreign, { at }: Call): void {
  const server = servers.create(launch, at);
  for (const draft of servers.webApps.gradio) servers.register(server, draft);
  server.gaps.push({ at, kind: "generated" });
}

/** An instance of the program's own subclass of an SDK class. */
export function initialiseSubclass(servers: Servers, instance: Struct, call: Call): void {
  const base = lineageOf(instance.type).find(
    (ancestor): ancestor is Foreign => is(ancestor, "foreign") && isFromSdk(ancestor),
  );
  if (base && (SERVER_CLASS.test(base.name) || PROXY.test(base.name))) makeServer(servers, instance, base.name, call);
  if (base && TOOL_CLASS.test(base.name)) servers.define(instance);
}

function callMethod(servers: Servers, server: Server | undefined, callee: Foreign, call: Call): Value | undefined {
  const [first] = call.args;
  switch (callee.name) {
    case "tool":
    case "mcp_tool":
      return decorateTool(servers, server, call);
    case "add_tool":
    case "add_tool_from_fn":
      servers.register(server, draftOf(first ?? call.named.get("fn") ?? call.named.get("tool"), call, call.args[1]));
      return first ?? null;
    case "mount":
    case "import_server":
      if (server || callee.name === "import_server" || call.args.some((value) => servers.behind(value)))
        mount(servers, server, call);
      return null;
    case "add_request_handler":
      if (first === "tools/call") servers.callHandlers.push(...call.args.slice(-1));
      if (first === "tools/list") servers.addHandler(server, call.args.at(-1) ?? null, call.at);
      return null;
    case "wrap_transform": {
      if (!server) return undefined;
      const wrapped = derived(undefined, "provider");
      const outer = servers.create(wrapped, call.at);
      servers.mount(outer, callee.of, { prefix: null, at: call.at });
      extend(servers, outer, first, call);
      return wrapped;
    }
    case "register_all":
      if (call.named.has("prefix") || call.args.length > 1) servers.collector.addGap(call.at, "renamed");
      return undefined;
    default:
      return undefined;
  }
}

function configure(servers: Servers, server: Server, { name, of: owner }: Foreign, call: Call): void {
  const [first = null, second = null] = [...call.args, ...call.named.values()];
  if (name === "add_provider" || name === "add_transform") extend(servers, server, first, call);
  if (name === "update" && is(owner, "foreign") && owner.name === "_tools")
    for (const [key, subject] of entriesOf(first)) servers.register(server, draftOf(subject, call, key));
  if (name === "add_middleware") addMiddleware(servers, server, first, call);
  if (name === "add_tool_transformation") renameTools(server, [[first, second]], call);
}

function makeServer(servers: Servers, value: Value, kind: string, call: Call): Value {
  const server = servers.create(value, call.at);
  const instructions = argument(call, "instructions", /FastMCP$/.test(kind) ? 1 : -1);
  server.instructions = proseOf(instructions);
  if (GENERATED.test(kind)) {
    const { drafts, isExact } = draftsFromOpenApi(servers.machine, call);
    const routes = /fastapi/i.test(kind) ? servers.webApps.draftsOfRoutes(call, kind === "from_fastapi") : [];
    for (const draft of [...drafts, ...routes]) servers.register(server, draft);
    if (!isExact) server.gaps.push({ at: call.at, kind: "generated" });
  }
  if (PROXY.test(kind)) servers.proxy(server, call);
  for (const tool of itemsOf(call.named.get("tools")))
    servers.register(server, { subject: tool, settings: new Map(), at: call.at });
  for (const key of ["providers", "transforms"])
    for (const item of itemsOf(call.named.get(key))) extend(servers, server, item, call);
  for (const item of itemsOf(call.named.get("middleware"))) addMiddleware(servers, server, item, call);
  addListHooks(servers, server, value, call);
  if (is(value, "struct") && lineageOf(value.type).some(isOutsideBase))
    server.gaps.push({ at: call.at, kind: "outside-code" });
  servers.callHandlers.push(...optionsOf(call.named.get("on_call_tool")));
  const handler = call.named.get("on_list_tools");
  if (handler) servers.addHandler(server, handler, call.at);
  return value;
}

/** `@tool`, `@tool(…)`, `tool(fn, …)` and `tool(…)(fn)`. */
function decorateTool(servers: Servers, server: Server | undefined, call: Call): Value {
  const first = call.args[0] ?? call.named.get("name_or_fn");
  const register = (subject: Value, name?: Value): Value => {
    // The name is settled now, since the function may be registered again under another.
    const own = is(subject, "closure") ? functionAttribute(subject, "__name__") : undefined;
    const draft = draftOf(subject, call, name ?? own);
    servers.register(server, draft);
    for (const closure of optionsOf(subject).filter((option) => is(option, "closure"))) {
      closure.slots.set("%registered", true).set("%settings", struct(draft.settings));
    }
    return subject;
  };
  if (optionsOf(first).some((option) => is(option, "closure"))) return register(first ?? null);
  // An unknown argument may be the function or its name. Either way the name is not known.
  if (is(first, "foreign")) register(first);
  return native("tool", ({ args: [subject = null] }) => register(subject, first));
}

/** Calls what a call gave: the decorator of `list_tools()`, or a dependency's wrapper around `server.tool`. */
function callResult(servers: Servers, result: Foreign, call: Call): Value | undefined {
  const wrapped = result.call?.args.find((given) => is(given, "foreign") && given.name === "tool" && !given.call);
  if (servers.behind(wrapped)) return decorateTool(servers, servers.behind(wrapped), call);
  if (result.name === "call_tool") servers.callHandlers.push(...call.args);
  const [handler] = result.name === "list_tools" ? call.args : [];
  if (handler !== undefined) servers.addHandler(servers.behind(result), handler, call.at);
  return handler;
}

function mount(servers: Servers, parent: Server | undefined, call: Call): void {
  const isPrefixFirst = typeof call.args[0] === "string";
  const child = argument(call, "server", isPrefixFirst ? 1 : 0);
  const prefix = call.named.get("namespace") ?? argument(call, "prefix", isPrefixFirst ? 0 : 1) ?? null;
  servers.mount(parent, child, {
    prefix,
    separator: textOf(call.named.get("tool_separator")),
    renames: call.named.get("tool_names"),
    at: call.at,
  });
}

/** Keyword arguments, of which `**unknown` may hold the name. */
function settingsOf(named: Call["named"]): [Value, Value][] {
  const rest = named.get("**");
  return rest === undefined ? [...named] : [["name", derived(rest, "name")], ...named];
}

function isOutsideBase(base: Value): boolean {
  return is(base, "foreign") && !isFromSdk(base) && mayChangeArguments(base);
}

function isSdkSubclass(value: Value | undefined): boolean {
  return is(value, "type") && lineageOf(value).some((base) => is(base, "foreign") && isFromSdk(base));
}
