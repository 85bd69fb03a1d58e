import {
  fillIn,
  joinTexts,
  quoted,
  replaceText,
  trimCharacters,
  withoutPrefix,
  withoutSuffix,
} from "../../engines/machine/formats.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { indexOf, writeMember } from "../../engines/machine/members.ts";
import { struct } from "../../engines/machine/scope.ts";
import {
  type Call,
  derived,
  either,
  entriesOf,
  foreign,
  is,
  isScalar,
  itemsOf,
  type List,
  list,
  mapOptions,
  native,
  plain,
  type Struct,
  tuple,
  type Value,
} from "../../engines/machine/values.ts";

const WHITESPACE = " \t\n";

const TEXT_METHODS = new Map<string, (text: string, ...args: string[]) => Value>([
  ["lower", (text) => text.toLowerCase()],
  ["upper", (text) => text.toUpperCase()],
  ["title", (text) => text.toLowerCase().replace(/(?<![a-z])[a-z]/g, (letter) => letter.toUpperCase())],
  ["capitalize", (text) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase()],
  ["strip", (text, characters = WHITESPACE) => trimCharacters(text, characters, "both")],
  ["lstrip", (text, characters = WHITESPACE) => trimCharacters(text, characters, "start")],
  ["rstrip", (text, characters = WHITESPACE) => trimCharacters(text, characters, "end")],
  ["removeprefix", (text, prefix = "") => withoutPrefix(text, prefix)],
  ["removesuffix", (text, suffix = "") => withoutSuffix(text, suffix)],
  ["replace", (text, old = "", replacement = "", count = "-1") => replaceText(text, old, replacement, Number(count))],
  ["startswith", (text, ...prefixes) => prefixes.some((prefix) => text.startsWith(prefix))],
  ["endswith", (text, ...suffixes) => suffixes.some((suffix) => text.endsWith(suffix))],
  ["splitlines", (text) => list(text.split("\n"))],
  ["split", (text, separator, most) => list(split(text, separator, Number(most ?? Infinity), false))],
  ["rsplit", (text, separator, most) => list(split(text, separator, Number(most ?? Infinity), true))],
  ["isupper", (text) => text !== text.toLowerCase() && text === text.toUpperCase()],
  ["encode", (text) => text],
  ["decode", (text) => text],
  ["read", (text) => text],
]);

/** A method of a built-in text, list or dictionary. */
export function builtinMethod(machine: Machine, object: Value, name: string): Value | undefined {
  if (typeof object === "string") return textMethod(object, name);
  if (is(object, "list")) return native(name, (call) => listMethod(machine, object, name, call));
  if (is(object, "struct") && !object.type)
    return native(name, (call) => dictionaryMethod(machine, object, name, call));
  if (is(object, "foreign") && object.sketch && /^(?:[lr]?strip|format)$/.test(name)) return native(name, () => object);
  return undefined;
}

function textMethod(text: string, name: string): Value | undefined {
  if (name === "join") return native(name, ({ args }) => joinTexts(itemsOf(args[0]), text));
  if (name === "format") return native(name, (call) => format(text, call));
  const method = TEXT_METHODS.get(name);
  if (!method) return undefined;
  return native(name, ({ args }) => {
    const given = args.flatMap((value) => (is(value, "list") ? value.items : [plain(value)]));
    return given.every(isScalar)
      ? method(text, ...given.map(String))
      : { ...foreign(name), sketch: name === "replace" ? text : undefined };
  });
}

function format(text: string, { args, named }: Call): Value {
  let next = 0;
  return fillIn(text, /(\{\{|\}\}|\{\w{0,60}(?:[!:][^{}]{0,20})?\})/, (hole) => {
    if (hole === "{{" || hole === "}}") return hole.charAt(0);
    const key = /\w*/.exec(hole.slice(1))?.[0] || String(next++);
    const value = named.get(key) ?? args[Number(key)] ?? foreign();
    return hole.endsWith("!r}") ? quoted(value) : value;
  });
}

function split(text: string, separator: string | undefined, most: number, fromEnd: boolean): string[] {
  const parts = separator ? text.split(separator) : text.split(/\s+/).filter(Boolean);
  if (!(parts.length > most + 1)) return parts;
  const cut = fromEnd ? parts.length - most : most;
  const [head, tail] = [parts.slice(0, cut), parts.slice(cut)];
  return fromEnd ? [head.join(separator ?? " "), ...tail] : [...head, tail.join(separator ?? " ")];
}

function listMethod(machine: Machine, target: List, name: string, { args }: Call): Value {
  const last = args.at(-1) ?? null;
  if (name === "append" || name === "insert" || (name === "add" && !target.items.includes(last)))
    target.items.push(last);
  if (name === "extend" || name === "update") extend(machine, target, last);
  if (name === "union") return list([...target.items, ...args.flatMap(itemsOf)]);
  if (name === "copy" || name === "difference" || name === "intersection") return list([...target.items]);
  return name === "pop" ? either(target.items) : derived(target, name);
}

export function extend(machine: Machine, target: List, more: Value): List {
  const items = [...itemsOf(more)];
  machine.spend(items.length);
  for (const item of items) target.items.push(item);
  return target;
}

function dictionaryMethod(machine: Machine, target: Struct, name: string, call: Call): Value {
  const [key = null, fallback = null] = call.args;
  switch (name) {
    case "items":
      return list(entriesOf(target).map((entry) => tuple(...entry)));
    case "keys":
      return list(itemsOf(target));
    case "values":
      return list(entriesOf(target).map(([, value]) => value));
    case "copy":
      return { ...target, slots: struct(target.slots).slots };
    case "update":
      machine.spend(entriesOf(key).length);
      for (const [inner, value] of [...entriesOf(key), ...call.named])
        writeMember(machine, target, inner, value, call.at);
      return null;
    case "setdefault":
      if (!target.slots.has(plain(key))) writeMember(machine, target, key, fallback, call.at);
      return indexOf(machine, target, key);
    case "get":
    case "pop": {
      const found = mapOptions(key, (option) => lookUp(machine, target, plain(option), fallback));
      if (name === "pop" && typeof key === "string" && !target.type && !target.at) target.slots.delete(key);
      return found;
    }
    default:
      return derived(target, name);
  }
}

function lookUp(machine: Machine, target: Struct, key: Value, fallback: Value): Value {
  const stored = target.slots.get(key);
  if (stored !== undefined) return stored;
  const found = indexOf(machine, target, key);
  return found === null ? fallback : either([found, fallback]);
}
