import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { getMember, itemsOf } from "../../../engines/javascript/evaluate/members.ts";
import { chainOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import {
  Closure,
  type Invocation,
  isCallable,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { isConfig, type Parts, partsOfCall, partsOfObject } from "./definitions.ts";
import {
  CALL_METHOD,
  comesFromSdk,
  createsServer,
  FRAMEWORK,
  isServer,
  LIST_METHOD,
  REGISTERS_TOOL,
  requestMethodOf,
} from "./sdk.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const BROWSER_GLOBALS = /^(?:navigator|document|window)$/;

/** Writes a call down if it adds tools or sets a request's handler, and says whether it did. */
export function noteRegistration(recorder: ToolRecorder, callee: Unknown, invocation: Invocation): boolean {
  const { name, origin = "" } = callee;
  const { args, self, site } = invocation;
  if (args.length === 0) return false;
  if (name === "setRequestHandler" && isMethodOfInstance(callee, self)) {
    noteHandler(recorder, invocation);
    return true;
  }
  if (name === "toolkit" && FRAMEWORK.test(origin)) {
    noteToolkit(recorder, invocation);
    return true;
  }
  const tools = toolsAddedBy(recorder.evaluation, callee, invocation);
  for (const parts of tools ?? []) recorder.register(parts, site);
  return tools !== undefined;
}

/** Undefined if the call is not one that adds tools. */
function toolsAddedBy(evaluation: Evaluation, callee: Unknown, { args, self }: Invocation): Parts[] | undefined {
  const { name = "", parent } = callee;
  const each = (tools: Value[]): Parts[] => tools.map((tool) => partsOfObject(evaluation, tool));
  if (name === "registerAppTool") return [partsOfCall(evaluation, name, args.slice(1))];
  if (isWrappedRegistration(name, args)) return [partsOfCall(evaluation, name, args.slice(-3))];
  if (name === "update" && parent) return renamed(evaluation, parent, args[0]);
  if (name === "push" && parent?.name === "tools" && comesFromSdk(callee)) return each(args);
  const addsList = name === "addTools" || (name === "tools" && isServer(parent));
  if (!(addsList || REGISTERS_TOOL.has(name)) || !isMethodOfInstance(callee, self)) return undefined;
  return addsList ? each(itemsOf(evaluation, args[0]).items) : [partsOfCall(evaluation, name, args)];
}

/** The SDK gives back a handle, through which a tool can be given another name. */
function renamed(evaluation: Evaluation, { name: method = "", args }: Unknown, changes: Value): Parts[] | undefined {
  if (!REGISTERS_TOOL.has(method) || !args || !(changes instanceof ObjectValue)) return undefined;
  const name = getMember(evaluation, changes, "name");
  return name ? [{ ...partsOfCall(evaluation, method, args), name }] : [];
}

/** Effect serves `Toolkit.make(Tool.make(name, config), …)`, and joins toolkits with `Toolkit.merge`. */
function noteToolkit(recorder: ToolRecorder, { args, site }: Invocation): void {
  recorder.served ??= site;
  const pending = args.flatMap(presentOptions);
  for (const made of pending) {
    recorder.evaluation.spend();
    const maker = made instanceof Unknown ? chainOf(made).find((link) => link.args) : undefined;
    if (maker?.args && maker.parent?.name?.endsWith("Toolkit")) pending.push(...maker.args.flatMap(presentOptions));
    else recorder.register(partsOfCall(recorder.evaluation, "make", maker?.args ?? [made]), site);
  }
}

/** A shared library's own way to register, such as `context.accountTool(name, config, handler)`. */
function isWrappedRegistration(method: string, args: Value[]): boolean {
  const [name, config, handler] = args.slice(-3);
  return method.endsWith("Tool") && typeof name === "string" && isConfig(config) && isCallable(handler);
}

/** Agent libraries export a function called `tool` too, which makes a definition and serves nothing. */
function isMethodOfInstance(callee: Unknown, self: Value): boolean {
  const { origin } = callee;
  if (origin === undefined || self instanceof ObjectValue) return true;
  return (
    !BROWSER_GLOBALS.test(origin) &&
    chainOf(callee).some((link) => link.args || createsServer(link) || /server/i.test(link.name ?? ""))
  );
}

function noteHandler(recorder: ToolRecorder, { args, site }: Invocation): void {
  const method = requestMethodOf(args[0]);
  const handler = args.at(-1);
  if (method === CALL_METHOD || method?.startsWith("CallTool")) recorder.callHandlers.set(handler, site);
  // The watcher has already seen a function that is set for the method by name.
  if (args[0] === LIST_METHOD && isCallable(args[1])) return;
  if (method === LIST_METHOD) recorder.listHandlers.set(handler, { site, isCertain: true });
  else if (method === undefined && handler instanceof Closure && /\btools\b/.test(handler.text)) {
    recorder.listHandlers.set(handler, { site, isCertain: false });
  }
}
