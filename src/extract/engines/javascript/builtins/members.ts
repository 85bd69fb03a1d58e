import { affordable } from "../../../text/patterns.ts";
import { call, callIndirectly } from "../evaluate/calls.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { getMember, itemsOf, pairsOf } from "../evaluate/members.ts";
import { presence } from "../evaluate/operators.ts";
import {
  type Builtin,
  Check,
  Closure,
  Dictionary,
  entryOf,
  type Invocation,
  isCallable,
  isTraced,
  List,
  mapOptions,
  Native,
  ObjectValue,
  oneOf,
  Pattern,
  UNKNOWN,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import { DICTIONARY_METHODS, SET_METHODS } from "./collections.ts";
import { LIST_METHODS } from "./lists.ts";
import { stringMethod } from "./strings.ts";

export type Method<Self> = (evaluation: Evaluation, self: Self, invocation: Invocation) => Value;

export const hasOwn: Builtin = (evaluation, { self, args: [key] }) => {
  if (self instanceof ObjectValue && self.slots?.size && !self.unkeyed && isTraced(key))
    return new Check(key, true, "key");
  if (!(self instanceof ObjectValue) || typeof key !== "string") return UNKNOWN;
  if (self.slots?.has(key)) return self.slots.get(key) instanceof Unknown || presenceOfOwn(evaluation, self, key);
  return self.unkeyed ? UNKNOWN : false;
};

/** A property that the language itself gives a value. Undefined if it gives none. */
export function builtinMember(evaluation: Evaluation, object: Value, name: string): Value {
  if (typeof object === "string") return memberOfString(object, name);
  if (!(object instanceof ObjectValue)) return name === "toString" ? new Native(() => String(object)) : undefined;
  if (name === "hasOwnProperty") return new Native(hasOwn);
  if (object instanceof List) return memberOfList(object, name);
  if (object instanceof Dictionary) {
    if (name !== "size") return method(DICTIONARY_METHODS, name, object);
    return pairsOf(object).loose ? UNKNOWN : object.entries.size;
  }
  if (object instanceof Pattern) return memberOfPattern(object, name);
  return isCallable(object) ? memberOfFunction(evaluation, object, name) : undefined;
}

function presenceOfOwn(evaluation: Evaluation, self: ObjectValue, key: string): Value {
  const value = getMember(evaluation, self, key);
  return value === undefined || presence(value);
}

function method<Self>(table: Record<string, Method<Self>>, name: string, self: Self): Value {
  const run = entryOf(table, name);
  return run && new Native((evaluation, invocation) => run(evaluation, self, invocation));
}

/** Compiled code borrows these for another list, as in `[].push.apply(tools, more)`. */
function listMethod(name: string, owner: List): Value {
  const run = entryOf(LIST_METHODS, name);
  if (!run) return undefined;
  return new Native((evaluation, invocation) => {
    const self = invocation.self ?? owner;
    return run(
      evaluation,
      self instanceof List ? self : evaluation.list(itemsOf(evaluation, self).items, true),
      invocation,
    );
  });
}

function memberOfString(text: string, name: string): Value {
  if (name === "length") return text.length;
  return /^\d+$/.test(name) ? text[Number(name)] : stringMethod(text, name);
}

function memberOfPattern(pattern: Pattern, name: string): Value {
  if (name === "test") return new Native((evaluation, { args }) => testPattern(evaluation, pattern, args[0]));
  if (name !== "exec" || pattern.flags.includes("g")) return UNKNOWN;
  return new Native((evaluation, { args: [text], site }) =>
    call(evaluation, getMember(evaluation, text, "match"), { self: text, args: [pattern], site }),
  );
}

function testPattern(evaluation: Evaluation, pattern: Pattern, texts: Value): Value {
  if (evaluation.tracer && isTraced(texts)) return evaluation.tracer.test(texts, pattern);
  return mapOptions(texts, (text) =>
    typeof text === "string" ? (affordable(evaluation, pattern, text)?.test(text) ?? UNKNOWN) : UNKNOWN,
  );
}

function memberOfList(list: List, name: string): Value {
  const { items, loose, isSet } = list;
  if (name === (isSet ? "size" : "length"))
    return loose ? Object.assign(new Unknown(), { atMost: items.length }) : items.length;
  if (!/^\d+$/.test(name)) return (isSet ? method(SET_METHODS, name, list) : undefined) ?? listMethod(name, list);
  const item = items[Number(name)];
  return loose && item === undefined && items.some((other) => other instanceof Unknown)
    ? oneOf([UNKNOWN, undefined])
    : item;
}

function memberOfFunction(evaluation: Evaluation, callee: Closure | Native, name: string): Value {
  if (name === "call" || name === "apply" || name === "bind") {
    return new Native((_, invocation) => callIndirectly(evaluation, name, callee, invocation));
  }
  if (!(callee instanceof Closure)) return new Unknown(undefined, name);
  if (name === "name") return callee.node.name ?? "";
  if (name !== "prototype") return name === "length" ? UNKNOWN : undefined;
  const prototype = evaluation.objectValue({ constructor: callee });
  callee.define("prototype", prototype);
  return prototype;
}
