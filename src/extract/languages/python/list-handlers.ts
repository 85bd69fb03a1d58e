import { invoke, invokeBlind } from "../../engines/machine/invoke.ts";
import { struct } from "../../engines/machine/scope.ts";
import {
  type Call,
  type Closure,
  derived,
  entriesOf,
  type Foreign,
  foreign,
  is,
  itemsOf,
  list,
  native,
  optionsOf,
  type Place,
  type Value,
} from "../../engines/machine/values.ts";
import { comesOfListed, isAlreadyListed, keepsName, listedTool } from "../common/list-hooks.ts";
import { attempt } from "../common/sweep.ts";
import { mayChangeArguments } from "./external-code.ts";
import { isFromSdk } from "./sdk-origin.ts";
import type { Server, Servers } from "./servers.ts";
import { readDraft } from "./tools.ts";

/** The methods through which the answer to `tools/list` passes, in a server, a transform or a piece of middleware. */
export const LIST_METHODS = [
  "list_tools",
  "_list_tools",
  "_list_tools_mcp",
  "_mcp_list_tools",
  "get_tools",
  "on_list_tools",
  "transform_tools",
];
const PART_OF_SERVER = /^(?:_tool_manager|_?local_provider)$/;

export interface Handler {
  server: Server;
  handler: Value;
  at: Place;
  /** A hook changes the SDK's answer, where a handler gives the whole of it. */
  isHook?: boolean;
}

/** The functions that answer `tools/list`, or change the answer. */
export class ListHandlers {
  private readonly handlers: Handler[] = [];
  /** The function that is being asked, and the lists that the SDK has given it. */
  private asked: { closure: Closure; lists: Set<Value> } | undefined;
  private readonly servers: Servers;

  constructor(servers: Servers) {
    this.servers = servers;
  }

  add(handler: Handler): void {
    this.handlers.push(handler);
  }

  /** This comes last, when the tables that the handlers read are full. */
  askAll(): void {
    for (const entry of this.handlers.splice(0)) {
      attempt(this.servers.collector, entry.at, () => {
        const answers = optionsOf(entry.handler).map((option) =>
          is(option, "closure") ? this.ask(option, entry) : option,
        );
        for (const tool of answers.flatMap(optionsOf).flatMap(toolsIn).flatMap(optionsOf)) this.record(tool, entry);
      });
      this.asked = undefined;
    }
  }

  /** What a handler gets when it asks the SDK for the server's tools. Undefined for any other call. */
  answerCall(callee: Foreign, call: Call): Value | undefined {
    const { asked } = this;
    if (!asked) return undefined;
    if (mayChangeArguments(callee) && [...call.args, ...call.named.values()].some((given) => asked.lists.has(given)))
      this.servers.collector.addGap(call.at, "list-hook");
    if (!callee.call && is(callee.of, "foreign") && callee.of.name === "request_handlers") return this.result();
    const isListing = !callee.call && LIST_METHODS.includes(callee.name) && this.isOfServer(callee.of, call);
    return isListing ? this.listing(callee.name === "get_tools") : undefined;
  }

  /** The server, the object whose method is being asked, or the base class in `FastMCP.list_tools(self)`. */
  private isOfServer(owner: Value = null, { args: [first = null] }: Call): boolean {
    const { servers } = this;
    if (servers.isServer(owner) || owner === this.asked?.closure.bound?.[0]) return true;
    if (!is(owner, "foreign") || owner.call) return false;
    if (PART_OF_SERVER.test(owner.name)) return servers.behind(owner) !== undefined;
    // Middleware reaches the server through its context.
    return owner.name === "fastmcp" || (isFromSdk(owner) && servers.isServer(first));
  }

  private listing(isByName = false): Value {
    const tool = listedTool();
    const tools = isByName ? struct([[derived(tool, "name"), tool]]) : list([tool]);
    this.asked?.lists.add(tools);
    return tools;
  }

  /** The answer of the SDK's own handler, which wraps its result in a `root`. */
  private result(): Value {
    const result = struct([["tools", this.listing()]], foreign("ListToolsResult"));
    return struct([["root", result]], foreign("ServerResult"));
  }

  private ask(closure: Closure, { at, isHook }: Handler): Value {
    const { machine } = this.servers;
    this.asked = { closure, lists: new Set() };
    if (!isHook) return invokeBlind(machine, closure);
    const args = closure.definition.parameters.slice(closure.bound?.length ?? 0).map(({ name }) => {
      if (/next/.test(name)) return native(name, () => this.listing());
      return /tools/.test(name) ? this.listing() : foreign(name);
    });
    return invoke(machine, closure, { args, named: new Map(), at, scope: closure.scope });
  }

  private record(tool: Value, { server, at, isHook }: Handler): void {
    if (isUnchanged(tool)) return;
    const draft = { subject: tool, settings: new Map(), at };
    const unknown = isHook ? readDraft(this.servers.machine, draft).unknown : [];
    if (comesOfListed(tool) || !unknown.every(isAlreadyListed)) server.gaps.push({ at, kind: "list-hook" });
    else this.servers.register(server, draft);
  }
}

/** A listed tool, or what a library makes of one under the same name, as `Tool.from_tool(tool)` does. */
function isUnchanged(tool: Value): boolean {
  const isCopy = is(tool, "foreign") && !mayChangeArguments(tool) && keepsName(tool);
  return isAlreadyListed(tool) || (isCopy && isAlreadyListed(tool.call?.args[0]));
}

/** The tools in an answer, which is a list, a table by name or a result that holds a list. */
function toolsIn(given: Value): Value[] {
  const answer = (is(given, "struct") && given.type && given.slots.get("root")) || given;
  if (is(answer, "struct") && answer.slots.has("tools")) return itemsOf(answer.slots.get("tools"));
  if (is(answer, "struct") && !answer.type)
    return entriesOf(answer).flatMap(([name, tool]) => (is(name, "foreign") ? [name, tool] : [tool]));
  if (!is(answer, "foreign") || !/Result$/.test(answer.name) || !answer.call) return itemsOf(answer);
  const inner = answer.call.named.get("tools") ?? answer.call.args[0];
  return inner === undefined ? itemsOf(answer) : optionsOf(inner).flatMap(toolsIn);
}
