import { call } from "../evaluate/calls.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { copyProperties, entriesOf, getMember, setMember } from "../evaluate/members.ts";
import {
  type Builtin,
  Computed,
  isCallable,
  Native,
  ObjectValue,
  UNKNOWN,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import type { Site } from "../syntax/source.ts";
import { forEachPair } from "./collections.ts";
import { hasOwn } from "./members.ts";

export const firstArgument: Builtin = (_, { args }) => args[0];

export const assign: Builtin = (evaluation, { args: [target, ...sources], site }) => {
  for (const source of sources) copyProperties(evaluation, target, source);
  if (target instanceof ObjectValue) evaluation.observer.createdObject(target, site);
  return target;
};

const keys = listOfEntries((_, [key]) => key);

export const OBJECT_FUNCTIONS: Record<string, Builtin> = {
  keys,
  getOwnPropertyNames: (evaluation, invocation) => {
    // Bundlers copy a module's exports with this, the mark of an ES module among them.
    const [object] = invocation.args;
    return object instanceof ObjectValue && !object.unkeyed
      ? evaluation.list([...(object.slots?.keys() ?? [])])
      : keys(evaluation, invocation);
  },
  values: listOfEntries((_, [, value]) => value),
  entries: listOfEntries((evaluation, pair) => evaluation.list(pair)),
  assign,
  freeze: firstArgument,
  seal: firstArgument,
  preventExtensions: firstArgument,
  getOwnPropertySymbols: (evaluation) => evaluation.list([]),
  hasOwn: (evaluation, { args: [self, ...args], site }) => hasOwn(evaluation, { self, args, site }),
  create: (evaluation, { args: [prototype] }) => Object.assign(evaluation.objectValue(), { prototype }),
  getPrototypeOf: (_, { args: [object] }) => (object instanceof ObjectValue ? (object.prototype ?? null) : object),
  setPrototypeOf: (_, { args: [object, prototype] }) =>
    object instanceof ObjectValue ? Object.assign(object, { prototype }) : object,
  fromEntries(evaluation, { args }) {
    const objectValue = evaluation.objectValue();
    forEachPair(evaluation, args[0], (key, value) => setMember(evaluation, objectValue, key, value));
    return objectValue;
  },
  getOwnPropertyDescriptor(evaluation, { args: [object, key] }) {
    if (!(object instanceof ObjectValue) || typeof key !== "string") return UNKNOWN;
    if (!object.slots?.has(key)) return undefined;
    const value = new Computed(() => getMember(evaluation, object, key));
    return evaluation.objectValue({ enumerable: true, writable: true, configurable: true }).define("value", value);
  },
  defineProperty(evaluation, { args: [object, key, descriptor], site }) {
    defineProperty(evaluation, object, key, descriptor, site);
    return object;
  },
  defineProperties(evaluation, { args: [object, descriptors], site }) {
    for (const [key, descriptor] of entriesOf(evaluation, descriptors).pairs)
      defineProperty(evaluation, object, key, descriptor, site);
    return object;
  },
};

function listOfEntries(pick: (evaluation: Evaluation, pair: [Value, Value]) => Value): Builtin {
  return (evaluation, { args }) => {
    const { pairs, loose } = entriesOf(evaluation, args[0]);
    return evaluation.list(
      pairs.map((pair) => pick(evaluation, pair)),
      loose,
    );
  };
}

function defineProperty(evaluation: Evaluation, object: Value, key: Value, descriptor: Value, site: Site): void {
  const getter = getMember(evaluation, descriptor, "get");
  if (isCallable(getter) && object instanceof ObjectValue && typeof key === "string") {
    object.define(key, new Computed((self) => call(evaluation, getter, { self, args: [], site })));
  } else if (isCallable(getter)) setMember(evaluation, object, key, UNKNOWN);
  else setMember(evaluation, object, key, getMember(evaluation, descriptor, "value"));
}

/** An object with the functions that are modelled. Whatever else is asked of it is unknown. */
export function namespace(
  origin: string,
  functions: Record<string, Builtin>,
  run: Builtin = () => UNKNOWN,
): ObjectValue {
  const objectValue = Object.assign(new Native(run), { prototype: new Unknown(origin, origin) });
  for (const [name, builtin] of Object.entries(functions)) objectValue.define(name, new Native(builtin));
  return objectValue;
}
