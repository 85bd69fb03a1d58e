import { evaluate } from "../../../engines/machine/evaluate.ts";
import { Slots, struct } from "../../../engines/machine/scope.ts";
import { type Closure, derived, foreign, is, LOST, mapOptions, type Value } from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";
import type { Input } from "../../common/handlers/input.ts";
import type { HandlerLanguage } from "../../common/handlers/language.ts";
import type { Declaration, Project } from "../project.ts";
import type { Runtime } from "../runtime.ts";
import { isHarmless } from "./harmless.ts";
import { clientCalls, databaseCalls, requestCalls } from "./services.ts";
import { codeCalls, fileCalls, processCalls } from "./system.ts";

const TABLES: Table[] = [processCalls, codeCalls, fileCalls, requestCalls, databaseCalls, clientCalls];
const MOST_METHODS = 3;
/** How a server without an SDK names the function that runs a tool. */
const CALLS_TOOL = /[.:](?:(?:handle)?(?:call|execute|dispatch|invoke)Tool|handleTools?Call)$/i;
const COMMON_METHODS = /^(?:Error|String|Close|Len|Lock|Unlock|Name|Info|Debug|Warn|Printf?|Write|Read|Unwrap)$/;
const HOLDS = /^(?:.*\.Value|sync(?:\/atomic)?\.(?:Load\w*|Get))$/;
const STAND_INS = /mock|fake|stub|noop/i;

export function handlerLanguage(runtime: Runtime, { declarations }: Project): HandlerLanguage {
  return {
    machine: runtime.machine,
    reflected: ({ library, name, chain }) =>
      library === "reflect" && name === "Call"
        ? chain.flatMap((step) => (step.name === "ValueOf" && step.call?.args) || [])
        : undefined,
    effectsOf: (call) => TABLES.reduce<ReturnType<Table>>((found, table) => found ?? table(call), undefined),
    isHarmless,
    methodsFor: (call) => methodsFor(runtime, call),
    member: (object, name, found) => byDeclaredType(runtime, object, name, found),
    argumentsFor: (handler, { name, input }) => ({ args: argumentsFor(runtime, handler, name, input) }),
    sharedHandlers: () =>
      [...declarations]
        .flatMap(([key, found]) => (CALLS_TOOL.test(key) ? found : []))
        .slice(0, 1)
        .flatMap((each) => bound(runtime, each)),
  };
}

function argumentsFor({ machine, types }: Runtime, handler: Closure, tool: string, { whole }: Input): Value[] {
  const parameters = handler.definition.parameters.slice(handler.bound?.length);
  const request = struct(
    [
      ["Name", tool],
      ["Arguments", whole],
    ],
    foreign("Params"),
  );
  return parameters.map((parameter, position): Value => {
    const type = parameter.type && types.pointee(evaluate(machine, parameter.type, handler.scope));
    const name = is(type, "foreign") || is(type, "type") || is(type, "native") ? type.name : "";
    if (is(type, "foreign") && type.origin === "context") return derived(type, "ctx");
    if (name === "string" && /name|tool/i.test(parameter.name)) return tool;
    if (/^(?:CallTool|ToolCall)(?:Request|Params)/.test(name))
      return { ...derived(whole, "request"), slots: new Slots([...request.slots, ["Params", request]]) };
    const isInput = position === parameters.length - 1 && (position > 0 || !/Dep|Client|Server|Config/.test(name));
    return isInput ? whole : (types.candidates(parameter, handler.scope) ?? foreign(parameter.name));
  });
}

/** A field that is only set once the server runs still has a type, which says whose methods are called on it. */
function byDeclaredType({ types }: Runtime, object: Value, name: string, found: Value): Value {
  // What a program keeps in a context or a synchronised holder is its own.
  if (is(object, "foreign") && object.call && HOLDS.test(`${object.origin}.${object.name}`))
    return derived(foreign(object.name), name);
  const field = is(object, "struct") ? types.fieldsOf(object.type).find((each) => each.name === name) : undefined;
  if (!field || !is(object, "struct")) return found;
  return mapOptions(found, (option) => {
    const isUnset =
      option === null || (is(option, "foreign") && option.origin === LOST && !option.isInput && !option.parts);
    const type = isUnset ? types.pointee(types.typeOf(field, object.type)) : undefined;
    if (is(type, "foreign") && type.origin !== LOST) return derived(type, name);
    return (isUnset && types.filled(type, foreign(name))) || option;
  });
}

function methodsFor(
  runtime: Runtime,
  { name, library, receiverName, call, chain }: ExternalCall,
): Closure[] | undefined {
  if (
    library !== "" ||
    receiverName === "" ||
    COMMON_METHODS.test(name) ||
    (chain[0]?.isInput && /^(?:Get|Require|Bind)/.test(name))
  )
    return [];
  const named = runtime.packages
    .methodsNamed(name)
    .filter(({ receiver = "", file }) => !STAND_INS.test(receiver + file.path));
  const near = named.filter(({ file }) => file.path === call.at.file);
  const declared = near.length > 0 && (chain[0]?.isInput || named.length > MOST_METHODS) ? near : named;
  const open = new Set(runtime.machine.stack.map(({ definition }) => definition));
  const fits = ({ definition }: Closure): boolean =>
    !open.has(definition) &&
    (definition.parameters.length === call.args.length + 1 || definition.parameters.at(-1)?.rest !== undefined);
  if (declared.length > MOST_METHODS * 3) return undefined;
  const methods = declared.flatMap((each) => bound(runtime, each)).filter(fits);
  // The input's own type is the program's too, so its methods are called on the input itself.
  const receiver = chain[0]?.isInput ? call.receiver : undefined;
  return methods.length > MOST_METHODS
    ? undefined
    : methods.map((method) => (receiver ? { ...method, bound: [receiver] } : method));
}

function bound({ packages, types }: Runtime, declaration: Declaration): Closure[] {
  const value = packages.valueOf(declaration);
  if (!is(value, "closure")) return [];
  return [declaration.receiver ? { ...value, bound: [types.receivers(value)?.[0] ?? foreign()] } : value];
}
