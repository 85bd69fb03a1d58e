import { evaluate } from "../../../engines/machine/evaluate.ts";
import { type Scope, Slots, struct } from "../../../engines/machine/scope.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import {
  type Closure,
  derived,
  foreign,
  is,
  LOST,
  mapOptions,
  optionsOf,
  trailOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { type ExternalCall, isLost, type Table } from "../../common/handlers/external-call.ts";
import { type CalledTool, type HandlerLanguage, MOST_METHODS } from "../../common/handlers/language.ts";
import type { Declaration, Project } from "../project.ts";
import type { Runtime } from "../runtime.ts";
import { isHarmless, isQuiet } from "./harmless.ts";
import { clientCalls, databaseCalls, requestCalls } from "./services.ts";
import { codeCalls, fileCalls, processCalls } from "./system.ts";

const TABLES: Table[] = [processCalls, codeCalls, fileCalls, requestCalls, databaseCalls, clientCalls];
const FEW_METHODS = 3;
/** How a server without an SDK names the function that runs a tool. */
const CALLS_TOOL = /[.:](?:(?:handle)?(?:call|execute|dispatch|invoke)Tool|handleTools?Call)$/i;
const COMMON_METHODS = /^(?:Error|String|Close|Len|Lock|Unlock|Name|Info|Debug|Warn|Printf?|Write|Read|Unwrap)$/;
const HOLDS = /^(?:.*\.Value|(?:sync(?:\/atomic)?|.*(?:lru|cache).*)\.(?:Load\w*|Get))$/;
const STAND_INS = /mock|fake|stub|noop/i;

export function handlerLanguage(runtime: Runtime, { declarations }: Project): HandlerLanguage {
  return {
    machine: runtime.machine,
    reflected: ({ library, name, chain }) =>
      library === "reflect" && name === "Call"
        ? chain.flatMap((step) => (step.name === "ValueOf" && step.call?.args) || [])
        : undefined,
    tables: TABLES,
    isHarmless,
    isQuiet,
    typed: (value, type, scope) => typed(runtime, value, type, scope),
    methodsFor: (call) => methodsFor(runtime, call),
    unset: (name, { file }) => optionsOf(instanceOf(runtime, runtime.packages.declaredType(name, file))),
    member: (object, name, found) => byDeclaredType(runtime, object, name, found),
    argumentsFor: (handler, tool) => ({ args: argumentsFor(runtime, handler, tool) }),
    sharedHandlers: () =>
      [...declarations]
        .flatMap(([key, found]) => (CALLS_TOOL.test(key) ? found : []))
        .slice(0, 1)
        .flatMap((each) => bound(runtime, each)),
  };
}

function argumentsFor(
  { machine, types }: Runtime,
  handler: Closure,
  { name: tool, input: { whole }, isShared }: CalledTool,
): Value[] {
  const parameters = handler.definition.parameters.slice(handler.bound?.length);
  const request = struct(
    [
      ["Name", tool],
      ["Arguments", whole],
    ],
    foreign("Params"),
  );
  const takesName = parameters.some(({ name }) => /name$|^tool$/i.test(name));
  return parameters.map((parameter, position): Value => {
    const type = parameter.type && types.pointee(evaluate(machine, parameter.type, handler.scope));
    const name = is(type, "foreign") || is(type, "type") || is(type, "native") ? type.name : "";
    if (is(type, "foreign") && type.origin === "context") return derived(type, "ctx");
    if (name === "string" && /name|tool/i.test(parameter.name)) return tool;
    if (/^(?:CallTool|ToolCall)(?:Request|Params)/.test(name))
      return { ...derived(whole, "request"), slots: new Slots([...request.slots, ["Params", request]]) };
    if (isShared && !takesName && /^(?:req|param|msg|message|raw|call)/i.test(parameter.name))
      return messageOf(tool, whole);
    const isInput = position === parameters.length - 1 && (position > 0 || !/Dep|Client|Server|Config/.test(name));
    return isInput ? whole : (types.candidates(parameter, handler.scope) ?? foreign(parameter.name));
  });
}

/** A JSON-RPC message or its parameters, as a server without an SDK is handed them. */
function messageOf(tool: string, whole: Value): Value {
  const entries = Object.entries({ name: tool, arguments: whole });
  return struct([...entries, ["params", struct(entries)]]);
}

/** A parameter or a result that was lost track of still has a type. Of several results, the first is the one that matters. */
function typed(runtime: Runtime, value: Value, written: Expression | undefined, scope: Scope): Value {
  if (!written) return value;
  return mapOptions(value, (option) => {
    if (is(option, "list") && option.isTuple && optionsOf(option.items[0]).some(isUnknown))
      return { ...option, items: option.items.with(0, typed(runtime, option.items[0] ?? null, written, scope)) };
    return (isUnknown(option) && instanceOf(runtime, evaluate(runtime.machine, written, scope))) || option;
  });
}

function instanceOf({ types }: Runtime, written: Value | undefined): Value | undefined {
  const type = types.pointee(written);
  return is(type, "foreign") && type.origin !== LOST ? derived(type, type.name) : types.likeliest(type, "");
}

/** What a program keeps in a context or a synchronised holder is its own. */
function isHeld(value: Value): boolean {
  const [step, holder] = trailOf(value);
  if (!is(step, "foreign")) return false;
  if (step.name === "[]") return is(holder, "foreign") && (holder.name === "Range" || isHeld(holder));
  return step.call !== undefined && HOLDS.test(`${step.origin}.${step.name}`);
}

function isUnknown(value: Value): boolean {
  return isLost(value) || isHeld(value);
}

/** A field that is only set once the server runs still has a type, which says whose methods are called on it. */
function byDeclaredType({ types }: Runtime, object: Value, name: string, found: Value): Value {
  if (is(object, "foreign") && isHeld(object)) return derived(foreign(object.name), name);
  if (!is(object, "struct") || !optionsOf(found).some((option) => option === null || isLost(option))) return found;
  const fields = types.fieldsOf(object.type);
  const field = fields.find((each) => each.name === name);
  if (!field) {
    const embedded = fields.flatMap(
      (each) => (each.isEmbedded && types.pointee(types.typeOf(each, object.type))) || [],
    );
    const base = embedded.find((type) => is(type, "foreign") && !isQuiet(type.origin) && type.origin !== LOST);
    return is(base, "foreign") && isLost(found) ? derived(derived(base, base.name), name) : found;
  }
  return mapOptions(found, (option) => {
    const isUnset = option === null || isLost(option);
    const type = isUnset ? types.pointee(types.typeOf(field, object.type)) : undefined;
    if (is(type, "foreign") && type.origin !== LOST) return derived(type, name);
    return (isUnset && types.filled(type, foreign(name))) || option;
  });
}

function methodsFor(runtime: Runtime, { name, library, receiverName, call, chain }: ExternalCall): Closure[] {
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
  const declared = near.length > 0 && (chain[0]?.isInput || named.length > FEW_METHODS) ? near : named;
  const open = new Set(runtime.machine.stack.map(({ definition }) => definition));
  const fits = ({ definition }: Closure): boolean =>
    !open.has(definition) &&
    (definition.parameters.length === call.args.length + 1 || definition.parameters.at(-1)?.rest !== undefined);
  const methods = declared
    .slice(0, MOST_METHODS * 3)
    .flatMap((each) => bound(runtime, each))
    .filter(fits);
  // The input's own type is the program's too, so its methods are called on the input itself.
  const receiver = chain[0]?.isInput ? call.receiver : undefined;
  return methods.map((method) => (receiver ? { ...method, bound: [receiver] } : method));
}

function bound({ packages, types }: Runtime, declaration: Declaration): Closure[] {
  const value = packages.valueOf(declaration);
  if (!is(value, "closure")) return [];
  return [declaration.receiver ? { ...value, bound: [types.receivers(value)?.[0] ?? foreign()] } : value];
}
