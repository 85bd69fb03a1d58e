import { decodeData } from "../../engines/machine/data.ts";
import {
  joinTexts,
  printf,
  REPLACED,
  replaceText,
  trimCharacters,
  withoutPrefix,
  withoutSuffix,
} from "../../engines/machine/formats.ts";
import { invokeWith } from "../../engines/machine/invoke.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { memberOf, writeMember } from "../../engines/machine/members.ts";
import { copyItems, type Modelled, same } from "../../engines/machine/modelled.ts";
import { concatenate } from "../../engines/machine/operators.ts";
import { Slots } from "../../engines/machine/scope.ts";
import {
  type Call,
  configurable,
  DATA,
  derived,
  either,
  entriesOf,
  type Foreign,
  foreign,
  is,
  isScalar,
  itemsOf,
  LOST,
  list,
  mapOptions,
  mayBeInput,
  native,
  optionsOf,
  SETTING,
  textOf,
  trailOf,
  tuple,
  type Value,
} from "../../engines/machine/values.ts";
import { joinPath } from "../../paths.ts";
import type { Runtime } from "./runtime.ts";
import { marshalled } from "./schema.ts";
import { isOwnTool, isSdkTool } from "./tools.ts";

export type Builtin = Modelled<Runtime>;

const onTexts =
  (
    change: (text: string, second: string, third: string, fourth: string) => Value,
    replacesAll?: (count: string) => boolean,
  ): Builtin =>
  (_, { args: [first = null, ...rest] }) => {
    const [second = "", third = "", fourth = "-1"] = rest.map(String);
    return mapOptions(first, (text) => {
      const isSignReplaced = mayBeInput(text) && second.length === 1 && replacesAll?.(fourth);
      if (typeof text !== "string") return derived(text, isSignReplaced ? REPLACED + second : "text");
      return rest.every(isScalar) ? change(text, second, third, fourth) : { ...foreign(), sketch: text };
    });
  };

const replaceCounted = onTexts(
  (text, old, replacement, count) => replaceText(text, old, replacement, Number(count)),
  (count) => count === "-1",
);

/** The package's function, or the method of a replacer, which was made with pairs of old and new texts. */
const replace: Builtin = (runtime, call, ...rest) => {
  const [text = null] = call.args;
  const pairs = is(call.receiver, "foreign") && call.args.length === 1 ? call.receiver.call?.args : undefined;
  if (!pairs || !mayBeInput(text)) return replaceCounted(runtime, call, ...rest);
  const signs = pairs.filter((each, at) => at % 2 === 0 && typeof each === "string" && each.length === 1);
  return mapOptions(text, (option) => derived(option, REPLACED + signs.join("")));
};

/** Go's built-in functions, and under `%` names the syntax that is lowered to calls. */
export const BUILTINS: Record<string, Builtin> = {
  "%zero": ({ types }, { scope }, type) => types.zero(type, scope),
  "%default": (_, __, initial) => configurable(initial),
  "%range": ({ machine }, call, items) => ({
    ...list(
      optionsOf(items).flatMap((option) =>
        is(option, "closure") ? yieldedBy(machine, option, call) : pairsOf(option),
      ),
    ),
    isWhole: is(items, "list") && items.isWhole,
  }),
  "%slice": (_, __, whole, from, to) => mapOptions(whole, (option) => slice(option, from, to)),
  "%instantiate": (_, { args }, generic) => instantiate(generic, args.slice(1)),
  "%store": ({ hooks, machine }, { at }, target, value) => {
    if (is(target, "struct") && hooks.isResult(target))
      writeMember(machine, target, "Tools", memberOf(machine, value, "Tools"), at);
    if (is(target, "list")) target.items = [...itemsOf(value)];
    return is(target, "list") ? target : value;
  },
  "%has": () => foreign(),
  "%decode": decode,
  append: (_, { args }, items) => list([...itemsOf(items), ...args.slice(1)]),
  copy: (_, __, target, source) => {
    if (is(target, "list")) target.items = [...new Set([...target.items, ...itemsOf(source)])];
    return foreign();
  },
  make: ({ types }, { scope }, type) => types.zero(type, scope),
  new: ({ types }, { scope }, type) =>
    is(type, "type") || (is(type, "foreign") && !type.call) ? types.zero(type, scope) : type,
  len: (_, __, value) => (typeof value === "string" ? value.length : foreign()),
  string: same,
  bool: same,
  any: same,
  int: same,
  int32: same,
  int64: same,
  uint: same,
  uint64: same,
  float32: same,
  float64: same,
};

/** The library functions through which names and tables pass. */
export const LIBRARY = new Map<string, Builtin>(
  Object.entries<Builtin>({
    "fmt.Sprintf": (_, { args }, format) => printf(format, args.slice(1)),
    "fmt.Sprint": (_, { args }) => concatenate(args),
    "fmt.Fprintf": (_, { args }, target, format) => writeTo(target, printf(format, args.slice(2))),
    "fmt.Fprint": (_, { args }, target) => writeTo(target, concatenate(args.slice(1))),
    "fmt.Fprintln": (_, { args }, target) => writeTo(target, concatenate([...args.slice(1), "\n"])),
    "strings.ToLower": onTexts((text) => text.toLowerCase()),
    "strings.ToUpper": onTexts((text) => text.toUpperCase()),
    "strings.Title": onTexts((text) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
    "strconv.Itoa": (_, { args }) => concatenate(args),
    "strings.TrimSpace": onTexts((text) => text.trim()),
    "strings.Trim": onTexts((text, characters) => trimCharacters(text, characters, "both")),
    "strings.TrimRight": onTexts((text, characters) => trimCharacters(text, characters, "end")),
    "strings.TrimPrefix": onTexts(withoutPrefix),
    "strings.TrimSuffix": onTexts(withoutSuffix),
    "strings.HasPrefix": onTexts((text, prefix) => text.startsWith(prefix)),
    "strings.HasSuffix": onTexts((text, suffix) => text.endsWith(suffix)),
    "strings.Split": onTexts((text, separator) => list(text.split(separator))),
    "strings.ReplaceAll": onTexts(
      (text, old, replacement) => replaceText(text, old, replacement),
      () => true,
    ),
    "strings.Replace": replace,
    "strings.Join": (_, __, items, separator) => joinTexts(itemsOf(items), separator),
    "slices.Concat": (_, { args }) => list(args.flatMap(itemsOf)),
    "slices.Clone": copyItems,
    "slices.Clip": copyItems,
    "slices.Grow": copyItems,
    "slices.Collect": copyItems,
    "slices.Sorted": copyItems,
    "slices.SortedFunc": copyItems,
    "slices.Compact": copyItems,
    "slices.DeleteFunc": copyItems,
    "maps.Keys": copyItems,
    "maps.Values": (_, __, table) => list(entriesOf(table).map(([, value]) => value)),
    "maps.Clone": (_, __, table) => (is(table, "struct") ? { ...table, slots: new Slots(table.slots) } : table),
    "maps.Copy": ({ machine }, { at }, target, source) => {
      for (const [key, value] of entriesOf(source)) writeMember(machine, target, key, value, at);
      return null;
    },
    "os.Getenv": (_, __, name) => foreign(textOf(name), SETTING),
    "os.ReadFile": () => tuple(foreign("ReadFile", DATA), foreign()),
    "sync.Do": ({ machine }, call, work) => invokeWith(machine, work, [], call),
    "sync.OnceValue": same,
    "embed.ReadFile": ({ tree }, { scope }, path) => {
      const read = (file: Value): Value =>
        (typeof file === "string" && tree.text(joinPath(scope.file, "..", file) ?? "")) || foreign("ReadFile", DATA);
      return tuple(mapOptions(path, read), foreign());
    },
  }),
);

/** A library's way to take a value's address or to tidy a text, which leaves it as it was. */
export const PASSES_THROUGH =
  /^(?:Ptr|To|ToPtr|ToBoolPtr|Bool|BoolPtr|String|StringPtr|Pointer|Deref|RawMessage|Doc|Dedent|NewReader|\w*Handler(?:Func|For)?)$/;

export function instantiate(generic: Value, typeArguments: Value[]): Value {
  return mapOptions(generic, (option) => {
    if (is(option, "foreign")) return { ...option, typeArguments };
    if (!is(option, "closure")) return option;
    const scope = option.scope.child();
    for (const [position, name] of (option.definition.typeParameters ?? []).entries())
      scope.slots.set(name, typeArguments[position] ?? foreign());
    return { ...option, scope };
  });
}

/** Adds to a `strings.Builder` or a `bytes.Buffer`, and gives all that it holds. */
export function writeTo(target: Value, text: Value): Value {
  if (!is(target, "struct") || !target.slots.has("%text")) return foreign();
  const whole = concatenate([target.slots.get("%text") ?? "", text]);
  target.slots.set("%text", whole);
  return whole;
}

/** What an iterator function hands to `yield`. */
function yieldedBy(machine: Machine, iterator: Value, call: Call): Value[] {
  const yielded: Value[] = [];
  invokeWith(machine, iterator, [native("yield", ({ args }) => yielded.push(tuple(...args)) > 0)], call);
  return yielded;
}

function pairsOf(collection: Value): Value[] {
  if (is(collection, "struct") && !collection.type) return entriesOf(collection).map((entry) => tuple(...entry));
  if (!is(collection, "list"))
    return collection === null ? [] : [tuple(derived(collection, "[]"), derived(collection, "[]"))];
  return collection.items.map((item, position) => tuple(position, item));
}

function slice(whole: Value, from: Value, to: Value): Value {
  if (typeof whole !== "string") return to === 0 ? list([]) : whole;
  return isScalar(from) && isScalar(to) ? whole.slice(Number(from), to === null ? undefined : Number(to)) : foreign();
}

/** The target may be another function's variable, so it is filled where it is. */
function fillWithInput(target: Value, input: Foreign): Value {
  for (const option of optionsOf(target)) {
    if (is(option, "foreign") && option.origin === LOST && !option.isInput && !option.call)
      Object.assign(option, derived(input, ""));
    if (!is(option, "struct")) continue;
    option.filledBy = input;
    for (const [key, value] of option.slots) option.slots.set(key, either([derived(input, String(key)), value]));
  }
  return input;
}

/** `Unmarshal(data, &target)`. Data that is not in the artefact leaves every field of the target open. */
function decode(runtime: Runtime, _: Call, source: Value, target: Value): Value {
  // Encoding a value and decoding it again is how it is copied.
  const copied = marshalled(source);
  if (is(copied, "struct")) return copied;
  if (runtime.machine.tracer && is(source, "struct") && source.slots.has("arguments")) return source;
  const text =
    trailOf(source)
      .map((step) => (is(step, "foreign") && step.name === "NewDecoder" ? step.call?.args[0] : undefined))
      .find(Boolean) ?? source;
  const input = optionsOf(copied ?? text).find(mayBeInput);
  if (is(input, "foreign")) return fillWithInput(target, input);
  const decoded = decodeData(runtime.machine, text, "yaml");
  if (!is(decoded, "foreign")) return decoded;
  const opened = optionsOf(target).filter((option) => is(option, "struct"));
  for (const option of opened) {
    option.filledBy = decoded;
    const name = option.slots.get("Name");
    for (const [key, value] of option.slots) if (isScalar(value)) option.slots.set(key, configurable(value));
    // A name in the data is no mere setting: it can be any tool's.
    if (name !== undefined && (isSdkTool(option) || isOwnTool(runtime, option)))
      option.slots.set("Name", either([name, decoded]));
  }
  return opened.length > 0 ? either(opened) : decoded;
}
