import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import {
  Closure,
  isCallable,
  Native,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Target } from "../../../engines/javascript/syntax/nodes.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { append } from "../../../text/groups.ts";
import type { Parts } from "../tools/definitions.ts";
import { CALL_METHOD } from "../tools/sdk.ts";
import type { Occurrence, ToolRecorder } from "../tools/tool-recorder.ts";

/** A function that answers a tool's calls, and how it is called. */
export interface Handler {
  callee: Value;
  self: Value;
  site: Site;
  /** The schema that the SDK applies first. Absent where the function gets whatever was sent. */
  schema?: { value: Value };
  /** Whether it answers for every tool, and is told which by name. */
  dispatches: boolean;
}

const HANDLER_KEYS = [
  "handler",
  "execute",
  "handle",
  "callback",
  "cb",
  "run",
  "call",
  "invoke",
  "fn",
  "func",
  "action",
  "process",
  "logic",
  "implementation",
];
const TAKES_INPUT = /^_?(?:args|arguments|params|parameters|input|rawArgs|payload)/i;
const MOST_COPIES = 16;
const SDK = "@modelcontextprotocol/sdk";

/** The functions that were registered with a tool, by its name. */
export function handlersByName(
  occurrences: readonly Occurrence<Parts>[],
  methods: ReadonlyMap<string, Closure[]>,
): Map<string, Handler[]> {
  const byName = new Map<string, Handler[]>();
  for (const { value: parts, site } of occurrences) {
    const names = presentOptions(parts.name);
    const handlers = handlersIn(parts, site, methods);
    for (const [index, name] of names.entries()) {
      // Parts that were read from the same choice of objects have their options in the same order.
      const own =
        names.length < 2 || handlers.length < 2
          ? handlers
          : handlers.length === names.length
            ? handlers.slice(index, index + 1)
            : [];
      const key = typeof name === "string" ? name : name instanceof Unknown ? name.text?.replace(/^…/, "") : undefined;
      if (key !== undefined) byName.set(key, withNew(byName.get(key) ?? [], own));
    }
  }
  return byName;
}

/** The functions that stand in a tool's definition, for when the way to it from a request is not known. */
export function definedHandlers({ definitions, listed }: ToolRecorder): Map<string, Handler[]> {
  const byName = handlersByName(listed, new Map());
  for (const { value, site } of definitions) {
    const name = value.slots?.get("name");
    const callee = functionIn(value);
    if (typeof name !== "string" || !site || callee === undefined || byName.get(name)?.length) continue;
    byName.set(name, [{ callee, self: value, site, dispatches: false }]);
  }
  return byName;
}

/** The functions that answer `tools/call`, each with its copies, the latest first: a server is often built several times. */
export function dispatchers({ callHandlers }: ToolRecorder): Handler[][] {
  const copies = new Map<unknown, Handler[]>();
  for (const [value, site] of callHandlers) {
    for (const callee of presentOptions(value)) {
      const handler = { callee, self: callee instanceof Closure ? callee.receiver : undefined, site, dispatches: true };
      append(copies, codeOf(handler), handler);
    }
  }
  return Array.from(copies.values(), (handlers) => handlers.reverse().slice(0, MOST_COPIES));
}

/** What a handler is called with. A function of the server's own making takes the input where its names say. */
export function argumentsFor(
  evaluation: Evaluation,
  { callee, dispatches, schema }: Handler,
  name: string,
  input: ObjectValue,
): Value[] {
  const parameters = callee instanceof Closure && callee.node.kind === "function" ? callee.node.parameters : [];
  const others = Array.from({ length: 4 }, (): Value => new Unknown(schema || dispatches ? SDK : undefined));
  if (!dispatches)
    return others.with(
      Math.max(
        parameters.findIndex((parameter) => TAKES_INPUT.test(nameOf(parameter))),
        0,
      ),
      input,
    );
  const params = evaluation.objectValue({ name, arguments: input, _meta: new Unknown("JSON") });
  const request = evaluation.objectValue({
    jsonrpc: "2.0",
    id: 1,
    method: CALL_METHOD,
    params,
    name,
    arguments: input,
  });
  for (const method of ["trim", "toString"]) request.define(method, new Native(() => request));
  // A server without an SDK may take the request apart before the function that branches on its method.
  const named: Record<string, Value> = { method: CALL_METHOD, params, id: 1 };
  return others.map((other, index) => {
    const written = nameOf(parameters[index]);
    return Object.hasOwn(named, written)
      ? named[written]
      : index === 0 || /^(?:req|request|message|msg)$/.test(written)
        ? request
        : other;
  });
}

function handlersIn({ handler, input }: Parts, site: Site, methods: ReadonlyMap<string, Closure[]>): Handler[] {
  return presentOptions(handler).flatMap((given) => {
    // A library's `defineTool({ execute })` gives back what it was given, near enough.
    const option =
      (given instanceof Unknown && given.args?.find((each) => each instanceof ObjectValue && functionIn(each))) ||
      given;
    const isDefinition = option instanceof ObjectValue && !isCallable(option);
    const decorated =
      typeof option === "string"
        ? methods.get(option)?.find(({ scope }) => scope.frame.source === site.source)
        : undefined;
    const callee = decorated ?? (isDefinition ? functionIn(option) : option);
    if (typeof callee !== "object" || callee === null) return [];
    const self = isDefinition ? option : callee instanceof Closure ? (callee.receiver ?? callee.home) : undefined;
    return [{ callee, self, site, schema: { value: input }, dispatches: false }];
  });
}

function functionIn(definition: ObjectValue): Value {
  for (const key of HANDLER_KEYS) {
    let holder: Value = definition;
    for (let depth = 0; holder instanceof ObjectValue && depth < 8; depth++, holder = holder.prototype) {
      const slot = holder.slots?.get(key);
      const found = slot instanceof ObjectValue || slot instanceof Unknown ? readSlot(slot) : undefined;
      if (isCallable(found) || (found instanceof Unknown && found.args?.some(isCallable))) return found;
    }
  }
  return undefined;
}

/** Of the closures of one function the latest is kept, since a first look at a server may have had less to go on. */
function withNew(earlier: Handler[], later: Handler[]): Handler[] {
  return [...new Map([...earlier, ...later].map((handler) => [codeOf(handler), handler])).values()];
}

function codeOf({ callee }: Handler): unknown {
  return callee instanceof Closure ? `${callee.scope.frame.source.path} ${callee.node.start}` : callee;
}

function nameOf(parameter: Target | undefined): string {
  if (parameter?.kind === "default") return nameOf(parameter.target);
  return parameter?.kind === "name" ? parameter.name : "";
}
