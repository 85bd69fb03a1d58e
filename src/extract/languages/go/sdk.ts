import { invokeWith } from "../../engines/machine/invoke.ts";
import { struct } from "../../engines/machine/scope.ts";
import {
  type Call,
  derived,
  type Foreign,
  foreign,
  is,
  itemsOf,
  LOST,
  list,
  optionsOf,
  proseOf,
  textOf,
  trailOf,
  tuple,
  type Value,
} from "../../engines/machine/values.ts";
import { ONLY_LOOKS } from "../common/list-hooks.ts";
import { notePromptOrResource } from "../common/prompt-resource-values.ts";
import { isRelayed } from "../common/registrations.ts";
import { isSdkPath } from "./layout.ts";
import { holdsHooks } from "./list-hooks.ts";
import type { Runtime } from "./runtime.ts";
import { fieldOf, isSdkTool } from "./tools.ts";

const MAKES_SERVER = /^New(?:MCP|Stdio|SSE)?Server(?:With\w+)?$|^NewBuilder$/;
const MAKES_TOOL = /^(?:New|Must)(?:Server|Typed)?Tool(?:With\w+)?$/;
const MAKES_OFFER = /^(?:New|Register)(?:Prompt|Resource(?:Template)?)$/;
const ADDS_TOOLS = /^(?:Add|Set|Register|With)(?:Session|Task)?Tools?$|^Tool$/;
/** The SDKs, and the modules that wire, log or trace a server and add nothing to it. */
const ONLY_HOSTS = /mcp-go|go-sdk|go-mcp|^go\.(?:uber\.org|opentelemetry\.io)|^golang\.org\/x|logrus|zerolog|sentry/;
const GIVES_INSTRUCTIONS = /^With(?:Server)?Instructions$/;

/** Recognises a call into an MCP SDK, and records what it does. */
export function callSdk(runtime: Runtime, callee: Foreign, call: Call): Value | undefined {
  const { server, hooks } = runtime;
  const { name, origin } = callee;
  const isSdk = isSdkPath(origin);
  if (callee.call) return isSdk ? applyOption(callee, call) : undefined;
  hooks.note(name, call.args, call.at);
  if (
    isDependency(origin) &&
    !ONLY_LOOKS.test(name) &&
    call.args.some((value) => holdsHooks(value) || hooks.isResult(value))
  )
    server.collector.addGap(call.at, "list-hook");
  if (isSdk && MAKES_SERVER.test(name)) server.isBuilt = true;
  if (isSdk && GIVES_INSTRUCTIONS.test(name)) server.collector.addText("instructions", proseOf(call.args[0]), call.at);
  if (isSdk && MAKES_OFFER.test(name)) notePromptOrResource(server.collector, name, call.args, call.at);
  if (isSdk && MAKES_TOOL.test(name)) return makeTool(runtime, callee, call);
  const mayBeSdk = isSdk || (origin === LOST && name.startsWith("Add"));
  if (mayBeSdk && ADDS_TOOLS.test(name) && call.args.length > 0) register(runtime, callee, call);
  else if (isSdk && /^(?:Add|Regist)\w*Tool/.test(name) && call.args.some(holdsSdkTool))
    register(runtime, callee, { ...call, args: call.args.slice(call.args.findIndex(holdsSdkTool)) });
  else if (handsOverServer(callee, call)) server.collector.addGap(call.at, "outside-code");
  return undefined;
}

/** `option(&tool)`, as in a program's own constructor. */
function applyOption(option: Foreign, { args: [tool] }: Call): undefined {
  if (is(tool, "struct") && isSdkTool(tool))
    tool.slots.set("%options", list([...itemsOf(tool.slots.get("%options")), option]));
}

/** `NewTool(name, options…)`, or `NewTool(name, description, input)`. */
function makeTool({ machine, server }: Runtime, callee: Foreign, call: Call): Value {
  const [name = null, description, input = null, ...more] = call.args;
  if (is(name, "struct") && is(description, "closure")) name.slots.set("%paired", description);
  if (is(name, "struct")) return name;
  const tool = struct([["Name", name]], derived(callee, "Tool"), call.at);
  const hasDescription = description === "" || textOf(description) !== undefined;
  if (hasDescription) tool.slots.set("Description", description ?? "").set(fieldForInput(input), input);
  const options = hasDescription ? more : call.args.slice(1);
  tool.slots.set("%options", list(options));
  for (const option of options.filter((value) => is(value, "closure"))) invokeWith(machine, option, [tool], call);
  server.built(tool, call.scope);
  // The SDK that reflects on a sample can fail, and says so in a second result.
  return tool.slots.has("%sample") ? tuple(tool, foreign()) : tool;
}

function fieldForInput(input: Value): string {
  if (is(input, "closure")) return "Handler";
  return is(input, "struct") && is(input.type, "type") ? "%sample" : "RawInputSchema";
}

function register(runtime: Runtime, callee: Foreign, written: Call): void {
  // A function's two results may be a call's two arguments.
  const [only] = written.args;
  const call =
    written.args.length === 1 && is(only, "list") && only.isTuple ? { ...written, args: only.items } : written;
  const takesServer = callee.name === "AddTool" && call.args.length === 3;
  const args = takesServer || callee.name.includes("Session") ? call.args.slice(1) : call.args;
  const takesMany = callee.name.endsWith("s");
  const isByName = !takesMany && args.length >= 3 && !optionsOf(args[0]).some((value) => is(value, "struct"));
  const given = isByName ? [makeTool(runtime, callee, call)] : args.slice(0, takesMany ? undefined : 1);
  // What a server lists of itself, as when every handler is wrapped, is already counted.
  const added = given.flatMap(toolsIn).filter((tool) => !(isRelayed(tool) && trailOf(tool).some(isServer)));
  for (const tool of added) runtime.server.register(tool, args.slice(1), call.at);
}

/** The tools in a value that may be a tool, a tool paired with its handler, or one of several. */
function toolsIn(value: Value): Value[] {
  return optionsOf(value).flatMap((option) => {
    const inner = is(option, "struct") ? fieldOf(option, "Tool") : undefined;
    return option === null || is(option, "closure") ? [] : optionsOf(inner ?? option).filter((tool) => tool !== null);
  });
}

function holdsSdkTool(value: Value): boolean {
  return toolsIn(value).some((tool) => is(tool, "struct") && isSdkTool(tool));
}

/** Whatever dependency is given the server, alone or among its options, can add tools to it unless it is known not to. */
function handsOverServer({ origin }: Foreign, { args }: Call): boolean {
  if (!isDependency(origin)) return false;
  const given = args
    .flatMap(optionsOf)
    .flatMap((value) => (is(value, "struct") && is(value.type, "foreign") ? [...value.slots.values()] : [value]));
  return given.some(
    (value) => isServer(value) && is(value, "foreign") && value.origin !== origin && !/SSE|Stdio/.test(value.name),
  );
}

/** A loaded plugin, or a module from outside the standard library that is not known to be harmless. */
function isDependency(origin: string): boolean {
  return origin === "plugin" || (origin.includes(".") && !ONLY_HOSTS.test(origin));
}

function isServer(value: Value): boolean {
  return is(value, "foreign") && isSdkPath(value.origin) && MAKES_SERVER.test(value.name);
}
