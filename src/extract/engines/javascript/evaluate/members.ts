import type { Evaluation } from "./evaluation.ts";
import {
  Choice,
  Closure,
  Computed,
  Dictionary,
  ITERATOR,
  isPrimitive,
  List,
  mapOptions,
  ObjectValue,
  oneOf,
  optionsOf,
  ProxyValue,
  presentOptions,
  type Slot,
  UNKNOWN,
  Unknown,
  type Value,
} from "./values.ts";

const DEEPEST_PROTOTYPE = 32;

export interface Entries {
  pairs: [key: Value, value: Value][];
  /** Whether some of them may be absent. */
  loose: boolean;
}

export function getMember(evaluation: Evaluation, object: Value, key: Value): Value {
  evaluation.spend();
  if (object instanceof Choice)
    return oneOf(presentOptions(object).map((option) => getMember(evaluation, option, key)));
  if (key instanceof Choice) return mapOptions(key, (option) => getMember(evaluation, object, option));
  if (object === undefined || object === null) return UNKNOWN;
  if (!isPrimitive(key)) return anyMember(evaluation, object);
  const name = String(key);
  if (object instanceof Unknown) return memberOfUnknown(evaluation, object, name);
  if (object instanceof ProxyValue) return object.read(name);
  return object instanceof ObjectValue
    ? inherited(evaluation, object, name, object)
    : evaluation.builtinMember(object, name);
}

/** Looks a name up along a chain of prototypes, on behalf of `receiver`. */
export function inherited(evaluation: Evaluation, start: Value, name: string, receiver: Value): Value {
  let holder = start;
  for (let depth = 0; holder instanceof ObjectValue && depth < DEEPEST_PROTOTYPE; depth++) {
    if (holder.slots?.has(name)) return readSlot(holder.slots.get(name), receiver);
    holder = holder.prototype;
  }
  if (holder instanceof Unknown) return memberOfUnknown(evaluation, holder, name);
  const builtin = evaluation.builtinMember(receiver instanceof ObjectValue ? receiver : start, name);
  if (builtin !== undefined || !(start instanceof ObjectValue) || !start.unkeyed) return builtin;
  const [first] = start.unkeyed;
  return first instanceof Unknown ? memberOfUnknown(evaluation, first, name) : UNKNOWN;
}

export function readSlot(slot: Slot, receiver?: Value): Value {
  return slot instanceof Computed ? slot.read(receiver) : slot;
}

export function setMember(evaluation: Evaluation, object: Value, key: Value, value: Value): void {
  evaluation.spend();
  if (object instanceof ObjectValue || object instanceof Unknown) evaluation.tracer?.willChange(object);
  if (object instanceof Choice || key instanceof Choice) {
    const [objects, keys] = [presentOptions(object), presentOptions(key)];
    evaluation.maybeIf(objects.length * keys.length > 1, () => {
      for (const target of objects) for (const option of keys) setMember(evaluation, target, option, value);
    });
  } else if (object instanceof Unknown) assignToUnknown(evaluation, object, key, value);
  else if (object instanceof ProxyValue) setMember(evaluation, object.prototype, key, value);
  else if (object instanceof List && key !== "length" && typeof key !== "string")
    setItem(evaluation, object, key, value);
  else if (object instanceof ObjectValue) {
    if (!isPrimitive(key)) object.addUnkeyed(value);
    else if (evaluation.isSure(object)) object.define(String(key), value);
    else object.define(String(key), oneOf([readSlot(object.slots?.get(String(key)), object), value]));
  }
}

/** An object's own properties. A key that is not known is given as an unknown. */
export function entriesOf(evaluation: Evaluation, value: Value): Entries {
  const entries: Entries = { pairs: [], loose: value instanceof Choice };
  for (const option of optionsOf(value)) {
    if (option instanceof Unknown) {
      const shape = evaluation.memberOfSchema(option.parent, option.name);
      if (shape instanceof ObjectValue) entries.pairs.push(...entriesOf(evaluation, shape).pairs);
      else entries.pairs.push([option, option]);
    } else if (option instanceof List) {
      entries.loose ||= option.loose;
      for (const [index, item] of option.items.entries()) entries.pairs.push([String(index), item]);
    } else if (option instanceof ObjectValue) addOwnEntries(option, entries);
  }
  evaluation.spend(entries.pairs.length);
  return entries;
}

/** What a `for…of` or a spread goes through. */
export function itemsOf(evaluation: Evaluation, value: Value): { items: Value[]; loose: boolean } {
  if (value instanceof Choice) {
    const items = presentOptions(value).flatMap((option) => itemsOf(evaluation, option).items);
    return { items: [...new Set(items)], loose: true };
  }
  if (value instanceof List) {
    evaluation.spend(value.items.length >> 2);
    return { items: [...value.items], loose: value.loose };
  }
  if (value instanceof Dictionary) {
    const { pairs, loose } = pairsOf(value);
    return { items: pairs.map((pair) => evaluation.list(pair)), loose };
  }
  if (typeof value === "string" && value.length < 200) return { items: [...value], loose: false };
  const iterate = value instanceof ObjectValue ? inherited(evaluation, value, ITERATOR, value) : undefined;
  if (iterate instanceof Closure) {
    const site = { source: iterate.scope.frame.source, at: iterate.node.start };
    const iterator = evaluation.callClosure(iterate, { self: value, args: [], site });
    if (iterator instanceof List) return itemsOf(evaluation, iterator);
  }
  return { items: [value instanceof Unknown ? new Unknown(value.origin, undefined, value) : UNKNOWN], loose: true };
}

export function pairsOf(dictionary: Dictionary): Entries {
  const entries: Entries = { pairs: [], loose: false };
  for (const [key, value] of dictionary.entries) addPair(entries, key, value);
  for (const value of dictionary.unkeyed ?? []) addPair(entries, UNKNOWN, value);
  return entries;
}

/** Copies properties as a spread or `Object.assign` does. */
export function copyProperties(evaluation: Evaluation, target: Value, source: Value): void {
  const sources = presentOptions(source);
  for (const option of sources) {
    evaluation.maybeIf(source instanceof Choice, () => {
      if (option instanceof Unknown && target instanceof ObjectValue) loosenSettings(target);
      for (const [key, value] of entriesOf(evaluation, option).pairs) {
        const mayBeAbsent = option instanceof ObjectValue && mayBeUndefined(option.slots?.get(String(key)));
        evaluation.maybeIf(mayBeAbsent, () => setMember(evaluation, target, key, value));
      }
    });
  }
}

/** An unknown spread may override a default. It is taken to leave text alone, since that would lose every name. */
export function loosenSettings(target: ObjectValue): void {
  for (const [key, slot] of target.slots ?? []) {
    const isSetting = typeof slot === "boolean" || !slot || (slot instanceof List && key !== "tools");
    if (isSetting) target.define(key, oneOf([slot, UNKNOWN]));
  }
}

function mayBeUndefined(slot: Slot): boolean {
  return slot instanceof Choice && slot.options.includes(undefined);
}

function addOwnEntries(objectValue: ObjectValue, entries: Entries): void {
  for (const [key, slot] of objectValue.slots ?? []) {
    const isHidden =
      key === "__esModule" || key.startsWith("#") || (key === "prototype" && objectValue instanceof Closure);
    if (!isHidden) addPair(entries, key, readSlot(slot, objectValue));
  }
  for (const value of objectValue.unkeyed ?? []) addPair(entries, value instanceof Unknown ? value : UNKNOWN, value);
}

function addPair(entries: Entries, key: Value, value: Value): void {
  const mayBeAbsent = mayBeUndefined(value);
  entries.loose ||= mayBeAbsent || key instanceof Unknown;
  entries.pairs.push([key, mayBeAbsent ? oneOf(optionsOf(value).filter((option) => option !== undefined)) : value]);
}

function anyMember(evaluation: Evaluation, object: Value): Value {
  if (object instanceof Unknown) return new Unknown(object.origin, undefined, object);
  if (!(object instanceof ObjectValue)) return UNKNOWN;
  return oneOf([...entriesOf(evaluation, object).pairs.map(([, value]) => value), undefined]);
}

function memberOfUnknown(evaluation: Evaluation, object: Unknown, name: string): Value {
  if (object.slots?.has(name)) return readSlot(object.slots.get(name), object);
  // A library's `defineTool({ name, description })` gives back what it was given, near enough.
  const given = object.args?.find((argument) => argument instanceof ObjectValue && argument.slots?.has("description"));
  if (given instanceof ObjectValue && given.slots?.has(name)) return readSlot(given.slots.get(name), given);
  return evaluation.memberOfSchema(object, name) ?? new Unknown(object.origin, name, object);
}

function assignToUnknown(evaluation: Evaluation, object: Unknown, key: Value, value: Value): void {
  evaluation.observer.assignedOutside(object, key, value);
  if (object === UNKNOWN || !isPrimitive(key)) return;
  if (key === "baseURL" && object.name === "defaults" && !evaluation.tracer)
    evaluation.baseUrls.set(object.origin ?? "", value);
  const isSure = value instanceof Closure || evaluation.doubt === 0;
  object.slots ??= new Map();
  object.slots.set(String(key), isSure ? value : oneOf([value, UNKNOWN]));
}

function setItem(evaluation: Evaluation, list: List, index: Value, value: Value): void {
  if (
    typeof index === "number" &&
    evaluation.isSure(list) &&
    Number.isInteger(index) &&
    index >= 0 &&
    index <= list.items.length
  ) {
    list.items[index] = value;
  } else if (typeof index === "number" && index in list.items) {
    list.items[index] = oneOf([list.items[index], value]);
  } else {
    list.items.push(value);
    list.loose = true;
  }
}
