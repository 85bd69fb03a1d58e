import { call } from "../evaluate/calls.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { itemsOf } from "../evaluate/members.ts";
import { createRequire } from "../evaluate/modules.ts";
import { applyBinary, verdict } from "../evaluate/operators.ts";
import {
  type Builtin,
  entryOf,
  type Invocation,
  ITERATOR,
  isTraced,
  List,
  mapOptions,
  Native,
  ObjectValue,
  oneOf,
  Pattern,
  truthOf,
  UNKNOWN,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import { createDictionary, createSet } from "./collections.ts";
import { valueOfText } from "./json.ts";
import { visit } from "./lists.ts";
import { hasOwn } from "./members.ts";
import { createUrl } from "./node.ts";
import { firstArgument, namespace, OBJECT_FUNCTIONS } from "./objects.ts";
import { createProxy, REFLECT_FUNCTIONS } from "./reflection.ts";

const nothing: Builtin = () => undefined;
const listOf: Builtin = (evaluation, { args }) => evaluation.list(args);

const GLOBALS: Record<string, (evaluation: Evaluation) => Value> = {
  Object: () =>
    namespace("Object", OBJECT_FUNCTIONS, firstArgument).define(
      "prototype",
      namespace("Object", { hasOwnProperty: hasOwn, propertyIsEnumerable: hasOwn }),
    ),
  Array: (evaluation) =>
    namespace("Array", { isArray, from: listFrom, fromAsync: listFrom, of: listOf }, () => evaluation.list([])).define(
      "prototype",
      evaluation.list([]),
    ),
  Promise: () => namespace("Promise", { resolve: firstArgument, all: firstArgument, allSettled, race }, createPromise),
  JSON: () =>
    namespace("JSON", {
      parse: parseJson,
      stringify: (evaluation, invocation) =>
        evaluation.tracer?.callExternal(new Unknown("JSON", "stringify"), invocation) ??
        new Unknown("JSON", "stringify", undefined, invocation.args),
    }),
  Reflect: () => namespace("Reflect", REFLECT_FUNCTIONS),
  Map: () => new Native(createDictionary),
  WeakMap: () => new Native(createDictionary),
  Set: () => new Native(createSet),
  WeakSet: () => new Native(createSet),
  URL: () => new Native(createUrl),
  Proxy: () => new Native(createProxy),
  RegExp: () => new Native(createPattern),
  String: () => new Native((evaluation, { args }) => applyBinary(evaluation, "+", "", args[0])),
  Boolean: () => new Native((_, { args }) => verdict(truthOf(args[0]))),
  Symbol: () =>
    namespace(
      "Symbol",
      { for: (_, { args }) => `#symbol ${String(args[0])}` },
      (evaluation) => `#symbol ${evaluation.now()}`,
    ).define("iterator", ITERATOR),
  structuredClone: () => new Native(firstArgument),
  require: createRequire,
  console: () => namespace("console", { log: nothing, error: nothing, warn: nothing, info: nothing, debug: nothing }),
};

/** Each evaluation has its own globals, since the code that it reads may assign to them. */
export function globalValue(evaluation: Evaluation, name: string): Value {
  const value = evaluation.globals.get(name) ?? entryOf(GLOBALS, name)?.(evaluation) ?? new Unknown(name, name);
  evaluation.globals.set(name, value);
  return value;
}

function isArray(_: Evaluation, { args }: Invocation): Value {
  return mapOptions(args[0], (option) =>
    option instanceof Unknown ? UNKNOWN : option instanceof List && !option.isSet,
  );
}

function listFrom(evaluation: Evaluation, invocation: Invocation): Value {
  const [from, change] = invocation.args;
  const { items, loose } = itemsOf(evaluation, from);
  const list = evaluation.list(items, loose);
  return change
    ? evaluation.list(
        visit(evaluation, list, { ...invocation, args: [change] }).map(({ result }) => result),
        loose,
      )
    : list;
}

function allSettled(evaluation: Evaluation, { args }: Invocation): Value {
  const { items, loose } = itemsOf(evaluation, args[0]);
  return evaluation.list(
    items.map((value) => evaluation.objectValue({ status: "fulfilled", value })),
    loose,
  );
}

function race(evaluation: Evaluation, { args }: Invocation): Value {
  return oneOf(itemsOf(evaluation, args[0]).items);
}

function createPromise(evaluation: Evaluation, { args, site }: Invocation): Value {
  const results: Value[] = [];
  const resolve = new Native((_, { args: [result] }) => void results.push(result));
  call(evaluation, args[0], { self: undefined, args: [resolve, new Native(nothing)], site });
  return results.length > 0 ? oneOf(results) : new Unknown();
}

function parseJson(evaluation: Evaluation, { args: [text] }: Invocation): Value {
  // A handler that takes a line of text is given the request itself.
  if (evaluation.tracer && text instanceof ObjectValue) return text;
  if (isTraced(text) && !(text instanceof Unknown && text.origin === "JSON")) return text;
  // A round trip through JSON is a common way to copy.
  return text instanceof Unknown && text.origin === "JSON" && text.args
    ? text.args[0]
    : valueOfText(evaluation, text, "json");
}

function createPattern(evaluation: Evaluation, { args: [source, flags = ""] }: Invocation): Value {
  if (typeof source !== "string" || typeof flags !== "string") return UNKNOWN;
  return Object.assign(new Pattern(evaluation.allocate()), { source, flags });
}
