import { isAllowList } from "../../../effects/checks.ts";
import { evaluate } from "../../../engines/machine/evaluate.ts";
import { memberOf } from "../../../engines/machine/members.ts";
import { Slots, struct } from "../../../engines/machine/scope.ts";
import { dottedName } from "../../../engines/machine/syntax.ts";
import {
  type Closure,
  derived,
  foreign,
  is,
  lineageOf,
  optionsOf,
  type Value,
} from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";
import { type Input, spelling } from "../../common/handlers/input.ts";
import { type Arguments, type HandlerLanguage, MOST_METHODS } from "../../common/handlers/language.ts";
import { originOf } from "../reflection.ts";
import type { Runtime } from "../runtime.ts";
import { isInjected } from "../schema.ts";
import { databaseCalls } from "./databases.ts";
import { Declared } from "./declared.ts";
import { fileCalls } from "./files.ts";
import { DATA_METHODS, isHarmless, QUIET_LIBRARIES } from "./harmless.ts";
import { clientCalls, requestCalls } from "./services.ts";
import { codeCalls, environmentCalls, processCalls } from "./system.ts";

const TABLES: Table[] = [
  processCalls,
  codeCalls,
  fileCalls,
  environmentCalls,
  requestCalls,
  databaseCalls,
  clientCalls,
];
/** How a server without an SDK names the function that runs a tool. */
const CALLS_TOOL = /^_?(?:(?:handle_)?(?:call|execute|run|dispatch|invoke)_tool|(?:handle|execute)_tools?(?:_call)?)$/;
const PLAIN_TYPES = /^(?:int|float|bool|UUID\d?|date|datetime|IPv[46]Address)$/;
const DEEPEST_TYPE = 3;
const NAMES_SERVICE = /client|api|service|manager|store|repo|backend|adapter|connection/i;

export function handlerLanguage(runtime: Runtime): HandlerLanguage {
  const declared = new Declared(runtime);
  return {
    machine: runtime.machine,
    tables: TABLES,
    isHarmless,
    constructs: ({ name, library, chain }) =>
      library !== "" && /^[A-Z]/.test(name) && !chain.slice(1).some(({ call }) => call),
    isQuiet: (library) => QUIET_LIBRARIES.test(library),
    methodsFor: (call) => methodsFor(runtime, call),
    typed: (value, type, scope) => declared.typed(value, type, scope),
    member: (object, name, found) => declared.member(object, name, found),
    unset: (name, scope) => declared.assigned(name, scope),
    argumentsFor: (handler, { name, input, isShared }) =>
      isShared ? sharedArguments(handler, name, input) : ownArguments(runtime, handler, input),
    sharedHandlers: () => {
      const registered = runtime.servers.callHandlers.flatMap(optionsOf).filter((handler) => is(handler, "closure"));
      return registered.length > 0 ? registered : functionsNamed(runtime, CALLS_TOOL).slice(0, 1);
    },
  };
}

function ownArguments({ machine }: Runtime, handler: Closure, { whole, checked }: Input): Arguments {
  const origin = originOf(handler);
  const { definition, scope } = origin;
  const parameters = definition.parameters.slice(Math.max(origin.bound?.length ?? 0, handler.bound?.length ?? 0));
  const named = parameters.flatMap(({ name, type, initial, rest }): [string, Value][] => {
    if (rest) return rest === "entries" ? [["**", whole]] : [];
    if (handler.preset?.has(name)) return [];
    const declared = [type, initial].flatMap((written) => (written ? [evaluate(machine, written, scope)] : []));
    const isSupplied = name === "self" || declared.some((each) => isInjected(each));
    if (declared.some((each) => isDeclaredPlain(each))) checked.add(name);
    return [[name, isSupplied ? foreign(name) : derived(whole, name)]];
  });
  return { args: [], named: new Map(named) };
}

/** The SDK lets through only numbers, an id, a date or what matches a field's pattern. */
function isDeclaredPlain(declared: Value, depth = 0): boolean {
  const options = optionsOf(declared).filter((option) => option !== null);
  const isPlain = (option: Value): boolean => {
    if (is(option, "native")) return PLAIN_TYPES.test(option.name);
    if (!is(option, "foreign") || depth > DEEPEST_TYPE) return false;
    const { name, call, typeArguments = [] } = option;
    const pattern = call?.named.get("pattern");
    const inner = (each: Value): boolean => each === null || isDeclaredPlain(each, depth + 1);
    if (name === "Annotated") return typeArguments.some((each) => each !== null && inner(each));
    if (/^(?:Optional|[lL]ist|[tT]uple)$/.test(name)) return typeArguments.length > 0 && typeArguments.every(inner);
    return typeof pattern === "string" ? isAllowList(pattern) : !call && PLAIN_TYPES.test(name);
  };
  return options.length > 0 && options.every(isPlain);
}

/** `(name, arguments)`, or a request that holds them, as an object or as a dictionary. */
function sharedArguments(handler: Closure, tool: string, { whole }: Input): Arguments {
  const { definition, bound = handler.bound ?? [] } = originOf(handler);
  const parameters = definition.parameters.slice(bound.length).filter(({ rest }) => !rest);
  if (parameters.length === 0) return { args: [tool, whole] };
  const takesName = parameters.some(({ name }) => /name$|^tool$/.test(name));
  const args = parameters.map(({ name, type }): Value => {
    if (/name$|^tool$/.test(name)) return tool;
    if (!/arg|param|input|req|message/.test(name) || /id$/.test(name)) return foreign(name);
    if (takesName) return whole;
    const isObject = /Request|Params/.test((type && dottedName(type)) ?? "");
    const request = struct(
      [
        ["name", tool],
        ["arguments", whole],
      ],
      isObject ? foreign("Request") : undefined,
    );
    request.slots.set("params", { ...request, slots: new Slots(request.slots) });
    return request;
  });
  return { args };
}

function methodsFor(runtime: Runtime, { name, library, receiverName, call, isOnResource }: ExternalCall): Closure[] {
  if (isOnResource) return [];
  if (library !== "" || receiverName === "" || (DATA_METHODS.test(name) && !NAMES_SERVICE.test(receiverName)))
    return [];
  const open = new Set(runtime.machine.stack.map(({ definition }) => definition));
  const count = call.args.length + call.named.size;
  const fits = ({ definition, bound = [] }: Closure): boolean =>
    !open.has(definition) &&
    (definition.parameters.length - bound.length >= count || definition.parameters.some(({ rest }) => rest));
  const methods = methodsNamed(runtime, (each) => each === name).filter(fits);
  const likely = methods.filter(
    ({ bound: [object] = [] }) =>
      is(object, "struct") && spelling(object.type?.name ?? "").endsWith(spelling(receiverName)),
  );
  return likely.length > 0 && receiverName.length > 3 ? likely : methods;
}

function functionsNamed(runtime: Runtime, name: RegExp): Closure[] {
  const functions = runtime.modules
    .definitions()
    .flatMap(([key, value]) => (name.test(String(key)) && is(value, "closure") ? [value] : []));
  return [...methodsNamed(runtime, (each) => name.test(each)), ...functions];
}

/** Each method once, bound to an object of a class that has it. Making that object is no part of any handler. */
function methodsNamed({ machine, classes }: Runtime, isWanted: (name: string) => boolean): Closure[] {
  const methods = new Map<unknown, Closure>();
  for (const [type, name] of classes.methods(isWanted)) {
    const leaf = classes.leaves().find((each) => lineageOf(each).includes(type)) ?? type;
    machine.detached(() => {
      const [method] = optionsOf(memberOf(machine, classes.instanceOf(leaf), name));
      if (is(method, "closure")) methods.set(originOf(method).definition, method);
    });
    if (methods.size > MOST_METHODS) break;
  }
  return [...methods.values()];
}
