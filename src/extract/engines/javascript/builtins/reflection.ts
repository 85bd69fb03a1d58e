import { call } from "../evaluate/calls.ts";
import { getMember, itemsOf, setMember } from "../evaluate/members.ts";
import { type Builtin, Closure, ObjectValue, ProxyValue, Unknown, type Value } from "../evaluate/values.ts";
import { OBJECT_FUNCTIONS } from "./objects.ts";

const getMetadata: Builtin = (evaluation, { args: [key, target, property] }) =>
  getMember(evaluation, target, metadataKey(key, property));

/** With the functions that reflect-metadata adds, in which decorators keep what they were given. */
export const REFLECT_FUNCTIONS: Record<string, Builtin> = {
  get: (evaluation, { args }) => getMember(evaluation, args[0], args[1]),
  apply: (evaluation, { args: [callee, self, args], site }) =>
    call(evaluation, callee, { self, args: itemsOf(evaluation, args).items, site }),
  defineMetadata: (evaluation, { args: [key, value, target, property] }) =>
    void setMember(evaluation, target, metadataKey(key, property), value),
  ownKeys: (evaluation, invocation) => OBJECT_FUNCTIONS.keys?.(evaluation, invocation),
  getMetadata,
  getOwnMetadata: getMetadata,
};

/** A proxy of an object that has content of its own is taken to show that content. Any other has only its trap. */
export const createProxy: Builtin = (evaluation, { args: [target, handler], site }) => {
  const trap = getMember(evaluation, handler, "get");
  if (!(trap instanceof Closure) || !(target instanceof Unknown || isBare(target))) return target;
  const proxy = Object.assign(new ProxyValue(evaluation.allocate()), { prototype: target });
  proxy.addUnkeyed(new Unknown());
  proxy.read = (name: string): Value => call(evaluation, trap, { self: handler, args: [target, name, proxy], site });
  return proxy;
};

function isBare(target: Value): boolean {
  return target instanceof ObjectValue && target.constructor === ObjectValue && !target.slots && !target.prototype;
}

function metadataKey(key: Value, property: Value): Value {
  const isKnown = typeof key === "string" && typeof property !== "object";
  return isKnown ? `#metadata ${key} ${property ?? ""}` : new Unknown("Reflect");
}
