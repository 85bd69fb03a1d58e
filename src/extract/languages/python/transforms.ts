import { struct } from "../../engines/machine/scope.ts";
import { fromJson } from "../../engines/machine/to-json.ts";
import {
  argument,
  type Call,
  entriesOf,
  type Foreign,
  is,
  itemsOf,
  lineageOf,
  optionsOf,
  type Value,
} from "../../engines/machine/values.ts";
import { ONLY_GUARDS } from "../common/list-hooks.ts";
import { mayChangeArguments } from "./external-code.ts";
import { LIST_METHODS } from "./list-handlers.ts";
import { isFromSdk } from "./sdk-origin.ts";
import type { Server, Servers } from "./servers.ts";

const ADDS_NOTHING = /^(?:Visibility|VersionFilter|FileSystemProvider|Skills?\w*Provider|LocalProvider)$/;

interface Synthetic {
  name: string;
  /** The keyword argument that renames it. */
  setting?: string;
  parameters?: string[];
}

const RESOURCE_TOOLS: Synthetic[] = [{ name: "list_resources" }, { name: "read_resource", parameters: ["uri"] }];
const PROMPT_TOOLS: Synthetic[] = [{ name: "list_prompts" }, { name: "get_prompt", parameters: ["name", "arguments"] }];
const CALL_TOOL: Synthetic = { name: "call_tool", setting: "call_tool_name", parameters: ["name", "arguments"] };
const SEARCH_TOOL: Synthetic = { name: "search_tools", setting: "search_tool_name" };

/** The tools that FastMCP's own transforms and middleware add. Those that a search hides can still be called. */
const SYNTHETIC = new Map<string, Synthetic[]>([
  ["ResourcesAsTools", RESOURCE_TOOLS],
  ["ResourceToolMiddleware", RESOURCE_TOOLS],
  ["PromptsAsTools", PROMPT_TOOLS],
  ["PromptToolMiddleware", PROMPT_TOOLS],
  ["BM25SearchTransform", [{ ...SEARCH_TOOL, parameters: ["query"] }, CALL_TOOL]],
  ["RegexSearchTransform", [{ ...SEARCH_TOOL, parameters: ["pattern"] }, CALL_TOOL]],
]);

/** Applies a provider or a transform. One that is not known is a gap. */
export function extend(servers: Servers, server: Server, extension: Value | undefined, call: Call): void {
  for (const option of optionsOf(extension).filter((option) => option !== null)) {
    if (servers.behind(option))
      servers.mount(server, option, { prefix: call.named.get("namespace") ?? null, at: call.at });
    else if (!applyKnown(servers, server, option, call)) server.gaps.push({ at: call.at, kind: "list-hook" });
  }
}

/** What the program's own hooks answer is looked at. A dependency's middleware may do anything to the list. */
export function addMiddleware(servers: Servers, server: Server, middleware: Value | undefined, call: Call): void {
  for (const option of optionsOf(middleware)) {
    const isUnknown =
      is(option, "foreign") && mayChangeArguments({ ...option, name: "" }) && !ONLY_GUARDS.test(option.name);
    if (!applyKnown(servers, server, option, call) && isUnknown) server.gaps.push({ at: call.at, kind: "list-hook" });
    addListHooks(servers, server, option, call);
  }
}

/** The methods by which a subclass of a server, or a piece of middleware, changes the answer to `tools/list`. */
export function addListHooks(servers: Servers, server: Server, object: Value, { at }: Call): void {
  for (const name of is(object, "struct") ? LIST_METHODS : []) servers.addHook(server, object, name, at);
}

/** `{"old": ToolTransformConfig(name="new")}`. */
export function renameTools(server: Server, configs: [Value, Value][], { at }: Call): void {
  const renames = struct();
  for (const [old, config] of configs) {
    const name = is(config, "foreign") && config.call ? (config.call.named.get("name") ?? old) : null;
    if (typeof old === "string" && typeof name === "string") renames.slots.set(old, name);
    else server.gaps.push({ at, kind: "renamed" });
  }
  server.renamings.push({ prefix: null, renames, at });
}

function applyKnown(servers: Servers, server: Server, extension: Value, call: Call): boolean {
  const { at } = call;
  const lineage = is(extension, "struct") ? lineageOf(extension.type) : [extension];
  const made = lineage.find((each): each is Foreign => is(each, "foreign") && isFromSdk(each));
  if (!made) return false;
  const synthetic = SYNTHETIC.get(made.name);
  for (const tool of synthetic ?? [])
    servers.register(server, { subject: subjectOf(tool, made), settings: new Map(), at });
  // The program's own subclass may do more than its base.
  if (!made.call) return false;
  const [first = null] = [...made.call.args, ...made.call.named.values()];
  switch (made.name) {
    case "Namespace":
      server.renamings.push({ prefix: first, at });
      return true;
    case "ToolTransform":
      renameTools(server, entriesOf(first), call);
      return true;
    case "ToolInjectionMiddleware":
      for (const subject of itemsOf(first)) servers.register(server, { subject, settings: new Map(), at });
      return true;
    default:
      return synthetic !== undefined || ADDS_NOTHING.test(made.name);
  }
}

function subjectOf({ name, setting = "", parameters = [] }: Synthetic, { call }: Foreign): Value {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, {}]));
  return struct(
    Object.entries({ name: (call && argument(call, setting)) ?? name, inputSchema: fromJson({ properties }) }),
  );
}
